"""A second set of books, kept from the rows of each commit and checked against the first."""

import json
from collections import Counter
from hashlib import sha256
from typing import NamedTuple

from bot.store.database import marks
from bot.store.places import PERSONAL
from bot.store.short_events import lengthen
from tests.simulation.failure import require
from tests.simulation.table import Table

DAY_MS = 86_400_000
# The presses that may lie behind a ledger entry away from the tables.
_ASKED_BY = {"daily": "daily", "rescue": "daily", "gave": "give", "grant": "grant", "take": "take"}
_MAY_MOVE_NOTHING = {"ban", "unban", "break", "erase", "rules", "settings", "close", "reset"}
_MAY_MOVE_NOTHING |= {"stock"}


class Changes(NamedTuple):
    tables: list
    steps: dict
    entries: list
    players: list
    interactions: list


class Books:
    def __init__(self, now, counts, shop):
        self.now, self.counts, self._shop = now, counts, shop
        self.digest = sha256()
        self.started = 0  # when the running process did
        self.in_flight = []
        self.tables = {}
        self.who = {}  # by player's number: server and user, even after an erasure
        self.players = {}  # by server and user: the number that they have now
        self.balances, self.staked = Counter(), Counter()
        self.seasons = Counter()
        self._last_entry = 0
        self.bans, self._breaks, self._barred_at = {}, {}, {}
        self._once = set()

    async def look(self, tx):
        """Read what a transaction is about to commit."""
        tables = await tx.run("SELECT channel, table_no, guild, version, deadline FROM tables")
        steps = {}
        for channel, number, _, version, _ in sorted(tables):
            known = self.tables[channel, number].version if (channel, number) in self.tables else 0
            if version != known:
                steps[channel, number] = await tx.run(
                    "SELECT seq, events FROM log WHERE channel = ? AND table_no = ? AND seq > ?"
                    " ORDER BY seq",
                    *(channel, number, known),
                )
        entries = await tx.run(
            "SELECT id, player, reason, wallet, escrow, house, mint, balance, channel, table_no,"
            " other, at FROM ledger WHERE id > ? ORDER BY id",
            self._last_entry,
        )
        players = await tx.run(
            "SELECT id, guild, user_id, balance, staked FROM players"
            " WHERE user_id IS NOT NULL OR balance <> 0 OR staked <> 0"
        )
        ids = {press.request.interaction for press in self.in_flight if not press.saved} or {0}
        found = await tx.run(f"SELECT id FROM interactions WHERE id IN ({marks(ids)})", *ids)
        return Changes(tables, steps, entries, players, sorted(row[0] for row in found))

    def follow(self, changes):
        """Check one commit."""
        self.players = {(guild, user): number for number, guild, user, *_ in changes.players}
        self.who |= {number: who for who, number in self.players.items() if who[1]}
        flying = {press.request.interaction: press for press in self.in_flight}
        self._unclaimed = [flying[interaction] for interaction in changes.interactions]
        for press in self._unclaimed:
            self._note_saved(press)
        due = self._follow_tables(changes)
        booked = [(*e[8:10], *e[1:5]) for e in changes.entries if e[8] is not None]
        require(Counter(due) == Counter(booked), "the ledger follows the log", due, booked)
        for entry in changes.entries:
            self._follow_entry(*entry)
        for press in self._unclaimed:
            require(press.kind in _MAY_MOVE_NOTHING, "an accepted press is in the log", press)
        self._check_wallets(changes.players)
        # PostgreSQL may hand over one commit's players in any order.
        entries = sorted(entry[1:8] for entry in changes.entries)
        self.digest.update(repr((self.now(), changes.steps, entries)).encode())

    def owe_time(self, keys):
        for key in keys:
            if key in self.tables:
                self.tables[key].owed_since = self.now()

    def claim(self, kinds, table=None, player=None, needed=True):
        """Return the press, saved by this commit, that asked for something. Each asks once."""
        # `play` names no table, so it must not be spent where a press that does would fit.
        for press in sorted(self._unclaimed, key=lambda press: not press.table):
            if (
                press.kind in kinds
                and (not player or self.who[player] in (press.who, press.whom))
                and (not table or press.request.channel == table.key[0])
                and (not table or press.table in (0, table.key[1]))
            ):
                self._unclaimed.remove(press)
                return press
        require(not needed, "each press counts once", kinds, player, table and table.key)
        return None

    def bar(self, player, at):
        """Return the ban or break that keeps a player out, an acknowledged one if there is one."""
        who = self.who[player]
        bars = self.bans.get(who, []) + [p for p in self._breaks.get(who, []) if p.until > at]
        return max(bars, key=lambda press: press.acknowledged, default=None)

    def cause_of_refund(self, player, bet_at):
        who = self.who[player]
        if self._barred_at.get(who, 0) >= bet_at:
            return "bar"
        for press in self.in_flight:
            if press.kind in ("close", "reset") and press.request.guild == who[0]:
                return press.kind
            if press.kind in ("ban", "break") and press.whom == who:
                return "bar"
        return None

    def _note_saved(self, press):
        press.saved = True
        guild = press.request.guild
        if press.kind in ("ban", "break"):
            bars = self.bans if press.kind == "ban" else self._breaks
            bars[press.whom] = [
                *(p for p in bars.get(press.whom, []) if not 0 < p.until < self.now()),
                press,
            ]
            self._barred_at[press.whom] = self.now()
        elif press.kind == "unban":
            self.bans.pop(press.whom, None)
        elif press.kind == "reset":
            held = [t.key for t in self.tables.values() if t.guild == guild and t.stakes]
            require(not held, "no stake outlives a reset", held)
            require(press.round == self.seasons[guild], "a confirmation resets once", press)
            self.seasons[guild] += 1

    def _follow_tables(self, changes):
        due = []
        self.counts["shared commit"] += len(changes.steps) > 1
        for channel, number, guild, version, deadline in sorted(changes.tables):
            if (key := (channel, number)) not in self.tables:
                self.tables[key] = Table(self, guild, channel, number)
            table = self.tables[key]
            for seq, events in changes.steps.get(key, ()):
                due += table.follow(seq, list(map(lengthen, json.loads(events))))
                require(bool(deadline) == bool(table.stakes), "stakes have a deadline", key)
            require(table.version == version, "what was saved stays saved", key, version)
            table.deadline = deadline
        return due

    def _follow_entry(self, number, player, reason, wallet, escrow, house, mint, balance, *rest):
        channel, _, other, at = rest
        self._last_entry = number
        self.counts[f"ledger {reason}"] += 1
        self.balances[player] += wallet
        self.staked[player] += escrow if channel else 0
        require(wallet + escrow + house + mint == 0, "the books sum to zero", number)
        require(0 <= balance == self.balances[player], "a wallet is the sum of its entries", number)
        who = self.who.get(player)
        if reason in _ASKED_BY:
            self.claim((_ASKED_BY[reason],), player=player).amount = abs(wallet)
        if channel:
            self.counts["personal stake"] += who[0] == PERSONAL and reason == "bet"
        elif reason == "shop":
            self._shop.paid(player, -wallet)
        elif reason == "shop_back":
            self._shop.refunded(player, wallet)
        elif reason == "gave":
            self._gift = player, other, -wallet
            require(who[0] == self.who[other][0], "nothing crosses servers", number)
        elif reason == "gift":
            require(self._gift == (other, player, wallet), "a gift arrives whole", number)
        elif reason in ("start", "daily") and who:
            once = (who, self.seasons[who[0]], at // DAY_MS) if reason == "daily" else who
            require(once not in self._once, f"{reason} chips are paid once", who)
            self._once.add(once)

    def _check_wallets(self, players):
        at_tables = Counter()
        for table in self.tables.values():
            if table.deadline:
                at_tables.update(table.stakes)
        require(at_tables == self.staked, "escrow is what is at stake", at_tables - self.staked)
        balances = Counter({row[0]: row[3] for row in players})
        staked = Counter({row[0]: row[4] for row in players})
        require((balances, staked) == (self.balances, self.staked), "wallets match the ledger")
        require(all(row[2] for row in players), "an erased player holds nothing")
        # Or else every erased player would slow every later check.
        self.balances, self.staked = +self.balances, +self.staked
