"""Play in DMs, groups and servers that lack the bot: one personal wallet, and tokens alone."""

import math
from unittest.mock import AsyncMock, Mock

import pytest

from bot.casino.shards import Shards
from bot.store.places import PERSONAL, Place
from bot.ui.delivery import reminders, reply
from bot.words import language, msg_in
from cogs.learning.logic import daily_puzzle
from tests.loopback.payloads import MANAGE_GUILD, USE_EXTERNAL_APPS
from tests.process.in_process import venue_in_process
from tests.process.venue import playable, said


@pytest.fixture
async def venue(tmp_path):
    async with venue_in_process(tmp_path, user_installs=True, rate_limits=False) as venue:
        yield venue
        assert venue.discord.count("* /channels/*") == 0


def installer(venue, name="Ann", **options):
    user = venue.discord.add_user(name, **options)
    user.has_installed = True
    return user


def botless(venue):
    channel = venue.discord.add_guild().add_channel()
    channel.guild.remove_bot()
    return channel


def play(user, place, bet="100"):
    return user.command(place, "blackjack play", bet=bet).answer()


def wallets(venue, user):
    """Return a person's balance and stake together, in chips, by server."""
    rows = venue.sql("SELECT guild, balance + staked FROM players WHERE user_id = ?", user.id)
    return {guild: amount // 100 for guild, amount in rows}


async def run_out_of_time(venue):
    """Wind the clock past the deadline of the one table that has one."""
    casino = venue.bot.casino
    (live,) = [live for live in casino.tables.in_memory(PERSONAL) if live.state.deadline]
    async with live.lock:  # let a step that is under way end
        pass
    now, late = casino.clock.now, live.state.deadline - casino.clock.now() + 1
    casino.clock.now = lambda: now() + late
    await casino.deadlines._expire(live)
    await venue.discord.settle(0.05)


async def test_one_wallet_everywhere_but_in_a_server_that_has_the_bot(venue):
    fake, ann = venue.discord, installer(venue, permissions=MANAGE_GUILD)
    dm, group, server = fake.add_chat(with_bot=True), fake.add_chat(), botless(venue)
    assert "1,500" in await said(ann.command(dm, "blackjack daily"))
    assert "claimed today's gift" in await said(ann.command(server, "blackjack daily"))
    for place in dm, group, server:
        table = await play(ann, place)
        await ann.press(table, "Surrender")
    assert wallets(venue, ann) == {PERSONAL: 1350}
    assert "personal wallet" in await said(ann.command(group, "blackjack balance"))

    home = fake.add_channel()
    await play(ann, home)
    assert wallets(venue, ann) == {PERSONAL: 1350, home.guild.id: 1000}

    # The server adds the bot while a personal hand is in play in one of its channels.
    await ann.press(table, "Again")
    server.guild.add_bot()
    assert "before this server added me" in await said(ann.press(table, "Surrender"))
    await ann.press(await play(ann, server, "10"), "Surrender")
    assert wallets(venue, ann) == {PERSONAL: 1350, home.guild.id: 1000, server.guild.id: 995}

    # It removes the bot between two sessions, so that no event says so.
    server.guild.has_bot = server.guild.has_commands = False
    fake.gateway.drop(resumable=False)
    await venue.until(lambda: not venue.bot.get_guild(server.guild.id))
    await ann.press(table, "Surrender")
    assert wallets(venue, ann)[PERSONAL] == 1300

    # Managers' commands arrive from a server that has only the commands, and must change nothing.
    server.guild.has_commands = True
    refused = await said(ann.command(server, "blackjack-admin rules", decks=1))
    assert "only in a server that has [added me]" in refused
    assert venue.sql("SELECT * FROM channel_rules") == []
    with pytest.raises(LookupError):
        ann.command(dm, "blackjack-admin rules")


async def test_friends_play_with_pings_and_a_private_copy(venue):
    place, ann = botless(venue), installer(venue)
    bob, cy = venue.discord.add_user("Bob"), installer(venue, "Cy")
    cy.permissions &= ~USE_EXTERNAL_APPS
    table = await ann.command(place, "blackjack table").answer()
    for friend in bob, cy:  # Bob has installed nothing
        await friend.press(table, "Join")
    own = await cy.command(place, "blackjack table").answer()
    assert (own.viewer, playable(place)) == (cy, [table])

    await ann.press(table, "Join")
    await run_out_of_time(venue)
    assert "Stand" in own.labels
    await cy.press(own, "Stand")
    await venue.until(lambda: table.text == own.text)

    (live,) = venue.bot.casino.tables.in_memory(PERSONAL)
    presenter = venue.bot.presenter
    await reminders.ping(venue.bot.casino, live, presenter._transport(live), live.state.deadline)
    ping = place.messages[-1]
    assert f"<@{ann.id}> and <@{bob.id}>, your move" in ping.text
    assert f"/channels/{place.guild.id}/{place.id}/{table.id}" in ping.text

    await run_out_of_time(venue)
    assert ping.deleted
    assert "Again" in table.labels
    assert table.text == own.text

    newer = await ann.command(place, "blackjack table").answer()
    await table.until(lambda _: not table.buttons)
    assert (playable(place), str(newer.id) in table.text) == ([newer], True)


async def test_a_table_speaks_the_language_of_its_latest_presser(venue):
    ann, bob = installer(venue), venue.discord.add_user("Bob")
    bob.locale, german = "de", language("de")(msg_in("button", "Join"))
    table = await ann.command(botless(venue), "blackjack table").answer()
    await bob.press(table, "Join")
    assert "Join" not in table.labels
    await run_out_of_time(venue)
    await ann.press(table, german)
    assert "Join" in table.labels


async def test_answers_forced_private_still_take_a_form_and_explain_a_share(venue, monkeypatch):
    place, cy = botless(venue), installer(venue)
    cy.permissions &= ~USE_EXTERNAL_APPS
    table = await play(cy, place)
    await cy.press(table, "Surrender")
    await cy.submit(await cy.press(table, "Bet"), "20")
    assert (table.viewer, place.messages) == (cy, [])
    assert "Stand" in table.labels
    assert "Bet 20" in table.text

    solved = Mock(day=20000, streak=1, **{"mine.marks": (True,) * 5})
    monkeypatch.setattr(daily_puzzle, "look", AsyncMock(return_value=solved))
    monkeypatch.setattr(daily_puzzle, "share", AsyncMock())
    monkeypatch.setattr(daily_puzzle, "unshare", AsyncMock())
    shared = await cy.press(table, custom_id="bj:puzzle-share:20000")
    await venue.until(lambda: shared.followups)
    assert "You can copy it from here" in shared.followups[0].text


@pytest.mark.parametrize("how", ["lapse", "refusal", "kill"])
async def test_a_hand_settles_unseen_and_the_next_press_shows_it(venue, monkeypatch, how):
    ann = installer(venue)
    table = await play(ann, venue.discord.add_chat())
    if how == "lapse":
        monkeypatch.setattr("bot.ui.delivery.reply.TOKEN_MS", 0)
    elif how == "refusal":
        venue.discord.expire_tokens()
    else:
        await venue.restart()
        await venue.until(lambda: venue.events(table.channel, "resumed"))
    await run_out_of_time(venue)
    assert venue.sql("SELECT staked, rounds FROM players") == [(0, 1)]
    assert venue.discord.count("PATCH *") == (how == "refusal")
    await venue.bot.casino.visibility.save()
    assert venue.sql("SELECT unshown FROM tables") == [(0,)]

    monkeypatch.setattr("bot.ui.delivery.reply.TOKEN_MS", 3_600_000)
    assert "You ran out of time" in await said(ann.press(table, "Hit"))
    assert "Again" in table.labels


async def test_after_a_kill_nothing_is_dealt_unseen_and_the_old_buttons_play_on(venue):
    group, ann, bob = venue.discord.add_chat(), installer(venue), venue.discord.add_user("Bob")
    table = await ann.command(group, "blackjack table").answer()
    await bob.press(table, "Join")
    await venue.restart()
    await venue.until(lambda: venue.events(group, "paused"))
    await ann.press(table, "Join")
    await run_out_of_time(venue)
    for user in ann, bob:
        await user.press(table, "Stand")
    assert ("Again" in table.labels, group.messages) == (True, [table])


async def test_a_table_that_another_process_has_taken_over_is_left_alone(venue):
    table = await play(installer(venue), venue.discord.add_chat())
    deadlines, (live,) = venue.bot.casino.deadlines, venue.bot.casino.tables.in_memory(PERSONAL)
    deadlines._shards = Shards(2, [0])
    for shard, resumed in (1, 0), (0, 1):
        venue.sql("UPDATE tables SET shard = ?", shard)
        live.loaded = False  # as after a step that found the table changed
        await deadlines._pick_up(live)
        assert venue.events(table.channel, "resumed") == resumed


async def test_a_lost_answer_pauses_a_hand_until_it_is_shown(venue):
    ann, group = installer(venue), venue.discord.add_chat()
    venue.network.fail("POST /interactions/*", 503, times=math.inf)
    venue.network.fail("GET /webhooks/*", 404)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reply, "_FIRST_ANSWER_SECONDS", 0.1)
        ann.command(group, "blackjack play", bet="100").stop_waiting()
        await venue.until(lambda: venue.events(group, "paused"))
    venue.network.heal()
    table = await ann.command(group, "blackjack table").answer()
    await ann.press(table, "Surrender")
    assert wallets(venue, ann) == {PERSONAL: 950}


