"""Saving a table's step together with the chips that it moves. Waiting steps share a commit."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from bot.engine import CHIP, Refusal, Table, chips
from bot.engine.events import Event, Moved
from bot.engine.hands import price
from bot.engine.money import MAX_BALANCE
from bot.engine.round import legal_moves
from bot.store import event_log, interactions, seeds
from bot.store.account import Account
from bot.store.database import Database, Insert, Row, Transaction, Unavailable, marks
from bot.store.latest import Paid
from bot.store.ledger.free_chips import free_chips_if_broke
from bot.store.ledger.movements import Movement, Reason, movements_of
from bot.store.ledger.wallets import Wallets
from bot.store.tables import Player
from bot.words import msg

log = logging.getLogger(__name__)

_MOST_AT_ONCE = 200
_RESULTS = "results (player, n, at, channel, table_no, round, bet, net, spare, profit)"


class Broke(Refusal):
    """A wallet lacks the chips for a stake. At an ordinary table, `Bank.advise` adds what to do."""

    def __init__(self, needed: int, balance: int) -> None:
        self.balance = balance
        self.can_claim = 0  # free chips
        self.shortfall = msg(
            "You need {needed} and you have {balance}.",
            needed=chips(needed),
            balance=chips(balance),
        )
        super().__init__(self.shortfall)


# Runs in a step's transaction, before its chips move. It may refuse the step, but only before it
# has written anything, since other steps share the transaction.
Check = Callable[[Transaction, Wallets], Awaitable[object]]


@dataclass
class Step:
    """One decision at one table, ready to be saved."""

    guild: int
    before: Table
    after: Table
    events: Sequence[Event]
    interaction: int | None = None
    shard: int = 0  # any shard of the process that takes the step
    check: Check | None = None

    def __post_init__(self) -> None:
        self.movements = movements_of(self.before, self.events)
        self.passed_over = _passed_over(self.before, self.events)


Saved = dict[int, Player] | Refusal | Unavailable


class Committer:
    """Collects the steps that arrive during a commit, and saves them together in the next."""

    def __init__(self, database: Database, now: Callable[[], int]) -> None:
        self._database = database
        self._now = now
        self._waiting: list[tuple[Step, asyncio.Future[dict[int, Player]]]] = []
        self._task: asyncio.Task[None] | None = None

    def steps_waiting(self) -> int:
        return len(self._waiting)

    def save(self, step: Step) -> asyncio.Future[dict[int, Player]]:
        """Resolve, once the step is durable, to the players whose chips it moved."""
        future: asyncio.Future[dict[int, Player]] = asyncio.get_running_loop().create_future()
        self._waiting.append((step, future))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        while batch := self._waiting[:_MOST_AT_ONCE]:
            del self._waiting[:_MOST_AT_ONCE]
            outcomes = await self._commit([step for step, _ in batch])
            for (_, future), outcome in zip(batch, outcomes, strict=True):
                if future.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)

    async def _commit(self, steps: list[Step]) -> Sequence[Saved | Exception]:
        now = self._now()
        try:
            return await self._database.write(save_steps, steps, now)
        except Exception as error:
            if isinstance(error, Unavailable) or len(steps) == 1:
                return [error] * len(steps)
        # Something is wrong with one of them. It must not take the others down.
        return [(await self._commit([step]))[0] for step in steps]


async def save_steps(tx: Transaction, steps: Sequence[Step], now: int) -> list[Saved]:
    """Save each step that its players can pay for. One that is refused drops out alone."""
    seen, versions = await _saved_already(tx, steps)
    wallets = Wallets(tx, now)
    payers = {movement.player for step in steps for movement in step.movements}
    movers = {step.passed_over[0].player for step in steps if step.passed_over}
    await wallets.load(payers | movers)
    outcomes: list[Saved] = []
    accepted: list[Step] = []
    log_rows: list[Row] = []
    results: list[Row] = []
    for step in steps:
        key = step.after.channel, step.after.number
        try:
            if step.interaction in seen:
                raise interactions.Redelivered
            if versions.get(key, 0) != step.before.version:
                # The host released it, or another process ran it while this one was cut off.
                cause = f"channel {key[0]}, table {key[1]} was changed by another process"
                log.warning("A step was not saved, and its table will be reloaded: %s", cause)
                raise Unavailable(msg("The table had moved on, so nothing happened."), cause)
            if step.check:
                await step.check(tx, wallets)
            _check_stake(step, wallets, now)
        except (Refusal, Unavailable) as reason:
            outcomes.append(reason)
            continue
        if step.interaction:
            seen.add(step.interaction)
        versions[key] = step.after.version
        accepted.append(step)
        if step.events:
            log_rows.append(event_log.step_row(step.after, _with_funds_noted(step, wallets)))
        paid = _move_chips(step, wallets, results, now)
        players, least = {}, step.after.rules.min_bet * CHIP
        for movement in step.movements:
            account = wallets.accounts[movement.player]
            free = await free_chips_if_broke(tx, account, least, now)
            players[account.id] = Player.of(account, now, paid.get(account.id), free)
        outcomes.append(players)
    if accepted:
        await wallets.save()
        await tx.insert_all(
            Insert(event_log.LOG, log_rows),
            Insert(_RESULTS, results),
            interactions.remembered([s.interaction for s in accepted if s.interaction], now),
            *_table_rows(accepted),
        )
    for step in accepted:
        await seeds.follow_step(tx, step.before, step.events)
    return outcomes


async def _saved_already(
    tx: Transaction, steps: Sequence[Step]
) -> tuple[set[int], dict[tuple[int, int], int]]:
    """Return which of the steps' interactions have had their effect, and each table's version."""
    ids = {step.interaction or 0 for step in steps}  # never empty, which SQL would refuse
    # By number too, because a tournament has thousands of tables under one `channel`.
    channels, numbers = {s.after.channel for s in steps}, {s.after.number for s in steps}
    at_tables = (
        "SELECT channel, table_no, version FROM tables"
        f" WHERE channel IN ({marks(channels)}) AND table_no IN ({marks(numbers)}) {tx.FOR_UPDATE}"
    )
    # Both in one statement, because each statement is a round trip to PostgreSQL.
    rows = await tx.run(
        f"SELECT 'table', channel, table_no, version FROM ({at_tables}) t"
        f" UNION ALL SELECT 'interaction', id, 0, 0 FROM interactions WHERE id IN ({marks(ids)})",
        *(*channels, *numbers, *ids),
    )
    seen = {row[1] for row in rows if row[0] == "interaction"}
    return seen, {(row[1], row[2]): row[3] for row in rows if row[0] == "table"}


def _check_stake(step: Step, wallets: Wallets, now: int) -> None:
    """Check a step's stake. It has at most one, after the refund of any bet that it replaces."""
    stake = next((movement for movement in step.movements if movement.wallet < 0), None)
    if not stake:
        return
    account = wallets.accounts[stake.player]
    if stake.reason is Reason.BET and not account.owner:
        account.check_welcome(now)
        if (excess := account.balance + account.staked - MAX_BALANCE) > 0:
            raise Refusal(
                msg(
                    "You have more than {most}, which is too much to bet with. You keep your "
                    "winnings. To bet again, give away at least {excess} with `/blackjack give`, "
                    "or ask a manager to take that much.",
                    most=chips(MAX_BALANCE),
                    excess=chips(-(-excess // CHIP) * CHIP),
                )
            )
    funds = account.balance + sum([m.wallet for m in step.movements[: step.movements.index(stake)]])
    if funds < -stake.wallet:
        raise Broke(-stake.wallet, funds)


def _passed_over(before: Table, events: Sequence[Event]) -> tuple[Moved, int] | None:
    """Return a free move that a player chose over a dearer one, and the price of that one."""
    move = next((event for event in events if isinstance(event, Moved)), None)
    if not (move and before.live) or move.forced or move.stake:
        return None
    box = before.live.box(move.player)
    assert box
    dearest = max(price(legal, box.bet.main) for legal in legal_moves(before.live, box))
    return (move, dearest) if dearest else None


def _with_funds_noted(step: Step, wallets: Wallets) -> Sequence[Event]:
    """Add to a free move whether its player could have paid for a double, split or insurance.

    A wallet can change mid-round, so grading could not work that out later.
    """
    if not step.passed_over:
        return step.events
    move, cost = step.passed_over
    noted = replace(move, could_pay=wallets.accounts[move.player].balance >= cost)
    return [noted if event is move else event for event in step.events]


def _move_chips(step: Step, wallets: Wallets, results: list[Row], now: int) -> dict[int, Paid]:
    """Return the record of each player whose round the step pays, and add a row to `results`."""
    paid = {}
    for movement in step.movements:
        wallets.move(step.after.channel, step.after.number, movement)
        if movement.reason is Reason.SETTLE:
            account = wallets.accounts[movement.player]
            best_win = account.best_win
            results.append(_count_result(step.after, movement, account, now))
            record = account.streak, account.wins, account.rounds, account.best_win > best_win
            paid[account.id] = Paid(movement.round, account.balance, *record)
            if account.untold_achievement and movement.wallet + movement.escrow > 0:
                # It waits for a win, since nothing should egg a loser on.
                paid[account.id] = paid[account.id]._replace(achievement=account.untold_achievement)
                account.untold_achievement = 0
    return paid


def _count_result(table: Table, paid: Movement, account: Account, now: int) -> Row:
    round_ = table.round if table.seal.round == paid.round else table.overtaken
    box = round_.box(paid.player) if round_ else None
    assert box
    net = paid.wallet + paid.escrow
    account.count_round(net, box.hands[0].is_natural)
    where = table.channel, table.number, paid.round
    spare = account.balance - paid.wallet
    return account.id, account.played, now, *where, box.bet.main, net, spare, account.profit or 0


def _table_rows(steps: Sequence[Step]) -> list[Insert]:
    tables, rounds = [], []
    for step in steps:
        after, snapshot = step.after, None
        key = after.channel, after.number
        if after.seal is not step.before.seal and after.round:
            rounds.append((*key, after.seal.round, after.seal.version, after.rules_version))
            # If this round was dealt as the last one ended, both are on screen: replay both.
            snapshot = event_log.snapshot(
                step.before if after.overtaken and step.before.round else after
            )
        state = after.version, after.deadline, 1, step.shard
        tables.append((*key, step.guild, *state, *(snapshot or (None, None))))
    return [
        Insert(event_log.ROUNDS, rounds),
        Insert(
            "tables (channel, table_no, guild, version, deadline, unshown, shard,"
            " snapshot, snapshot_crc)",
            tables,
            "ON CONFLICT (channel, table_no) DO UPDATE SET version = excluded.version,"
            " deadline = excluded.deadline, unshown = 1, shard = excluded.shard,"
            " snapshot = COALESCE(excluded.snapshot, tables.snapshot),"
            " snapshot_crc = COALESCE(excluded.snapshot_crc, tables.snapshot_crc)",
        ),
    ]
