"""Finding and checking a finished round. A request reaches only the rounds of its own server."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.place_names import table_name
from bot.casino.request import Request
from bot.engine import Refusal, Round
from bot.engine.proof import Proof, proof, verify_rounds
from bot.engine.shoe import Shoe
from bot.engine.transcript import Line, replay_round
from bot.engine.verify import Mismatch
from bot.store import (
    Account,
    Address,
    Transaction,
    Wallets,
    event_log,
    latest,
    player_rows,
    results,
)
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
    earlier: Sequence[list[Line]] = ()  # the rounds since its shoe was fresh, if they were read

    @property
    def with_earlier(self) -> list[list[Line]]:
        return [*self.earlier, self.lines]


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
        bets = _as_dealt(lines).bets
        wallets = Wallets(tx, now)
        players = [await wallets.peek(bet.player) for bet in bets]
        people = {p.id: await wallets.peek(p.owner) if p.owner else p for p in players}
        me = next((n for n, person in people.items() if person.user_id == request.user), None)
        return PastRound(address, number, lines, {n: p.name for n, p in people.items()}, me)

    return await casino.database.read(work)


async def read_shoe(casino: Casino, past: PastRound) -> PastRound:
    """Add the rounds that were dealt from the same shoe before this one."""

    async def work(tx: Transaction) -> PastRound:
        earlier, round_ = [], _as_dealt(past.lines)
        while round_.opening_shoe != Shoe.fresh(round_.rules.decks) and (
            lines := await event_log.read_round(tx, *past.address, round_.number - 1)
        ):
            earlier.append(lines)
            round_ = _as_dealt(lines)
        return past._replace(earlier=earlier[::-1])

    return await casino.database.read(work)


def check(past: PastRound) -> Proof | Mismatch:
    """Judge a round for its asker, from just the rounds that its file will hold."""
    try:
        *earlier, checked = verify_rounds(*past.address[1:], past.with_earlier)
    except Mismatch as mismatch:
        return mismatch
    own = {bet.seed for bet in checked.round.bets if bet.player == past.me}
    used = {bet.seed for before in earlier for bet in before.round.bets}
    return proof(checked, own, used)


def _as_dealt(lines: list[Line]) -> Round:
    return next(replay_round(lines))[2]


async def find_round(
    casino: Casino, request: Request, table: int | None, number: int | None
) -> tuple[int, int, int]:
    """Return a round's channel, table and number, taking what is missing from recent play.

    A number alone means the asker's own round, as History lists it. But if their latest hand was
    played with a free stack, as in a tournament, that game is meant for as long as it has one.
    """

    async def work(tx: Transaction) -> tuple[int, int, int]:
        wallets, last_table = Wallets(tx, casino.clock.now()), None
        if me := await wallets.find(request.guild, request.user):
            hand = await _latest_if_free(tx, wallets, me)
            if hand and not table and (number or 0) <= hand.round:
                return hand.channel, hand.table, number or hand.round
            own = await tx.one(
                "SELECT channel, table_no, round FROM results WHERE player = ? AND n > ?"
                " AND table_no = COALESCE(?, table_no) AND round = COALESCE(?, round)"
                " ORDER BY channel = ? DESC, n DESC LIMIT 1",
                *(me.id, 0 if number else me.played - _ROUNDS_BACK, table, number, request.channel),
            )
            if own and (own[0] == request.channel or not table):
                return own[0], own[1], own[2]
            last_table = await latest.table_in(tx, me, request.channel)
        if number:
            return request.channel, table or last_table or 1, number
        raise Refusal(
            msg(
                "You have no finished round to check. Play a round, or enter a `round` from a "
                "table's footer and the `table` from its title."
            )
        )

    return await casino.database.read(work)


async def _latest_if_free(tx: Transaction, wallets: Wallets, me: Account) -> Result | None:
    """Return a player's latest hand, if they played it with a free stack."""
    if not (stacks := await player_rows.stacks_of(tx, me.id)):
        return None
    stack = await wallets.peek(stacks[-1])
    hands = await results.results(tx, stack.id, [stack.played])
    rounds = await results.results(tx, me.id, [me.played])
    return hands[0] if hands and not (rounds and rounds[0].at > hands[0].at) else None
