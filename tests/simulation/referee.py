"""A separate model of tournaments, which follows the ledger commit by commit."""

import hashlib
import json
from collections import Counter
from types import SimpleNamespace

from bot.casino.role_trouble import RoleTrouble
from bot.casino.scheduler import NotYet
from tests.simulation.failure import require


class Referee:
    """It takes the place of `Books`, and of Discord as the director's announcer."""

    def __init__(self, world):
        self._world, self._counts = world, world.counts
        self.digest, self.in_flight, self.tables = hashlib.sha256(), [], {}
        self._last_entry = 0
        self._states, self._entered = {}, set()
        self._chips, self._staked, self._hands = Counter(), Counter(), Counter()
        self._tournament_of = {}  # by stack
        self._users = {}  # by player, remembered through erasure
        self.winners, self.podiums = {}, {}

    async def look(self, tx):
        ledger = await tx.run(
            "SELECT l.id, player, owner, at, reason, wallet, escrow, channel FROM ledger l"
            " JOIN players p ON p.id = player WHERE l.id > ? ORDER BY l.id",
            self._last_entry,
        )
        rows = await tx.run(
            "SELECT id, state, starts_at, ends_at, hands, prizes FROM tournaments ORDER BY id"
        )
        people = await tx.run("SELECT id, user_id, banned, break_until FROM players")
        return SimpleNamespace(
            steps=(),
            ledger=ledger,
            tournaments={row[0]: row[1:] for row in rows},
            people={row[0]: row[1:] for row in people},
        )

    def owe_time(self, _steps):
        pass

    def follow(self, changes):
        self._users |= {player: row[0] for player, row in changes.people.items() if row[0]}
        prizes = Counter()
        for self._last_entry, player, owner, at, reason, wallet, escrow, channel in changes.ledger:
            self.digest.update(repr((at, reason, wallet, escrow)).encode())
            self._counts[f"ledger {reason}"] += 1
            if owner:
                self._move(changes, player, owner, at, reason, wallet, escrow)
            else:
                require(not channel and reason != "stack", "a wallet stays out", player, reason)
                prizes[player] += wallet * (reason == "prize")
        due = Counter()
        for number, (state, _, ends, hands, amounts) in changes.tournaments.items():
            was = self._states.get(number, "open")
            require(was in ("open", state), "an end is final", number)
            if (was, state) == ("open", "ended"):
                require(self._world.now() >= ends, "it ends no sooner than its time", number)
                due += self._freeze(changes.people, number, hands, json.loads(amounts))
            self._counts[f"tournament {state}"] += was != state
            self._states[number] = state
        require(+prizes == due, "prizes are paid once, with the freeze", prizes, due)

    def _move(self, changes, stack, owner, at, reason, wallet, escrow):
        if reason == "stack":
            (number,) = [n for n, row in changes.tournaments.items() if row[0] == "open"]
            entry = number, self._users[owner]
            require(entry not in self._entered, "entry is once a person", entry)
            self._entered.add(entry)
            self._tournament_of[stack] = number, owner
        number, _ = self._tournament_of[stack]
        state, starts, ends, hands, _ = changes.tournaments[number]
        require(self._states.get(number) != "ended", "frozen stacks stay as they are", stack)
        if reason in ("stack", "bet"):
            user, banned, break_until = changes.people[owner]
            require(state == "open" and starts <= at < ends, "bets come in time", stack, at)
            require(user and not banned and break_until <= at, "the barred don't bet", owner)
            require(self._hands[stack] < hands, "nobody gets an extra hand", stack)
        self._chips[stack] += wallet
        self._staked[stack] += escrow
        self._hands[stack] += reason == "settle"

    def _freeze(self, people, number, hands, amounts):
        marks = {}
        for stack, (its, owner) in self._tournament_of.items():
            if its == number:
                require(not self._staked[stack], "every hand ends before the freeze", stack)
                if people[owner][0] and not people[owner][1] and self._hands[stack]:
                    marks[owner] = self._hands[stack] == hands, self._chips[stack]
        order, due = sorted(marks.values(), reverse=True), Counter()
        for owner, mark in marks.items():
            theirs = [at for at, other in enumerate(order) if other == mark]
            due[owner] = sum(amounts[at] for at in theirs if at < len(amounts)) // len(theirs)
            self._counts["tie for a prize"] += len(theirs) > 1 and due[owner] > 0
        self.winners[number] = {owner for owner, mark in marks.items() if mark == order[0]}
        return +due

    async def announce(self, _standings):
        self._counts["announcement"] += 1
        if self._world.random.random() < 0.15:
            raise NotYet

    async def give_role(self, _guild, _role, user):
        winners = {self._users[player] for won in self.winners.values() for player in won}
        self._world.guard(require, user in winners, "only winners get the role", user)
        if self._world.random.random() < 0.2:
            self._counts["role refused"] += 1
            return self._world.random.choice([RoleTrouble.DISCORD, RoleTrouble.PERMISSION])
        self._counts["role passed"] += 1
        return None

    async def take_role(self, _guild, _role, _user):
        return RoleTrouble.DISCORD if self._world.random.random() < 0.2 else None

    async def show_podium(self, standings):
        if self._world.random.random() < 0.2:
            raise NotYet
        number = standings.tournament.id
        podium = [(entrant.player, entrant.place) for entrant in standings.entrants]
        same = self.podiums.setdefault(number, podium) == podium
        self._world.guard(require, same, "a podium never changes", number)
