"""The coach's hint during a round."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.coach import grading
from bot.coach.grading import Advice
from bot.engine import Refusal, commands
from bot.store import Fault, Wallets


async def hint(
    casino: Casino,
    request: Request,
    number: int,
    round_number: int,
    version: int,
    deliver: Callable[[Advice], Awaitable[bool]],
) -> None:
    """Advise on the player's decision. `deliver` shows the advice, and says if it arrived.

    Only then does the log note the hint, which keeps the move out of the player's accuracy.
    """
    live = await casino.tables.get(request.guild, request.channel, number)
    player = live.player_of(request.user)
    hint = commands.TakeHint(player, round_number, version)
    casino.tables.check(live, hint)
    table, now = live.state, casino.clock.now()
    box = table.live.box(player) if table.live else None
    assert table.live  # or the check would have refused
    assert box
    seen = grading.situation(table.live, box, table.cards_since(version))
    account = await casino.database.read(lambda tx: Wallets(tx, now).peek(player))
    advice = await casino.quick_worker.run(grading.advise, seen, account.balance)
    if live.state is not table:  # someone moved while the coach worked, perhaps this player
        casino.tables.check(live, hint)
    if await deliver(advice):
        with suppress(Refusal, Fault):  # they have their answer, and a fault was logged
            await casino.tables.apply(live, hint, request.interaction)
