"""Following one table's log: what each event must move, and who must have asked for it."""

from collections import Counter
from dataclasses import replace

from bot.engine import codec
from bot.engine.transcript import Line
from bot.engine.verify import Verifier
from tests.simulation.blackjack import Round
from tests.simulation.failure import require


def _total(bet):
    return bet["main"] + bet.get("pairs", 0) + bet.get("trio", 0)


class Table:
    def __init__(self, books, guild, channel, number):
        self._books, self._counts = books, books.counts
        self.guild, self.key = guild, (channel, number)
        self._verifier = Verifier(channel, number, whole=True)
        self.version = 0
        self.deadline = None
        self.owed_since = 0  # when a commit of its last failed
        self.unseen = None, 0  # the version and time at which it was last found not to be on show
        self.seen = None, 0  # and at which it last was
        self.bets = {}
        self._bet_times = {}
        self._rules = self.round = None
        self._timed_out = set()  # one time-out answers all of a player's decisions in a round
        self._paused = False

    @property
    def stakes(self):
        stakes = Counter({player: _total(bet) for player, bet in self.bets.items()})
        if self.round:
            stakes.update({player: box.staked for player, box in self.round.boxes.items()})
        return stakes

    def follow(self, seq, events):
        """Take one step, and return the ledger entries that must come with it."""
        require(seq == self.version + len(events), "the log has no gaps", self.key, seq)
        self._began, self._entries = self.version, []
        self._leaver = self._books.claim(("leave",), self, needed=False)
        self._events = events
        for event in events:
            self.version += 1
            self._counts[event["type"]] += 1
            if follow := getattr(self, f"_on_{event['type']}", None):
                follow(event)
            if self._verifier.feed(Line(self.version, codec.decode(event))):
                self._counts["round verified"] += 1
        if self._leaver:
            left = [self._books.who[e["player"]] for e in events if e["type"] == "left"]
            require(self._leaver.who in left, "an accepted press is in the log", self._leaver)
        self._paused = self._paused and bool(self.stakes)
        return self._entries

    def _post(self, player, reason, wallet, escrow):
        self._entries.append((*self.key, player, reason, wallet, escrow))

    def _on_table_opened(self, event):
        require(not self.bets, "rules freeze at the first bet", self.key)
        self._rules = event["rules"]

    _on_rules_changed = _on_table_opened

    def _on_committed(self, event):
        if event.get("after_restart"):
            self._counts["seed dropped"] += any("seed" in bet for bet in self.bets.values())
            for player, bet in self.bets.items():
                self.bets[player] = {k: bet[k] for k in bet.keys() - {"seed", "unannounced"}}

    def _on_paused(self, _):
        self._paused = True

    def _on_resumed(self, _):
        self._paused = False

    def _on_gathered(self, event):
        self._books.claim(("table",), self, event["player"])

    def _on_bet_placed(self, event):
        bet, books = event["bet"], self._books
        player = bet["player"]
        press = books.claim(("play", "bet", "join", "again"), self, player)
        require(player not in self.bets, "a player has one bet on a round", event)
        require(not books.bar(player, books.now()), "a barred player cannot bet", press)
        if press.kind == "again":
            require(press.round == self.round.number, "Again bets on the next round only", press)
        self._counts["side bet"] += _total(bet) > bet["main"]
        self._counts["wallet at several tables"] += books.staked[player] > self.stakes[player]
        self.bets[player], self._bet_times[player] = bet, event["at"]
        self._post(player, "bet", -_total(bet), _total(bet))

    def _on_bet_refunded(self, event):
        player = event["player"]
        require(player in self.bets, "a stake is refunded once", self.key, event)
        cause = self._books.cause_of_refund(player, self._bet_times[player])
        cause = "leave" if self._leaver else cause or (self._paused and "pause")
        for other in self._events:
            if other["type"] == "bet_placed" and other["bet"]["player"] == player:
                cause = "change"
            elif other.get("forced") == "idle" and other["player"] == player:
                cause = "time-out"
        require(cause, "a bet stands unless something takes it back", self.key, event)
        self._counts[f"refund by {cause}"] += 1
        amount = _total(self.bets.pop(player))
        self._post(player, "refund", amount, -amount)

    def _on_voided(self, event):
        refunds = {refund["player"]: refund["amount"] for refund in event["refunds"]}
        require(refunds == self.stakes, "a reset returns every stake", self.key, event)
        for player, amount in refunds.items():
            self._post(player, "refund", amount, -amount)
        self._counts["refund by reset"] += len(refunds)
        self._counts["round voided"] += bool(self.round and self.round.boxes)
        self.round, self.bets = None, {}
        if dealt := self._verifier._dealt:  # an export never shows a void round's hole card
            self._verifier._dealt = dealt._replace(event=replace(dealt.event, hole=None))

    def _on_dealt(self, event):
        require(not (self.round and self.round.boxes), "every stake is settled", self.key)
        bets = {bet["player"]: bet for bet in event["bets"]}
        require(bets == self.bets, "every bet is dealt, and no other", self.key, bets, self.bets)
        for player in bets:
            bar = self._books.bar(player, self._books.now())
            require(not (bar and bar.acknowledged), "no barred player is dealt in", self.key, bar)
        self._timed_out = set()
        self._counts["shared round"] += len(bets) > 1
        self.round, self.bets, self._paused = Round(event, self._rules, self.version), {}, False

    def _on_moved(self, event):
        player, move, forced = event["player"], event["move"], event.get("forced")
        box = self.round.boxes[player]
        if forced == "idle" and player not in self._timed_out:
            self._check_timeout(event, box)
            if move == "stand":  # on every split hand at once. Insurance leaves a full turn
                self._timed_out.add(player)
        elif not forced:
            self._timed_out.discard(player)
            press = self._books.claim((move,), self, player)
            fresh = press.round == self.round.number and press.version >= box.decided_in
            require(fresh, "a stale press makes no move", press, event)
        self._counts[forced or f"move {move}"] += 1
        if cost := self.round.move(event, self.version):
            self._post(player, move, -cost, cost)

    def _check_timeout(self, event, box):
        since = max(box.decided_at, self.owed_since, self._books.started)
        waited, turn = event["at"] - since, self.round.rules["turn_seconds"] * 1000
        if len(self.stakes) == 1:  # nobody waits for them
            unstated = 600 if turn == 45_000 else turn // 1000
            turn = self.round.rules.get("solo_seconds", unstated) * 1000
        require(waited >= turn, "nobody times out without a full timer", self.key, event, waited)
        version, at = self.unseen
        hidden = version == self._began and at < event["at"]
        # A time-out may queue behind a slow commit, after the table was shown with its time up.
        seen_to_the_end = self.seen[0] == self._began and self.seen[1] >= since + turn
        seen = not self._paused and (seen_to_the_end or not hidden)
        require(seen, "nobody times out at a table that is not on show", self.key, event)

    def _on_drew(self, event):
        self.round.second_card(event, self.version)

    def _on_dealer_played(self, event):
        self.round.dealer_plays(event.get("cards", "").split())

    def _on_settled(self, event):
        staked, net = self.round.settle(event["player"])
        paid = (event["staked"], event["returned"]) == (staked, staked + net)
        require(paid, "payouts follow the cards", self.key, event, f"the model nets {net}")
        self._post(event["player"], "settle", staked + net, -staked)

    def _on_round_ended(self, _):
        require(not self.round.boxes, "every stake is settled", self.key, self.round.boxes)
        self._paused = False
