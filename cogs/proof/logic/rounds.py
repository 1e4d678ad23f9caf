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
from bot.store import Address, Transaction, Wallets, event_log, latest, player_rows, results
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
    now = casino.clock.now()
    own, hand = await casino.database.read(lambda tx: _own(tx, request, table, number, now))
    if hand and not table and (number or 0) <= hand.round:
        return hand.channel, hand.table, number or hand.round
    if own and (own[0] == request.channel or not table):
        return own
    if number:
        return request.channel, table or await _last_table(casino, request), number
    raise Refusal(
        msg(
            "You have no finished round to check. Play a round, or enter a `round` from a table's "
            "footer and the `table` from its title."
        )
    )


async def _own(
    tx: Transaction, request: Request, table: int | None, number: int | None, now: int
) -> tuple[tuple[int, int, int] | None, Result | None]:
    """Return the asker's latest round that fits, those of this channel first, and the last hand
    of a free stack, if that is what they played last."""
    wallets = Wallets(tx, now)
    if not (me := await wallets.find(request.guild, request.user)):
        return None, None
    row = await tx.one(
        "SELECT channel, table_no, round FROM results"
        " WHERE player = ? AND table_no = COALESCE(?, table_no) AND round = COALESCE(?, round)"
        " AND n > ? ORDER BY channel = ? DESC, n DESC LIMIT 1",
        *(me.id, table, number, 0 if number else me.played - _ROUNDS_BACK, request.channel),
    )
    own = (row[0], row[1], row[2]) if row else None
    if not (stacks := await player_rows.stacks_of(tx, me.id)):
        return own, None
    stack = await wallets.peek(stacks[-1])
    hands = await results.results(tx, stack.id, [stack.played])
    rounds = await results.results(tx, me.id, [me.played])
    return own, hands[0] if hands and not (rounds and rounds[0].at > hands[0].at) else None


async def _last_table(casino: Casino, request: Request) -> int:
    me = await casino.bank.look_up(request.guild, request.user)
    if not me:
        return 1
    return await casino.database.read(lambda tx: latest.table_in(tx, me, request.channel)) or 1
