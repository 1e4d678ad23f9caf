"""Discord fails in each way that it can, and the table ends up true, once, and playable.

The scenes mostly wait, so they play at once on one bot, each in a channel of its own.
"""

import asyncio
import math
from collections import Counter

from bot.host.logs import _Redacting
from tests.process.in_process import venue_in_process
from tests.process.venue import callback, edits, playable, posts, said

FAULTS = {
    "429": lambda network, where: network.rate_limit(where, 0.2),
    "long 429": lambda network, where: network.rate_limit(where, 60),
    "500": lambda network, where: network.fail(where, 500),
    "503 after": lambda network, where: network.fail(where, 503, after_effect=True),
    "502 always": lambda network, where: network.fail(where, 502, times=math.inf),
    "reset": lambda network, where: network.reset(where),
    "reset after": lambda network, where: network.reset(where, after_effect=True),
    "hang": lambda network, where: network.hang(where),
    "hang after": lambda network, where: network.hang(where, after_effect=True),
}
NEVER_ARRIVES = {"long 429", "502 always", "hang"}


async def plays_on(venue, user, channel, total):
    table = await venue.shows(channel, f"You {total}")
    await user.press(table, "Hit")
    await venue.shows(channel, f"You {total + 2}")


async def failing_answer_to_a_press(venue, fault):
    user, table = await venue.dealt()
    hit = user.press(table, "Hit")
    FAULTS[fault](venue.network, callback(hit))
    assert await hit.acknowledged() == (fault not in NEVER_ARRIVES)
    await plays_on(venue, user, table.channel, 6)
    assert table.channel.messages == [table]
    assert venue.discord.count(callback(hit)) <= 3


async def failing_answer_to_play(venue, fault):
    channel, user = venue.discord.add_channel(), venue.discord.add_user()
    play = user.command(channel, "blackjack play", bet="100")
    FAULTS[fault](venue.network, callback(play))
    assert await play.acknowledged() == (fault not in NEVER_ARRIVES)
    await plays_on(venue, user, channel, 4)
    assert len(channel.messages) == 1


async def failing_edit(venue, fault):
    user, table = await venue.dealt()
    redraw = await venue.redraw_due(table)
    FAULTS[fault](venue.network, edits(table.channel))
    await redraw()
    if fault == "502 always":
        await venue.until(lambda: venue.events(table.channel, "paused"))
        assert venue.discord.count(edits(table.channel)) <= 4
        await user.press(table, "Hit")
        await venue.shows(table.channel, "You 6")
        return
    await venue.until(lambda: ["next bet" in m.text for m in playable(table.channel)] == [False])
    await plays_on(venue, user, table.channel, 4)


async def failing_repost(venue, fault):
    user, table = await venue.dealt()
    redraw = await venue.redraw_due(table)
    table.delete()
    FAULTS[fault](venue.network, posts(table.channel))
    await redraw()
    await venue.until(lambda: venue.discord.count(posts(table.channel)) == 2)
    await plays_on(venue, user, table.channel, 4)
    assert len(table.channel.messages) == 1


async def private_answer_after_a_reset(venue):
    user, table = await venue.dealt()
    await user.press(table, "Stand")
    await venue.shows(table.channel, "Lost")
    verify = user.command(table.channel, "blackjack verify")
    venue.network.reset(callback(verify))
    await said(verify)
    assert user.ephemeral[-1].picture.files[0].data


async def late_edit_lands_on_a_newer_picture(venue):
    user, table = await venue.dealt()
    redraw = await venue.redraw_due(table)
    held = asyncio.Event()
    fault = venue.network.on_request(edits(table.channel), held.wait)
    await redraw()
    await venue.until(lambda: fault.hits)
    assert (await user.press(table, "Hit")).callback_type == 6
    await venue.shows(table.channel, "You 6")
    await venue.until(lambda: venue.discord.count(edits(table.channel), status=200))
    held.set()
    await table.until(lambda _: "You 4" in table.text)
    await venue.shows(table.channel, "You 6")


async def token_dead_on_arrival(venue):
    user, table = await venue.dealt()
    user.press(table, "Hit").expire()
    await plays_on(venue, user, table.channel, 6)


async def timers_outlive_tokens(venue):
    channel = venue.discord.add_channel()
    await venue.set_rules(channel, turn_seconds=1)
    play = await venue.discord.add_user().command(channel, "blackjack play", bet="100")
    play.expire()
    await venue.shows(channel, "out of time")


async def deleted_under_a_press(venue):
    user, table = await venue.dealt()
    hit = user.press(table, "Hit")
    table.delete()
    await hit
    await plays_on(venue, user, table.channel, 6)


async def archived_thread(venue):
    thread = venue.discord.add_channel().add_thread()
    user, table = await venue.dealt(thread)
    thread.archive()
    await user.press(table, "Hit")
    await plays_on(venue, user, thread, 6)


