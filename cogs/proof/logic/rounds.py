"""Finding a finished round. A request reaches only the rounds of its own server."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.place_names import table_name
from bot.casino.request import Request
from bot.engine import Refusal
from bot.engine.events import Dealt
from bot.engine.transcript import Line
from bot.store import Address, Transaction, Wallets, event_log, player_rows, results
from bot.store.results import Result
from bot.words import msg

_ROUNDS_BACK = 10


class PastRound(NamedTuple):
    """`me` is the asker's number if they played in it."""

    address: Address
    number: int
    lines: list[Line]
    names: Mapping[int, str | None]
    me: int | None


async def read_round(
    casino: Casino, request: Request, channel: int, table: int, number: int
) -> PastRound:
    address, now = Address(request.guild, channel, table), casino.clock.now()

    async def work(tx: Transaction) -> PastRound:
        if not (lines := await event_log.read_round(tx, *address, number)):
            raise Refusal(
                msg(
                    "{table} has no finished round {number}. "
                    "A round can be checked as soon as it ends.",
                    table=table_name(address),
                    number=number,
                )
            )
        bets = next(line.event.bets for line in lines if isinstance(line.event, Dealt))
        wallets = Wallets(tx, now)
        players = [await wallets.peek(bet.player) for bet in bets]
        people = {p.id: await wallets.peek(p.owner) if p.owner else p for p in players}
        me = next((n for n, person in people.items() if person.user_id == request.user), None)
        return PastRound(address, number, lines, {n: p.name for n, p in people.items()}, me)

    return await casino.database.read(work)


async def find_round(
    casino: Casino, request: Request, table: int | None, number: int | None
) -> tuple[int, int, int]:
    """Return a round's channel, table and number, taking what is missing from recent play.

    If the asker's latest hand was played with a free stack, as in a tournament, that is meant.
    """
    now = casino.clock.now()
    recent, hand = await casino.database.read(lambda tx: _recent(tx, request, now))
    if hand and not table and not (recent and recent[0].at > hand.at):
        return hand.channel, hand.table, number or hand.round
    here = [r for r in recent if r.channel == request.channel and table in (None, r.table)]
    if number is not None:
        mine = [result for result in here if result.round == number] + here
        return request.channel, table or (mine[0].table if mine else 1), number
    if latest := here or ([] if table else recent):
        return latest[0].channel, latest[0].table, latest[0].round
    raise Refusal(
        msg(
            "You have no finished round to check. Play one, or give the `round` and `table` "
            "that a table's title shows."
        )
    )


async def _recent(
    tx: Transaction, request: Request, now: int
) -> tuple[list[Result], Result | None]:
    """Return the asker's latest rounds, newest first, and the last hand of their latest stack."""
    wallets, hands = Wallets(tx, now), []
    if not (me := await wallets.find(request.guild, request.user)):
        return [], None
    rounds = await results.results(tx, me.id, range(me.played, 0, -1)[:_ROUNDS_BACK])
    if stacks := await player_rows.stacks_of(tx, me.id):
        stack = await wallets.peek(stacks[-1])
        hands = await results.results(tx, stack.id, [stack.played])
    return rounds[::-1], hands[0] if hands else None
