"""What is on screen of one table, and the two ways that its message can be reached."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord

from bot.casino.place_names import table_name
from bot.casino.tables.live_table import LiveTable
from bot.engine import Round, Table
from bot.engine.table import Turn
from bot.store import Kind
from bot.ui.delivery.reply import Reply
from bot.ui.delivery.suspense import before_the_dealer
from bot.words import Language, Message, Text, msg

# The rest of an answer, which other presses on the table need not wait for.
Rest = Callable[[], Awaitable[None]] | None
Drawing = tuple[Table, dict[str, Any]]  # a state, and the parts of a message that show it


class Look(NamedTuple):
    """How a kind of table is shown. The feature that runs it adds one to `Presenter.looks`."""

    # Returns the parts of a message that show a table's newest state.
    paint: Callable[[LiveTable, "Screen", Language], dict[str, Any]]
    # Actions of which its message always has one, so that a search of the channel can find it.
    marks: Collection[str] = ()
    # Says whether the round that has just ended is shown in two steps.
    is_tense: Callable[[LiveTable], bool] | None = None


@dataclass(slots=True, eq=False)
class Screen:
    """Only the holder of `lock` may draw, so no picture overtakes another."""

    look: Look
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    begun: int = 0  # how many drawings have begun
    shown: int = 0  # which of them last arrived
    version: int = 0  # of the state in that drawing
    round: int = 0  # the number of its round
    is_result: bool = True  # rather than a hand in play, a countdown or an invitation
    loaded_version: int = 0  # an earlier run is taken to have shown this much
    unseen: Round | None = None  # the round before, if the next deal came before its result
    ping: int | None = None  # the message that calls players to their turn
    pinged: Set[Turn] = frozenset()  # the turns that are still running, and have had their ping
    in_ping: Set[Turn] = frozenset()  # those of them that the last ping names
    suspense: Table | None = None  # while a result is held back: the state before it
    _hint: tuple[int, Text] | None = None  # with the version of the decision that it is for
    _stake: tuple[int, int] | None = None  # with the round that it follows

    def draw(self, live: LiveTable, say: Language) -> Drawing:
        self.begun += 1
        if self.suspense:
            live = before_the_dealer(live, self.suspense)
        return live.state, self.look.paint(live, self, say)

    def arrived(self, state: Table) -> None:
        self.shown, self.version, self.round = self.begun, state.version, state.seal.round
        self.is_result = not (state.live or state.bets or state.gathering)

    def may_stay(self, newer: Table) -> bool:
        """Say whether this picture may stay in a message that the table leaves."""
        is_past = not self.round or self.round < newer.seal.round
        return self.is_result and is_past and Kind.of(newer.number) is Kind.ORDINARY

    def set_hint(self, state: Table, hint: Text) -> None:
        """Show a hint on a lone player's table, until their decision changes."""
        self._hint = state.turns[0].version, hint

    def hint(self, state: Table) -> Text | None:
        decision = state.turns[0].version if state.turns else None
        return self._hint[1] if self._hint and self._hint[0] == decision else None

    def set_stake(self, state: Table, stake: int) -> None:
        """Put another stake on a lone player's next bet, until the next deal."""
        self._stake = state.seal.round, stake

    def stake(self, state: Table) -> int | None:
        return self._stake[1] if self._stake and self._stake[0] == state.seal.round else None


class Transport(ABC):
    """Gets one table's pictures to Discord, and calls `screen.arrived` for each that gets there.

    The presenter holds the screen's lock while it answers or shows. Those raise `TROUBLE`.
    """

    screen: Screen
    message: int | None = None  # of use only where the bot can read the channel

    async def look_below(self, reply: Reply) -> None:  # noqa: B027
        """Ask Discord, now and then, whether chat has buried the table."""

    @abstractmethod
    async def answer(self, reply: Reply, live: LiveTable, begun: int) -> Rest:
        """Answer a press. Any drawing that began after number `begun` has the press's result."""

    @abstractmethod
    async def answer_anew(self, reply: Reply, live: LiveTable, begun: int) -> Rest:
        """Answer with the table as a new message, at the bottom of the channel."""

    @abstractmethod
    async def show(self, live: LiveTable, begun: int) -> bool:
        """Show a table that no press is waiting for. False: only a press can show it."""

    @abstractmethod
    def link(self) -> str | None: ...

    @abstractmethod
    def language(self, live: LiveTable) -> Language: ...

    @abstractmethod
    async def ping(self, key: str, content: str, mentions: discord.AllowedMentions) -> int | None:
        """Post a ping, and return its id if that worked. `key` is the same for the same ping."""

    @abstractmethod
    async def set_ping(self, ping: int | None) -> None:
        """Make this the table's ping, and delete the one before."""


def moved_down(live: LiveTable, link: str | None) -> Message:
    table = table_name(live.address)
    if not link:
        return msg("{table} has moved down.", table=table)
    return msg("{table} has moved down. [Go to it]({link})", table=table, link=link)
