"""The memory of the bot and its worker processes, after a crowd has asked for hints and charts."""

import asyncio

import psutil

from benchmarks.rig import Rig, Seat
from bot.ui.buttons import custom_id
from bot.ui.shortcuts import RECORD
from bot.words import LANGUAGES
from tests.loopback.payloads import MANAGE_GUILD
from tests.loopback.user import User
from tests.loopback.world import Channel

_PLAYERS, _SERVERS, _HINTS_EACH, _CHARTS = 100, 10, 3, 8
_WAIT_SECONDS = 60


async def measure_workers(rig: Rig) -> None:
    for _ in range(_SERVERS):
        await rig.open_tables(_PLAYERS // _SERVERS)
    _report(rig, f"{_PLAYERS} tables")
    for _ in range(_HINTS_EACH):
        await asyncio.gather(*[_ask_for_hint(rig, seat) for seat in rig.seats])
    _report(rig, f"{_PLAYERS * _HINTS_EACH} hints")
    locales = [code.replace("_", "-") for code in LANGUAGES]
    for place, (user, message) in enumerate(rig.seats[:_CHARTS]):
        user.locale = locales[place % len(locales)]
        manager = rig.discord.add_user("Manager", permissions=MANAGE_GUILD)
        rules = await user.command(message.channel, "blackjack rules").answer(_WAIT_SECONDS)
        user.press(rules, rules.labels[0])  # Strategy chart, in their language
        await ask_for_record(user, message.channel)
        manager.command(message.channel, "blackjack-admin status")
        await rig.discord.until(
            lambda u=user, m=manager: _pictures(u) + _pictures(m) == 3, _WAIT_SECONDS
        )
    _report(rig, f"{_CHARTS} each of rules, stats and status")


async def ask_for_record(user: User, channel: Channel) -> None:
    """Open `stats`, and press the button that has its chart."""
    profile = await user.command(channel, "blackjack stats").answer(_WAIT_SECONDS)
    user.press(profile, custom_id=custom_id(RECORD, user.id))


async def _ask_for_hint(rig: Rig, seat: Seat) -> None:
    while "Hint" not in seat.message.labels:
        await rig.press(seat)
    user, message = seat
    user.press(message, "Hint")
    await rig.discord.until(lambda: "💡" in message.text or user.ephemeral, _WAIT_SECONDS)
    if user.ephemeral:  # on an overloaded machine, the worker may run out of time
        raise RuntimeError(f"a hint was answered with: {user.ephemeral[-1].text}")
    while "Again" not in seat.message.labels:
        await rig.press(seat)


def _pictures(user: User) -> int:
    return sum("image" in embed for note in user.ephemeral for embed in note.picture.embeds)


def _report(rig: Rig, after: str) -> None:
    # PSS counts a page that several processes share only once. Only Linux has it.
    bot = psutil.Process(rig.bot.pid)
    sizes = [each.memory_full_info().pss / 1e6 for each in (bot, *bot.children(True))]
    each = " + ".join(f"{size:.0f}" for size in sizes)
    print(f"Memory after {after}, MB of PSS: {sum(sizes):.0f} = {each}", flush=True)
