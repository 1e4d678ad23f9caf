"""Showing a table's next seal, and taking a player's seed for that round."""

from dataclasses import replace
from typing import NamedTuple

from bot.casino.bank import Bank
from bot.casino.parsing.stakes import read_seed
from bot.casino.request import Request
from bot.casino.servers import Servers
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.engine.bets import WaitingSeed
from bot.engine.commands import ChangeBet
from bot.engine.fairness import Seal
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules
from bot.engine.seals import coming_seal
from bot.store import seeds
from bot.store.database import Database
from bot.store.event_log import Damaged
from bot.words import msg

_GONE = msg(
    "That round has been dealt or resealed, so no seed was set. "
    "`/blackjack verify` shows the next seal."
)


class Coming(NamedTuple):
    """A table's next round. It has no `seal` while the one before is in play."""

    round: int
    seal: str = ""
    can_be_pinned: bool = False
    resealed: bool = False
    has_my_seed: bool = False

    @property
    def mark(self) -> int:
        """Return the start of the seal as a number that fits in a button's id."""
        return int(self.seal[:15] or "0", 16)


class Seeds:
    def __init__(
        self, database: Database, tables: TableRunner, servers: Servers, bank: Bank
    ) -> None:
        self._database = database
        self._tables = tables
        self._servers = servers
        self._bank = bank

    async def coming(self, request: Request, number: int) -> Coming | None:
        """Return the next round at one of this channel's tables. None: it can't have one."""
        try:
            return _coming(*await self.find_table(request, number))
        except (Refusal, Damaged):
            return None

    async def check(self, request: Request, number: int, mark: int) -> tuple[LiveTable, Rules, int]:
        """Refuse a seed that would be in vain. Return the table, its rules and the player."""
        live, rules, player = await self.find_table(request, number)
        if not player:
            raise Refusal(
                msg("Play a round here first, or give a `seed` with your first `/blackjack play`.")
            )
        _check_unchanged(_coming(live, rules, player), mark)
        return live, rules, player

    async def set(self, request: Request, number: int, mark: int, typed: str) -> Coming:
        """Keep a seed for the seal that `mark` names, or add it to a bet that already waits."""
        if not (seed := read_seed(typed)):
            raise Refusal(msg("A seed can't be blank. Press **Set seed** and type any words."))
        live, rules, player = await self.check(request, number, mark)
        async with live.lock:
            coming = _check_unchanged(_coming(live, rules, player), mark)
            waiting = WaitingSeed(coming.seal, seed)
            await self._database.write(
                lambda tx: seeds.save(tx, *live.address[1:], player, waiting)
            )
            live.seeds = {p: old for p, old in live.seeds.items() if old.seal == coming.seal}
            live.seeds[player], bet = waiting, live.state.bet_of(player)
        if bet:
            change = ChangeBet(replace(bet, seed=seed, unannounced=False), rules)
            if not await self._tables.apply_if(
                live,
                lambda table: table.next_seal.round == coming.round and table.bet_of(player) == bet,
                change,
            ):
                raise Refusal(_GONE)
            self._tables.redraw(live)
        return coming

    async def find_table(self, request: Request, number: int) -> tuple[LiveTable, Rules, int]:
        """Return a table, its rules and the asker's number, which is 0 for a stranger."""
        rules = await self._servers.rules_for_betting(request)
        live = await self._tables.get(request.guild, request.channel, number)
        account = await self._bank.look_up(request.guild, request.user)
        return live, rules, account.id if account else 0


def has_seed(live: LiveTable, player: int, seal: Seal | None) -> bool:
    """Say whether a player has set a seed for this seal."""
    waiting = live.seeds.get(player)
    return bool(waiting and seal and waiting.seal == seal.commitment)


def _coming(live: LiveTable, rules: Rules, player: int) -> Coming:
    seal, bet = coming_seal(live.state, rules), live.state.bet_of(player)
    if not seal:
        return Coming(live.state.next_seal.round)
    is_seeded = bool(bet.seed and not bet.unannounced) if bet else has_seed(live, player, seal)
    return Coming(seal.round, seal.commitment, seal.scheme > 1, seal.resealed, is_seeded)


def _check_unchanged(coming: Coming, mark: int) -> Coming:
    if not coming.can_be_pinned or coming.mark != mark:
        raise Refusal(_GONE)
    return coming
