"""Races, repeats, floods and outages."""

import asyncio

import pytest

from bot.host.health import DatabaseCheck, serve_health
from tests.process.in_process import venue_in_process
from tests.process.venue import playable, said


@pytest.fixture
async def venue(tmp_path):
    async with (
        venue_in_process(tmp_path) as venue,
        serve_health(
            venue.bot,
            DatabaseCheck(venue.bot._database, venue.bot.casino.clock, "health"),
            venue.port,
            metrics=True,
        ),
    ):
        yield venue


def requests_for(venue, channel):
    tokens = [t for t, sent in venue.discord.world.interactions.items() if sent.channel is channel]
    marks = [f"/channels/{channel.id}", *tokens]
    return [r for r in venue.discord.requests if any(mark in r.line for mark in marks)]


async def test_a_lone_player_costs_one_request_per_press(venue):
    user, table = await venue.dealt()
    for label in ("Hit", "Hit", "Stand", "Again", "Stand"):
        assert (await user.press(table, label)).callback_type == 7
    await venue.discord.settle()
    assert len(requests_for(venue, table.channel)) == 6
    assert "Round 2" in table.text


async def test_seven_players_press_at_once(venue):
    users, table = await venue.full_table()
    venue.network.jitter, venue.network.event_jitter = 0.2, 0.05

    async def press(user, button, delay):
        await asyncio.sleep(delay)  # so the later ones send an old id with a newer message
        await user.press(table, button)

    for label, outcome in (("Hit", " 6 · Seat"), ("Stand", "Lost")):
        button = table.button(label)
        await asyncio.gather(*(press(user, button, n // 4 * 0.4) for n, user in enumerate(users)))
        await venue.discord.settle()
        assert table.text.count(outcome) == 7
    hits = [picture.text.count(" 6 · Seat") for picture in table.history]
    assert hits == sorted(hits)
    assert venue.events(table.channel, "moved") == 14


async def test_a_double_click_is_one_move(venue):
    user, table = await venue.dealt()
    for label in ("Hit", "Stand", "Again"):
        await asyncio.gather(user.press(table, label), user.press(table, label))
    assert (venue.events(table.channel, "moved"), venue.events(table.channel, "dealt")) == (2, 2)


async def test_redelivery_does_nothing_also_after_a_resume(venue):
    user, table = await venue.dealt()
    hit = await user.press(table, "Hit")
    before = await venue.metric('cutcard_interactions_total{outcome="redelivered"}')
    hit.redeliver()
    await user.command(table.channel, "blackjack balance")
    with venue.discord.gateway.outage():
        assert await venue.health(gateway=False, database=True) == 503
        hit.redeliver()
        missed = user.press(table, "Hit")
    await missed
    await venue.shows(table.channel, "You 8")
    assert await venue.metric('cutcard_interactions_total{outcome="redelivered"}') == before + 2
    assert await venue.health(gateway=True, database=True) == 200


async def test_nobody_times_out_during_a_gateway_outage(venue):
    channel = venue.discord.add_channel()
    await venue.set_rules(channel, turn_seconds=2)
    await venue.dealt(channel)
    with venue.discord.gateway.outage():
        await venue.until(lambda: venue.events(channel, "paused"))
        assert await venue.metric("cutcard_tables_paused") == 1
        assert await venue.metric("cutcard_shards_online") == 0
    await venue.until(lambda: venue.events(channel, "resumed"))
    assert venue.events(channel, "moved") == 0


async def test_one_users_flood_slows_only_what_is_refused_or_costly(venue):
    flooder, own = await venue.dealt()
    other, theirs = await venue.dealt(own.channel)
    old = own.button("Hit")
    await flooder.press(own, old)
    refused = [await flooder.press(theirs, "Hit") for _ in range(45)]
    assert "someone else's cards" in await said(refused[0])
    assert sum(press.callback_type == 6 for press in refused) >= 5
    edits = own.edits
    for _ in range(20):
        await flooder.press(own, old)
    assert own.edits - edits < 10
    await asyncio.sleep(1)  # one refusal's worth, so that the costly commands are judged
    costly = [flooder.command(own.channel, "blackjack verify") for _ in range(15)]
    assert sum("a lot of requests" in text for text in await asyncio.gather(*map(said, costly))) > 3
    assert (await flooder.press(own, "Hit")).callback_type == 7
    assert "You 8" in own.text
    assert "someone else's cards" in await said(other.press(own, "Hit"))
    assert "a lot of requests" not in await said(other.command(own.channel, "blackjack verify"))


async def test_a_burst_of_hints_is_given_in_full(venue):
    tables = [await venue.dealt() for _ in range(6)]
    await asyncio.gather(*[user.press(table, "Hint") for _ in range(12) for user, table in tables])
    for user, table in tables:
        await venue.shows(table.channel, "Best move")
        assert not user.ephemeral


async def test_an_answer_that_discord_calls_invalid_gives_a_reference(venue):
    asked = venue.discord.add_user().command(venue.discord.add_channel(), "blackjack help")
    venue.network.fail(f"POST /interactions/{asked.id}/*", 400, code=50035)
    assert "reference" in await said(asked)


async def test_old_commands_and_buttons_are_answered(venue):
    user, table = await venue.dealt()
    venue.discord.commands.append(
        venue.discord.commands[0] | {"id": "1", "name": "retired", "options": []}
    )
    assert "has changed" in await said(user.command(table.channel, "retired"))
    for custom_id in ("bj:hit:1", "other", f"bj:hit:1:1:{'9' * 30}"):
        assert "doesn't know that button" in await said(user.press(table, custom_id=custom_id))
    assert playable(table.channel) == [table]
