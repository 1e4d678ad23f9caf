"""What must hold after a restart, whatever caused it."""

import asyncio
from collections import Counter
from contextlib import suppress

from tests.process.crowd import PATIENCE, is_personal
from tests.process.sight import STANDING, on_screen, read

SWEEP_SECONDS = 20  # for all that a crowd's tables need, even on a busy machine
STALE, TWINS = "stale pictures", "outdated messages with live buttons"


def screens(discord):
    """Return each table's message and its picture as it is now, by (channel, number)."""
    return {
        (channel.id, number): (message, message.picture)
        for channel in discord.world.channels.values()
        for number, message in on_screen(channel).items()
    }


async def count_stale(discord, witness):
    """Give the bot time to mend the screens unasked, and count what still misleads.

    A personal table does not count, as only a press lets the bot reach its message.
    """
    await witness.catch_up()
    channels = {id_: at for id_, at in discord.world.channels.items() if not is_personal(at)}
    logged = {place: state for place, state in witness.tables.items() if place[0] in channels}

    def faults():
        shown = {place: [] for place in logged}
        for channel in channels.values():
            for sight in filter(None, (read(message.picture) for message in channel.messages)):
                shown.setdefault((channel.id, sight.table), []).append(sight.version)
        stale = sum(max(shown[place], default=0) < logged[place].version for place in logged)
        return Counter({STALE: stale, TWINS: sum(len(versions[1:]) for versions in shown.values())})

    with suppress(TimeoutError):
        await discord.until(lambda: not faults().total(), SWEEP_SECONDS)
    return faults()


async def check_recovery(discord, witness, before):
    """Nothing shown is lost, and every hand can be finished from the buttons on screen.

    `before` is `screens` from the time of the outage. Nobody else may be playing. Return a tally.
    """
    await witness.compare()
    tally = Counter()
    for place, state in witness.tables.items():
        tally["hands in play"] += bool(state.live)
        tally["rounds without a message"] += bool(state.live) and place not in before
    tally += await _press_old_buttons(discord, witness, before)
    for place, state in witness.tables.items():
        channel = discord.world.channels[place[0]]
        if is_personal(channel) and state.deadline:
            tally["personal tables in play"] += 1
            await _call_up(discord, channel, state, witness.names)
    await asyncio.gather(*(_finish(discord, *table) for table in witness.tables.items()))
    await witness.compare()
    return tally


async def _press_old_buttons(discord, witness, before):
    """An old button makes one move, unless its player's decision had moved on: then none."""
    wanted, tally, presses = witness.moves.copy(), Counter(), []
    tables = witness.tables
    for place, (message, picture) in before.items():
        sight, state = read(picture), tables[place]
        if not sight.awaited:
            continue
        name = sight.awaited[0]
        turns = {witness.names[turn.player]: turn.version for turn in state.turns}
        fresh = state.live and state.live.number == sight.round and turns[name] <= sight.version
        wanted[place, name] += bool(fresh)
        tally["old buttons that moved" if fresh else "stale presses"] += 1
        presses.append(_user(discord, name).press(message, _stand(picture)))
    for press in presses:
        await press
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while wanted - witness.moves:  # a slow bot acknowledges before it commits
                await asyncio.sleep(0.05)
                await witness.catch_up()
    await witness.catch_up()
    answers = "".join(f"\n{press!r}: {press.outcome}" for press in presses)
    assert not wanted - witness.moves, f"no move by {wanted - witness.moves}{answers}"
    assert witness.moves == wanted, f"stale presses made moves: {witness.moves - wanted}{answers}"
    return tally


async def _call_up(discord, channel, logged, names):
    """Ask for a personal table if it is out of date, and has no move to press."""
    message = on_screen(channel).get(logged.number)
    sight = message and read(message.picture)
    if not sight or not (sight.awaited or sight.version == logged.version):
        player = (logged.live.boxes if logged.live else logged.bets)[0].player
        await _user(discord, names[player]).command(channel, "blackjack table")


async def _finish(discord, place, logged):
    """Play the logged round to its end. Where there is nothing to press, the bot must act."""
    channel = discord.world.channels[place[0]]
    pressed = None

    def news():
        message = on_screen(channel).get(place[1])
        sight = message and read(message.picture)
        if not sight or sight == pressed:
            return None
        if sight.awaited or sight.version >= logged.version or not logged.deadline:
            return message, sight
        return None

    if not logged.deadline and place[1] not in on_screen(channel):
        return  # a blackjack ended its first round at once, and that answer was lost
    while True:
        try:
            message, pressed = await discord.until(news, PATIENCE)
        except TimeoutError:
            shown = on_screen(channel).get(place[1])
            raise AssertionError(f"stuck at {shown}, where the log has {logged}") from None
        over = pressed.round > logged.seal.round or not pressed.awaited
        if over and pressed.version >= logged.version:
            return
        if pressed.awaited:
            user = _user(discord, pressed.awaited[0])
            await user.press(message, _stand(message.picture))
        else:
            await _user(discord, next(iter(pressed.nets))).press(message, "Again")


def _stand(picture):
    return next(button for button in picture.buttons if button.label in STANDING)


def _user(discord, name):
    return next(user for user in discord.world.users if user.name == name)
