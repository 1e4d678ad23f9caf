"""Each feature's share of the work that must cover everything stored, such as the audit."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from bot.coach.grading import RoundGrade
from bot.store.account import Account
from bot.store.database import Transaction, Work
from bot.store.results import Result
from bot.words import Message

Rows = dict[str, list[dict[str, Any]]]  # by a key in the file that `mydata` downloads
GradedRounds = Sequence[tuple[Result, RoundGrade]]
Names = Collection[str]
StatusButton = tuple[Message, str, int]


class Share(NamedTuple):
    """A feature that needs one names it `SHARE` in its `__init__`, which imports no Discord."""

    audit: Work[list[str]] | None = None  # returns the problems that it finds
    # Rows with a column `player` are erased and downloaded anyway. These two take any others.
    erase_player: Callable[[Transaction, int], Awaitable[None]] | None = None
    player_rows: Callable[[Transaction, int], Awaitable[Rows]] | None = None
    kept_at_erasure: tuple[str, ...] = ()  # tables whose rows stay, under the player's number
    # Warns a player of what they would lose besides their chips and record. It may be empty.
    lost_at_erasure: Callable[[Transaction, Account], Awaitable[Message]] | None = None
    # Warns a player of the chips that a break would cost them, if there are any.
    lost_at_break: Callable[[Transaction, Account], Awaitable[Message | None]] | None = None
    erase_server: Callable[[Transaction, int], Awaitable[None]] | None = None
    # Given a player, some of their rounds and the time, in the transaction that stores the grades.
    graded: Callable[[Transaction, Account, GradedRounds, int], Awaitable[None]] | None = None
    # Given the players and the time, by `tell_finished`.
    finished: Callable[[Transaction, Collection[int], int], Awaitable[None]] | None = None
    achievements: Mapping[int, Message] = {}  # what a table says of `Account.untold_achievement`
    # Given a server, the names of the settings that a manager has just changed, and the time.
    settings_changed: Callable[[Transaction, int, Names, int], Awaitable[None]] | None = None
    # Given a server and the time, returns the Discord ids and names of those who lead in it.
    leaders: Callable[[Transaction, int, int], Awaitable[list[tuple[int, str]]]] | None = None
    # Given a server and the time, returns any button for `status`: its label, action and number.
    status_button: Callable[[Transaction, int, int], Awaitable[StatusButton | None]] | None = None
    # Given a server and its season, just before a reset ends that season.
    end_season: Callable[[Transaction, int, int], Awaitable[None]] | None = None
    # Given a server that is being erased, or None in a backup that is being restored, and the
    # time. Ends the unfinished games that hold wallets' chips, and returns each amount refunded.
    call_off: Callable[[Transaction, int | None, int], Awaitable[list[int]]] | None = None
    # Reads the database that a restore replaces, if that is the same casino at a later time.
    # Returns what to do in the restored one.
    carry_over: Work[Work[None]] | None = None
    # Given a channel, returns the ids of the games held there, under which their tables are stored.
    games_in: Callable[[Transaction, int], Awaitable[list[int]]] | None = None


def features() -> list[str]:
    """Return the features' packages. The core knows them only by these names."""
    return [f"cogs.{name}" for name in import_module("cogs").FEATURES]


@cache
def shares() -> list[Share]:
    return [getattr(import_module(name), "SHARE", Share()) for name in features()]


async def tell_finished(tx: Transaction, players: Collection[int], now: int) -> None:
    """Call it on storing the end of a puzzle, a stage of the course, a match or a tournament."""
    for share in shares():
        if share.finished:
            await share.finished(tx, players, now)
