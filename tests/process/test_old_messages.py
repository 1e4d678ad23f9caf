"""A table has one message with buttons, and it is current: in a crowd, and after a kill."""

import asyncio
import math

import pytest

from bot.casino import scheduler
from bot.ui.delivery import by_channel, posts, reply
from tests.loopback.network import EDIT_BY_ID, POST_MESSAGE
from tests.loopback.payloads import READ_MESSAGE_HISTORY
from tests.process.in_process import venue_in_process
from tests.process.venue import callback, edits, playable, said


@pytest.fixture
async def venue(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        yield venue


async def bring_down(venue, user, channel, times):
    for _ in range(times):
        newest = await user.command(channel, "blackjack table").answer()
    await venue.until(lambda: playable(channel) == [newest])
    assert all("has moved down" in message.text for message in channel.messages[:-1])


async def test_old_tables_lose_their_buttons_whatever_the_channels_limit(venue, monkeypatch):
    user, table = await venue.dealt()
    channel = table.channel
    await bring_down(venue, user, channel, 6)
    assert venue.discord.count(edits(channel)) == 0

    # Without tokens they queue, each for longer than a request may take, and some fail at first.
    user, table = await venue.dealt()
    monkeypatch.setattr("bot.ui.delivery.reply.TOKEN_MS", -math.inf)
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", (0.01, 0.01))
    monkeypatch.setattr(posts, "REQUEST_SECONDS", 0.5)
    venue.discord.rate_limits.buckets[EDIT_BY_ID] = 1, 0.12
    venue.network.fail(EDIT_BY_ID, 503, times=2)
    await bring_down(venue, user, table.channel, 8)
    assert len(table.channel.messages) == 9


async def ask_behind_a_slow_press(venue, users, table):
    """Have each user ask for the table, which is then acknowledged and posted by the channel."""
    hit = users[0].press(table, "Hit")
    venue.network.hang(callback(hit), after_effect=True)
    await hit
    asked = await asyncio.gather(*(u.command(table.channel, "blackjack table") for u in users))
    venue.network.release()
    return [await said(command) for command in asked]


async def test_a_message_that_arrived_though_its_request_failed_is_found(venue, monkeypatch):
    monkeypatch.setattr(reply, "_QUEUED_SECONDS", 0.01)
    monkeypatch.setattr(by_channel, "_RECHECK_SECONDS", 0.01)
    user, table = await venue.dealt()
    venue.network.fail(POST_MESSAGE, 503, after_effect=True)
    await ask_behind_a_slow_press(venue, [user], table)
    assert len([message for message in table.channel.messages if not message.ephemeral]) == 2
    await venue.until(lambda: playable(table.channel) == [table])


async def test_commands_that_have_waited_together_share_one_new_message(venue, monkeypatch):
    monkeypatch.setattr(reply, "_QUEUED_SECONDS", 0.01)
    users, table = await venue.full_table()
    answers = await ask_behind_a_slow_press(venue, users, table)
    await venue.until(lambda: not table.buttons)
    (new,) = table.channel.messages[1:]
    assert all(str(new.id) in answer for answer in answers)


async def answered_but_not_saved(venue, user, channel, command, **options):
    sent = user.command(channel, command, **options)
    venue.network.hang(callback(sent), after_effect=True)
    return await sent.answer()


async def test_a_start_finds_the_messages_whose_ids_were_never_saved(venue):
    fake = venue.discord
    ann, bob, blind = fake.add_user(), fake.add_user(), fake.add_channel()
    first = await answered_but_not_saved(venue, ann, fake.add_channel(), "blackjack play", bet="5")
    cy, older = await venue.dealt(first.channel)
    newer = await answered_but_not_saved(venue, cy, first.channel, "blackjack table")
    blind.revoke_access(READ_MESSAGE_HISTORY)
    original = await answered_but_not_saved(venue, bob, blind, "blackjack play", bet="5")
    await venue.restart()

    await venue.until(lambda: first.edits and newer.edits and not older.buttons)
    assert playable(first.channel) == [first, newer]
    assert str(newer.id) in older.text

    # Where the bot may not look, it posts a stand-in, which goes when the original is pressed.
    await venue.until(lambda: len(playable(blind)) == 2)
    await bob.press(original, "Stand")
    await venue.until(lambda: blind.messages == [original] and "Review" in original.labels)
    assert fake.count(POST_MESSAGE) == 1


async def test_a_start_shows_a_result_that_never_arrived_and_no_other(venue):
    ann, seen = await venue.dealt()
    await ann.press(seen, "Stand")
    bob, table = await venue.dealt()
    stand = bob.press(table, "Stand")
    held = venue.network.hang(callback(stand))
    await venue.until(lambda: held.hits)
    await venue.restart()
    await table.until(lambda _: "Review" in table.labels)
    await bob.command(table.channel, "blackjack balance")  # by now it has heard of its edit

    await venue.restart()
    assert venue.sql("SELECT SUM(unshown) FROM tables") == [(0,)]
    assert venue.discord.count(f"* /channels/{seen.channel.id}/*") == 0

    again = await answered_but_not_saved(venue, ann, seen.channel, "blackjack table")
    await venue.restart()
    await venue.until(lambda: playable(seen.channel) == [again])
