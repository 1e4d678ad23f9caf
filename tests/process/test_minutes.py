"""What takes minutes, on SimCord's clock: pauses, retries, pings and old messages."""

from contextlib import asynccontextmanager

import pytest

from tests.simulated import buttons, open_club, private, text

CARDS = "2S 6H 3D TC 4C 5C 9D"


@pytest.fixture
def opened(tmp_path):
    """SimCord must be entered and left in one task, so each test does that itself."""

    @asynccontextmanager
    async def without_grading():
        async with open_club(f"sqlite:///{tmp_path}/cutcard.db") as club:
            club.bot.casino.slow_worker.stop()  # SimCord would wait for its process to start
            await club.manage("rules", turn_seconds=44)  # not the default, so a lone hand is timed
            yield club

    return without_grading()


def state(club, number=1):
    return next(t.state for t in club.bot.casino.tables.memory if t.address.number == number)


def requests(club, method, ending=""):
    return [r for r in club.env.http_requests if r.method == method and r.path.endswith(ending)]


def break_edits(club, table, status, code=0, times=None):
    path = f"/channels/*/messages/{table.id}"
    club.env.inject_error("PATCH", path, status=status, code=code, times=times)


def pings(club):
    return [message for message in club.channel.history() if "your move" in message.content]


async def test_commands_are_not_synced_again(opened):
    async with opened as club:
        await club.restart()
        assert len(requests(club, "GET", "/commands")) == 2
        assert len(requests(club, "PUT", "/commands")) == 1


@pytest.mark.parametrize(
    ("status", "code", "most"), [(503, 0, 7), (403, 50001, 4), (404, 10003, 4)]
)
async def test_a_table_that_cannot_be_shown_stands_after_15_minutes(opened, status, code, most):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        other = await club.play(club.bob, cards=CARDS)
        break_edits(club, table, status, code)
        await club.env.advance_time(46)
        assert "out of time" in club.shows(other)
        await club.env.advance_time(890)
        assert state(club).live
        await club.env.advance_time(15)
        assert not state(club).live
        await club.env.advance_time(1800)
        assert len(requests(club, "PATCH", str(table.id))) == most
        await club.press(club.ann, table, "Hit")
        assert "Again" in buttons(club.now(table))


async def test_a_paused_table_resumes_with_a_full_timer(opened):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        break_edits(club, table, 503, times=3)
        await club.env.advance_time(44 + 2 + 10 + 59)
        assert state(club).paused_until
        await club.env.advance_time(44)
        assert "turn ends" in club.shows(table)
        await club.env.advance_time(2)
        assert "out of time" in club.shows(table)


async def test_a_deleted_table_comes_back_with_a_full_timer(opened):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        await club.bot.http.delete_message(club.channel.id, table.id)
        await club.env.advance_time(44 + 43)
        (again,) = club.channel.history()
        assert "Hit" in buttons(again)
        await club.env.advance_time(2)
        assert "out of time" in club.shows(again)


async def test_time_lost_to_a_gateway_outage_is_given_back(opened):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        await club.bot.on_shard_disconnect(0)
        await club.env.advance_time(43)
        await club.bot.on_shard_resumed(0)
        await club.env.advance_time(43)
        assert "turn ends" in club.shows(table)
        await club.env.advance_time(5)
        assert "out of time" in club.shows(table)


async def test_a_late_retry_never_draws_a_table_that_left_memory(opened):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        break_edits(club, table, 403, 50001, times=2)
        await club.ask(club.ann, "leave")
        await club.env.advance_time(700)
        assert not club.bot.casino.tables.memory.places
        await club.press(club.ann, table, "Hit")
        club.cards.next(CARDS)
        await club.bet(club.ann, table)
        await club.env.advance_time(30)
        assert "Round 2" in text(club.channel.history()[-1])


async def test_an_hour_old_table_is_posted_anew_and_not_edited_by_timers(opened):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        await club.press(club.ann, table, "Stand")
        await club.env.advance_time(3700)
        break_edits(club, table, 429, 30046)
        club.cards.next(CARDS)
        await club.press(club.ann, table, "Again")
        await club.env.advance_time(100)
        (shown,) = club.channel.history()
        assert shown.id != table.id
        assert "out of time" in text(shown)


@pytest.mark.parametrize("ending", ["move", "timeout", "restart"])
async def test_one_real_ping_that_is_tidied_away(opened, ending):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        await club.press(club.bob, table, "Join")
        club.cards.next(CARDS)  # no blackjack may end his round at once
        await club.env.advance_time(23)
        assert pings(club) == []
        club.env.inject_error("POST", "/channels/*/messages", status=503)
        await club.env.advance_time(19)
        (ping,) = pings(club)
        assert ping.content.startswith(f"<@{club.ann.id}>")
        allowed = requests(club, "POST", "/messages")[-1].json["allowed_mentions"]
        assert list(map(int, allowed["users"])) == [club.ann.id]
        if ending == "restart":
            await club.restart()
            assert pings(club) == []
            await club.env.advance_time(30)
            assert len(pings(club)) == 1
        if ending == "move":
            await club.press(club.ann, table, "Stand")
        else:
            await club.env.advance_time(20)
        assert pings(club) == []
        assert await club.balance(club.ann) == 900
        assert state(club).stakes.keys() == {2}


async def test_discord_py_keeps_no_view_or_form(opened):
    async with opened as club:
        table = await club.play(club.ann, cards=CARDS)
        await club.bet(club.bob, table)
        await club.press(club.cy, table, "Bet")  # and never filled in
        await club.press(club.ann, table, "Stand")
        await club.ask(club.ann, "table")
        await club.ask(club.ann, "leaderboard")
        assert private(await club.ask(club.ann, "history"))
        await club.env.advance_time(200)
        store = club.bot._connection._view_store
        assert store._views == store._synced_message_views == store._modals == {}
