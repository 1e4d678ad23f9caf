"""A table while it is in memory."""

import asyncio
from collections.abc import Mapping

from bot.casino.clock import Timer
from bot.engine.bets import WaitingSeed
from bot.engine.chips import CHIP
from bot.engine.fairness import Seal
from bot.engine.round import Round
from bot.engine.rules import Rules
from bot.engine.table import Table
from bot.store.places import Address
from bot.store.servers import Settings
from bot.store.tables import Player

# No player has this number, so the engine treats it like anyone else who has no seat.
NOBODY = 0


class LiveTable:
    """`state` is always something that was committed. It changes only under `lock`."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.place = address.place
        self.lock = asyncio.Lock()
        self.state = Table(address.channel, address.number)
        self.players: dict[int, Player] = {}
        self.seeds: dict[int, WaitingSeed] = {}  # by player
        self.settings = Settings()
        self.offered: Rules | None = None  # the channel's rules, which the next first bet takes
        self.shown_rules: Rules | None = None  # `offered`, as the table's message has it
        self.rules_before: tuple[int, Rules] | None = None  # a round, and what its rules replaced
        self.was_drawn = False  # since it came into memory, so its message is a recent one
        self.loaded = False  # False again whenever the database may know better
        self.owed_time = False  # its players could not act, so its clocks must start again
        self.rescued_round = 0  # the last round that got new clocks because its message was gone
        self.timer: Timer | None = None
        self.failed_shows = 0  # in a row
        self.next_show: Timer | None = None  # the next try, after a failed one
        self.message: int | None = None
        self.may_have_strays = False  # messages whose ids a kill or a lost reply kept from us
        self.ping: int | None = None
        self.shown_version = 0  # the newest state that has been on screen
        self.unseen: Round | None = None  # the round before, if its result never was on screen

    @property
    def next_rules(self) -> Rules:
        return self.state.next_rules(self.offered or self.state.rules)

    def player_of(self, user: int) -> int:
        """Return a Discord user's number as a player, or NOBODY if they are not at this table."""
        for number, player in self.players.items():
            if player.user == user:
                return number
        return NOBODY

    def advance(self, after: Table, players: Mapping[int, Player]) -> None:
        """Take on a committed state, and the players whose chips it moved."""
        before, self.state = self.state, after
        if after.seal is not before.seal:
            is_unseen = self.shown_version < before.ended_version
            self.unseen = after.overtaken or (before.round if is_unseen else None)
        for number, player in players.items():
            known = self.players.get(number)
            self.players[number] = player._replace(paid=player.paid or (known and known.paid))
        if len(self.players) > len(after.seats):
            recalled = self.unseen.boxes if self.unseen else ()
            named = after.players | {box.player for box in recalled}
            self.players = {n: player for n, player in self.players.items() if n in named}

    def cannot_bet(self, player: int) -> bool:
        known = self.players.get(player)
        return not known or known.is_barred or known.balance < self.state.rules.min_bet * CHIP

    def has_seed(self, player: int, seal: Seal | None) -> bool:
        """Say whether a player has set a seed for this seal."""
        waiting = self.seeds.get(player)
        return bool(waiting and seal and waiting.seal == seal.commitment)

    def has_seated(self, user: int, now: int) -> bool:
        return self.state.seat(self.player_of(user), now) is not None


class ChannelTables:
    """A channel's tables, called a room for short. `lock` is held while a table is being chosen."""

    def __init__(self, guild: int, channel: int) -> None:
        self.guild = guild
        self.channel = channel
        self.lock = asyncio.Lock()
        self.tables: dict[int, LiveTable] = {}
        self.listed = False  # whether `tables` has every one that the database has
        self.used = 0  # when last, by `Clock.elapsed`

    def table(self, number: int) -> LiveTable:
        if number not in self.tables:
            self.tables[number] = LiveTable(Address(self.guild, self.channel, number))
        return self.tables[number]
