"""A separate model of matches, which follows the ledger commit by commit."""

import hashlib
from collections import Counter, defaultdict
from types import SimpleNamespace

from bot.store import Address
from tests.simulation.failure import require

UNFINISHED = "lobby", "playing"


class MatchBooks:
    def __init__(self, world):
        self._counts = world.counts
        self.digest, self.in_flight, self.tables = hashlib.sha256(), [], {}
        self.states = {}  # by address
        self.staked = Counter()
        self._last_entry = self._first_unfinished = self._season = 0
        self._chips, self._hands, self._antes = Counter(), Counter(), defaultdict(Counter)

    async def look(self, tx):
        ledger = await tx.run(
            "SELECT l.id, player, owner, reason, wallet, escrow, round FROM ledger l"
            " JOIN players p ON p.id = player WHERE l.id > ? ORDER BY l.id",
            self._last_entry,
        )
        matches = await tx.run(
            "SELECT id, guild, channel, state, hands, ante FROM matches WHERE id >= ? ORDER BY id",
            self._first_unfinished,
        )
        seats = await tx.run(
            "SELECT match_id, player, stack, status, place, pick FROM match_seats"
            " WHERE match_id >= ? ORDER BY match_id, seat",
            self._first_unfinished,
        )
        season = await tx.value("SELECT MAX(season) FROM servers") or 0
        return SimpleNamespace(steps=(), ledger=ledger, matches=matches, seats=seats, season=season)

    def owe_time(self, _steps):
        pass

    def follow(self, changes):
        pots, bets = defaultdict(Counter), {}
        for self._last_entry, player, owner, reason, wallet, escrow, number in changes.ledger:
            self._counts[f"ledger {reason}"] += 1
            if reason in ("ante", "ante_back", "pot"):
                require(not owner, "only wallets pay antes", player)
                self._antes[number][player] += escrow
                pots[number][player] += wallet * (reason == "pot")
                require(reason == "pot" or wallet == -escrow, "an ante moves whole", player)
            else:
                require(
                    bool(owner) == (reason == "stack" or bool(number)), "stacks stay apart", player
                )
            if reason == "bet":
                bets[player] = -wallet, self._chips[player]
            self._chips[player] += wallet
            self._hands[player] += reason == "settle"
            self.staked[player] += escrow
        # PostgreSQL may hand over one commit's players in any order.
        self.digest.update(repr(sorted(entry[3:] for entry in map(tuple, changes.ledger))).encode())
        for number, guild, channel, state, hands, ante in changes.matches:
            seats = [seat[1:] for seat in changes.seats if seat[0] == number]
            address = Address.of_match(guild, channel, number)
            was, self.states[address] = self.states.get(address, "lobby"), state
            require(was in (*UNFINISHED, state), "an end is final", number)
            paid = [player for player, _, status, *_ in seats if ante and status != "banned"]
            held = dict.fromkeys(paid, ante) if state in UNFINISHED else {}
            require(+self._antes[number] == held, "antes are held for the seats", number)
            self._check_bets(seats, bets, hands)
            due = self._winnings(seats, hands, ante) if (was, state) == ("playing", "ended") else {}
            require(+pots[number] == due, "the pot is paid once, with the end", number, pots, due)
            if was != state and state not in UNFINISHED:
                self._counts[f"match {state}"] += 1
                self._counts.update(f"seat {status}" for _, _, status, *_ in seats)
        unfinished = [row[0] for row in changes.matches if row[3] in UNFINISHED]
        self._first_unfinished = min(unfinished, default=self._first_unfinished)
        if changes.season != self._season:
            self._season = changes.season
            require(not any(+held for held in self._antes.values()), "no ante outlives a reset")

    def _check_bets(self, seats, bets, hands):
        if not any(stack in bets for _, stack, *_ in seats):
            return
        for player, stack, status, _, pick in seats:
            require((stack in bets) == (status == "in"), "all bets come in one commit", stack)
            if stack in bets:
                bet, had = bets[stack]
                allowed = {min(stake, had // 100) * 100 for stake in (50, 100, 250, 500)}
                require(had >= 5000 and bet in allowed, "a bet is one of the steps", bet, had)
                require(not player or bet == (pick or 5000), "a bet is its pick, or 50", bet, pick)
                require(self._hands[stack] <= hands, "nobody gets an extra hand", stack)

    def _winnings(self, seats, hands, ante):
        left = {stack: self._chips[stack] for _, stack, status, *_ in seats if status == "in"}
        is_played_out = all(self._hands[stack] == hands for stack in left)
        require(len(left) == 1 or is_played_out, "a match is played to its end", left)
        best = [stack for stack, chips in left.items() if chips == max(left.values())]
        winners = [player for player, stack, *_ in seats if stack in best]
        require(winners == [seat[0] for seat in seats if seat[3] == 1], "the largest stack wins")
        share, odd = divmod(ante * sum(seat[2] != "banned" for seat in seats), len(winners))
        return {player: share + (at < odd) for at, player in enumerate(winners) if ante}
