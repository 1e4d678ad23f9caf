"""The podium, the announcement and the role, when Discord fails one of them."""

import pytest

from cogs.tournaments.queries import schedule
from tests.cogs.rounds import DAY
from tests.cogs.tournaments.holding import WIN, Entrant, holders, prize_role, start, stop
from tests.simulated import buttons, text

ROLES, POSTS = "/guilds/*/roles/*", "/channels/*/messages"


async def played_by(club, winner, role):
    await club.env.advance_time(30)  # or it would count as a flood
    notice = await start(club, hands=1, role=role)
    await (await Entrant.enter(club, winner, notice)).play(WIN)
    return notice


def latest(club):
    return text(club.channel.history()[-1])


async def test_the_role_passes_on_through_errors_and_a_restart(club):
    role = prize_role(club)
    await played_by(club, club.bob, role)
    await stop(club)
    await played_by(club, club.cy, role)
    club.env.inject_error("*", ROLES, status=503, times=4)
    await stop(club)
    assert (holders(club, role), "is getting the role" in latest(club)) == (["Bob"], True)
    await club.restart()
    await club.env.advance_time(60)
    assert (holders(club, role), "now has the role" in latest(club)) == (["Cy"], True)
    assert len(club.channel.history()) == 4


def faults_logged(caplog):
    """Take the errors out of the log, where no other test may leave any."""
    errors = [record.message for record in caplog.records if record.levelname == "ERROR"]
    caplog.clear()
    return [error.partition(" failed")[0] for error in errors]


async def test_an_announcement_is_tried_until_it_is_up_and_replaced_if_deleted(club, caplog):
    club.env.inject_error("POST", POSTS, status=403, code=50001, times=3)
    await club.manage("tournament", duration="1h")
    await club.env.advance_time(200)
    assert faults_logged(caplog) == ["Showing the message of tournament 1"]
    (notice,) = club.channel.history()
    bob = await Entrant.enter(club, club.bob, notice)
    club.env.backend.delete_message(club.channel.id, notice.id)
    await bob.play(WIN)
    assert "Bob · 1,010" in latest(club)


async def test_a_refused_podium_holds_up_nothing_else(club, caplog):
    role = prize_role(club)
    notice = await played_by(club, club.bob, role)
    club.env.inject_error("POST", POSTS, status=403, code=50013, times=3)
    await stop(club)
    assert ("Final standings" in latest(club), buttons(club.now(notice))) == (True, {})
    assert holders(club, role) == ["Bob"]
    await club.env.advance_time(600)
    assert ("🥇 Bob" in latest(club), len(club.channel.history())) == (True, 2)
    assert faults_logged(caplog) == ["Showing the podium of tournament 1"]


async def test_a_refused_edit_holds_up_nothing_else(club, caplog):
    notice = await played_by(club, club.bob, prize_role(club))
    club.env.inject_error("PATCH", f"{POSTS}/{notice.id}", status=403, code=50001, times=2)
    await stop(club)
    assert "The tournament is over" in latest(club)
    await club.env.advance_time(60)
    assert buttons(club.now(notice)) == {}
    assert faults_logged(caplog) == ["Showing the message of tournament 1"]


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [(403, 50013, "Manage Roles"), (403, 60003, "two-factor"), (503, 0, "Discord did not answer")],
)
async def test_the_podium_gives_the_true_cause(club, monkeypatch, status, code, cause):
    monkeypatch.setattr("bot.casino.scheduler.RETRY_SECONDS", (DAY // 2 + 1,))
    await played_by(club, club.bob, prize_role(club))
    club.env.inject_error("PUT", ROLES, status=status, code=code, times=None)
    await stop(club)
    assert ("will keep trying" in latest(club)) == (cause in latest(club)) == (status == 403)
    await club.env.advance_time(DAY + 60)
    assert ("a manager must do it" in latest(club), cause in latest(club)) == (True, True)


async def test_a_role_that_is_late_does_not_go_back_to_an_earlier_winner(club, monkeypatch):
    monkeypatch.setattr("bot.casino.scheduler.RETRY_SECONDS", (600,))
    role = prize_role(club)
    await played_by(club, club.bob, role)
    club.env.inject_error("PUT", ROLES, status=503)
    await stop(club)
    await played_by(club, club.cy, role)
    await stop(club)
    await club.env.advance_time(601)
    assert holders(club, role) == ["Cy"]
    assert "role" not in text(club.channel.history()[1])


async def test_a_role_that_has_gained_powers_is_given_once_it_has_lost_them(club):
    role = prize_role(club)
    await played_by(club, club.bob, role)
    club.env.backend.edit_role(club.guild.id, role.id, {"permissions": 2})
    await stop(club)
    assert (holders(club, role), "moderator permissions" in latest(club)) == ([], True)
    club.env.backend.edit_role(club.guild.id, role.id, {"permissions": 0})
    await club.env.advance_time(100)
    assert (holders(club, role), "⚠️" in latest(club)) == (["Bob"], False)


async def test_erasure_warns_of_the_place_and_the_role_and_takes_both(club):
    role = prize_role(club)
    await played_by(club, club.bob, role)
    await stop(club)
    notice = await played_by(club, club.bob, role)
    asked = (await club.ask(club.bob, "mydata")).response
    await club.press(club.bob, asked, "Erase")
    warning = text(club.now(asked, club.bob))
    assert ("lose your place" in warning, f"the role <@&{role.id}>" in warning) == (
        True,
        True,
    )
    await club.press(club.bob, asked, "Erase permanently")
    assert (holders(club, role), "Bob" in club.shows(notice)) == ([], False)


async def test_one_that_the_last_release_left_ended_but_untold_is_concluded(club):
    async def as_it_was_left(tx):
        await tx.run("UPDATE entries SET place = 1")
        await schedule.update(tx, 1, state="ended", role_passed=0, told=0)

    role = prize_role(club)
    notice = await played_by(club, club.bob, role)
    await club.database.write(as_it_was_left)
    await club.restart()
    assert ("now has the role" in latest(club), holders(club, role)) == (True, ["Bob"])
    assert buttons(club.now(notice)) == {}