async def locked_thread(venue):
    thread = venue.discord.add_channel().add_thread()
    user, table = await venue.dealt(thread)
    thread.lock()
    assert "won't let me show it" in await said(user.press(table, "Hit"))
    assert "is locked" in await said(user.command(thread, "blackjack table"))
    assert "did not accept" in await said(user.command(thread, "blackjack leaderboard"))
    assert venue.events(thread, "paused") == 1
    thread.reopen()
    await user.press(table, "Hit")  # drawn before the last hit, so it only mends the picture
    await plays_on(venue, user, thread, 6)


async def out_of_reach(venue, how):
    guild = venue.discord.add_guild()
    channel = guild.add_channel()
    await venue.set_rules(channel, turn_seconds=3)
    await venue.dealt(channel)
    {"deleted": channel.delete, "hidden": channel.revoke_access, "kicked": guild.remove_bot}[how]()
    await venue.until(lambda: venue.events(channel, "paused"))
    await asyncio.sleep(2.5)  # the first retry of a passing fault would have come by now
    assert venue.discord.count(f"* /channels/{channel.id}/*") == 1
    assert venue.events(channel, "moved") == 0


async def no_bet_without_access(venue):
    channel = venue.discord.add_channel()
    channel.revoke_access()
    play = venue.discord.add_user().command(channel, "blackjack play", bet="100")
    assert "I need View Channel" in await said(play)
    assert venue.events(channel, "dealt") == 0


async def hour_old_message(venue):
    user, table = await venue.dealt()
    redraw = await venue.redraw_due(table)
    table.age()
    await redraw()
    await venue.until(lambda: not table.buttons)
    await plays_on(venue, user, table.channel, 4)


async def play_acknowledged_before_it_is_ready(venue):
    user, table = await venue.dealt()
    held = asyncio.Event()
    hit = user.press(table, "Hit")
    venue.network.on_request(callback(hit), held.wait, after_effect=True)
    await hit
    again = user.command(table.channel, "blackjack table")
    venue.network.fail(posts(table.channel), 500, after_effect=True)
    assert (await again).callback_type == 5
    held.set()
    assert str((await venue.until(lambda: table.channel.messages[1:]))[0].id) in await said(again)
    await plays_on(venue, user, table.channel, 6)
    assert len(table.channel.messages) == 2


async def global_limit_outlasts_a_request(venue):
    """Every request waits for a global limit, so this one plays alone."""
    with venue.discord.backdated(600):
        user, old = await venue.dealt()
    await user.press(old, "Stand")
    await venue.shows(old.channel, "Lost")
    limit = venue.network.rate_limit(f"GET /channels/{old.channel.id}", 5, scope="global")
    await user.press(old, "Again")
    await venue.shows(old.channel, "Bet 100")
    assert limit.hits == 1
    await user.command(old.channel, "blackjack leave")
    await venue.shows(old.channel, "Lost")


SINGLE = (
    late_edit_lands_on_a_newer_picture,
    play_acknowledged_before_it_is_ready,
    private_answer_after_a_reset,
    token_dead_on_arrival,
    timers_outlive_tokens,
    deleted_under_a_press,
    archived_thread,
    locked_thread,
    no_bet_without_access,
    hour_old_message,
)
SCENES = [
    *((failing_edit, fault) for fault in reversed(FAULTS)),
    *((scene,) for scene in SINGLE),
    *((failing_answer_to_a_press, fault) for fault in FAULTS),
    *((failing_answer_to_play, fault) for fault in FAULTS),
    *((failing_repost, fault) for fault in ("429", "500", "503 after", "reset", "reset after")),
    *((out_of_reach, how) for how in ("deleted", "hidden", "kicked")),
]


async def test_every_way_that_discord_fails(tmp_path, caplog):
    async def play(place, scene, *details):
        await asyncio.sleep(place * 0.05)  # so that no press queues behind fifty others
        try:
            await scene(venue, *details)
        except Exception as error:
            error.add_note(f"in {scene.__name__}{details}")
            return error

    async with venue_in_process(tmp_path) as venue:
        fake = venue.discord
        fake.rate_limits.global_per_second = 1000  # many scenes play at once
        caplog.handler.setFormatter(_Redacting([fake.token]))
        outcomes = await asyncio.gather(*(play(n, *scene) for n, scene in enumerate(SCENES)))
        if failures := [error for error in outcomes if error]:
            raise ExceptionGroup("scenes failed", failures)
        # Only the faults themselves: answers that were held back, or repeated after a lost reply.
        assert Counter(venue.take_violations()) <= Counter(
            {"double acknowledgement": 4, "never acknowledged": 2 * len(NEVER_ARRIVES)}
        )
        await global_limit_outlasts_a_request(venue)
    log = caplog.text
    assert not any(secret in log for secret in (fake.token, *fake.world.interactions))
    assert "Traceback" not in log