async def test_a_slow_answer_is_a_follow_up_that_a_timer_can_still_edit(venue):
    dm, ann = venue.discord.add_chat(with_bot=True), venue.discord.add_user("Ann")
    casino = venue.bot.casino
    async with casino.tables.memory.at(Place(PERSONAL, dm.id)).lock:
        venue.bot.dispatcher._patience.seconds = lambda _: 0
        asked = await ann.command(dm, "blackjack play", bet="100")
    table = await venue.shows(dm, "Bet 100")
    await venue.discord.settle(0.05)
    assert asked.followups == [table]
    await run_out_of_time(venue)
    assert "Again" in table.labels


async def test_commands_register_whatever_the_portal_says(tmp_path):
    def offered(fake):
        return [(c["contexts"], c["integration_types"]) for c in fake.commands]

    async with venue_in_process(tmp_path, user_installs=False) as venue:
        fake = venue.discord
        assert offered(fake) == [([0, 1], [0]), ([0], [0])]
        fake.world.user_installs = True
        fake.commands.clear()
        await venue.restart()
        assert offered(fake) == [([0, 1, 2], [0, 1]), ([0], [0])]


async def test_a_match_in_a_group_where_only_its_opener_has_the_app(venue):
    group, ann, bob = venue.discord.add_chat(), installer(venue), venue.discord.add_user("Bob")
    assert "only in a server" in await said(ann.command(group, "blackjack match", ante="10"))
    match = await ann.command(group, "blackjack match", hands=1, opponent=bob).answer()
    presses = [(bob, "Join"), (ann, "100"), (bob, "50"), (ann, "Stand"), (bob, "Stand")]
    for user, label in presses:
        await user.press(match, label).answer()
    await match.until(lambda message: "Head to head" in message.text)
    assert "The dealer plays" in match.history[-2].text
    assert group.messages == [match]
    rematch = await bob.press(match, "Rematch").answer()
    await ann.press(match, "Rematch")
    await rematch.until(lambda message: "100" in message.labels)
