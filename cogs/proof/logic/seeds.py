"""Showing a table's next seal, and taking a player's seed for that round."""

from dataclasses import replace
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.parsing.stakes import read_seed
from bot.casino.request import Request
from bot.casino.tables.live_table import LiveTable
from bot.engine import Refusal, Rules
from bot.engine.bets import WaitingSeed
from bot.engine.commands import ChangeBet
from bot.engine.seals import coming_seal
from bot.store import Address, Fault, Kind, seeds
from bot.words import msg

_GONE = msg(
    "That round was already dealt or got a new seal, so no seed was set. `/blackjack verify` "
    "shows the next seal."
)


class Coming(NamedTuple):
    """A table's next round. It has no `seal` while the one before is in play."""

    address: Address
    round: int
    seal: str = ""
    resealed: bool = False  # by a change of rules
    after_restart: bool = False
    has_my_seed: bool = False

    @property
    def mark(self) -> int:
        """Return the start of the seal as a number that fits in a button's id."""
        return int(self.seal[:15] or "0", 16)


async def next_round(casino: Casino, request: Request, address: Address) -> Coming | None:
    """Return the next round at a table. None: the asker cannot play one there from here."""
    try:
        game = casino.games[address.place.kind]
        live, rules, player = await game.next_round(request, address.number)
        if live.address != address:
            return None
        await casino.tables.reseal_if_old(live)
    except (Refusal, Fault):
        return None
    return _coming(live, rules, player)


async def check_seed(
    casino: Casino, request: Request, number: int, mark: int
) -> tuple[LiveTable, Rules, int]:
    """Refuse a seed that would be in vain. Return the table, its rules and the player."""
    live, rules, player = await casino.games[Kind.of(number)].next_round(request, number)
    if not player:
        raise Refusal(
            msg("Play a round here first, or give a `seed` with your first `/blackjack play`.")
        )
    await casino.tables.reseal_if_old(live)
    _check_unchanged(_coming(live, rules, player), mark)
    return live, rules, player


async def set_seed(casino: Casino, request: Request, number: int, mark: int, typed: str) -> Coming:
    """Keep a seed for the seal that `mark` names, or add it to a bet that already waits."""
    if not (seed := read_seed(typed)):
        raise Refusal(msg("A seed can't be blank. Press **Set seed** and type any words."))
    live, rules, player = await check_seed(casino, request, number, mark)
    async with live.lock:
        coming = _check_unchanged(_coming(live, rules, player), mark)
        waiting = seeds.Waiting(*live.address[1:], player, coming.round, coming.seal, seed)
        if await casino.database.read_latest(seeds.is_used, seed, coming.seal):
            raise Refusal(
                msg(
                    "That seed has been used before, so it would prove nothing. "
                    "Press **Set seed** and type new words."
                )
            )
        await casino.database.write(seeds.save, waiting)
        casino.dropped_seeds.watch(request.guild, request.user)
        live.seeds[player], bet = WaitingSeed(coming.seal, seed), live.state.bet_of(player)
    if bet:
        change = ChangeBet(replace(bet, seed=seed, unannounced=False), rules)
        if not await casino.tables.apply(
            live,
            change,
            only_if=lambda table: (
                table.next_seal.round == coming.round and table.bet_of(player) == bet
            ),
        ):
            raise Refusal(_GONE)
        casino.tables.redraw(live)
    return coming


def _coming(live: LiveTable, rules: Rules, player: int) -> Coming:
    seal, bet = coming_seal(live.state, rules), live.state.bet_of(player)
    if not seal:
        return Coming(live.address, live.state.next_seal.round)
    is_seeded = bool(bet.seed and not bet.unannounced) if bet else live.has_seed(player, seal)
    why_renewed = seal.resealed, seal.after_restart
    return Coming(live.address, seal.round, seal.commitment, *why_renewed, is_seeded)


def _check_unchanged(coming: Coming, mark: int) -> Coming:
    if not coming.seal or coming.mark != mark:
        raise Refusal(_GONE)
    return coming
