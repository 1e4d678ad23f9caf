"""A table for tests to play at, by script or at random. Amounts given here are whole chips."""

import random
from contextlib import suppress

from bot.cards import Card
from bot.engine import commands
from bot.engine.bets import Bet
from bot.engine.decide import decide
from bot.engine.fairness import Chance, hash_seed
from bot.engine.hands import Move
from bot.engine.money import CHIP
from bot.engine.refusal import Refusal
from bot.engine.round import legal_moves
from bot.engine.rules import KEYS, RULES, Rules
from bot.engine.table import Table
from bot.engine.transcript import Line, public, round_lines, transcript
from tests.stacked import Stacked

CHANNEL = 1234567890123456789
START = 1_800_000_000_000


def cards(text):
    return tuple(Card.parse(word) for word in text.split())


def kinds(events):
    return " ".join(type(event).__name__ for event in events)


class Game:
    """Deals the cards given for each round, and after them those of a seeded committed shoe."""

    def __init__(self, *rounds, seed=0, number=1, **rules):
        self.rules = Rules(**rules)
        self.rng = random.Random(seed)
        self.chance = Chance(lambda: self.rng.randbytes(32), Stacked(*rounds).chance.draws)
        self.table = Table(CHANNEL, number)
        self.now = START
        self.log = []

    @property
    def round(self):
        return self.table.round

    @property
    def nets(self):
        assert not self.table.live
        return [box.net / CHIP for box in self.round.boxes]

    def do(self, command):
        events, self.table = decide(self.table, command, self.now, self.chance)
        self.log += [Line(seq, event) for seq, event in enumerate(events, len(self.log) + 1)]
        return events

    def bet(self, player=1, main=10, pairs=0, trio=0, alone=False, **more):
        bet = Bet(player, round(main * CHIP), {"pairs": pairs * CHIP, "trio": trio * CHIP}, **more)
        return self.do(commands.PlaceBet(bet, self.rules, alone))

    def again(self, player=1, after=None):
        after = after or self.round.number
        return self.do(commands.BetAgain(player, after, self.rules))

    def gather(self, player=1):
        return self.do(commands.Gather(player, self.rules))

    def deal(self, seats=1, **stakes):
        """Seat players 1 to `seats` at an empty table, and deal."""
        self.gather()
        for player in range(1, seats + 1):
            self.bet(player, **stakes)
        if self.table.bets:
            self.wait(self.rules.bet_seconds)
        return self

    def press(self, move, player=1, version=None):
        version = version or self.table.version
        return self.do(commands.Play(player, Move(move), self.round.number, version))

    def play(self, moves):
        """Make each move for the first seat that is awaited."""
        for move in moves.split():
            self.press(move, self.table.live.awaited[0].player)
        return self

    def stand_all(self):
        number = self.round.number
        while (live := self.table.live) and live.number == number:
            player = live.awaited[0].player
            self.press("stand" if "stand" in self.moves(player) else "decline", player)

    def wait(self, seconds):
        self.now += round(seconds * 1000)
        return self.do(commands.Expire())

    def moves(self, player=1):
        return " ".join(legal_moves(self.round, self.round.box(player)))

    def hands(self, player=1):
        return [str(hand.cards) for hand in self.round.box(player).hands]

    def seated(self):
        return [seat.player for seat in self.table.seated(self.now)]

    def transcript(self, number):
        return transcript(CHANNEL, self.table.number, round_lines(self.log, number))

    def export(self):
        head = {"channel": str(CHANNEL), "table": self.table.number}
        in_play = self.table.live.number if self.table.live else None
        return [head | public(line, in_play) for line in self.log]


def random_rules(rng):
    rules = {key: rng.choice(RULES[key].values) for key in KEYS}
    limits = {"min_bet": rng.choice([1, 5]), "max_bet": rng.choice([50, 500]), "bet_seconds": 15}
    running_out = {"decks": 1, "penetration": 90, "seats": 7} if rng.random() < 0.6 else {}
    return Rules(**rules | limits | running_out | {"turn_seconds": 45, "solo_seconds": 600})


def wander(game, steps):
    """Try commands of every kind at random. Yield the table before each step, and its events."""
    rng = game.rng
    game.rules = random_rules(rng)
    for _ in range(steps):
        game.now += rng.choice([0, 200, 1000, 3000])
        before, logged = game.table, len(game.log)
        with suppress(Refusal):
            _act(game, rng, rng.randint(1, 8))
        yield before, [line.event for line in game.log[logged:]]


def wandered(seed, steps=150, number=1):
    game = Game(seed=seed, number=number)
    list(wander(game, steps))
    return game


def _act(game, rng, player):
    table, roll = game.table, rng.random()
    if table.live and roll < 0.65:
        player = rng.choice(table.live.awaited).player
        moves = game.moves(player).split()
        move = "split" if "split" in moves else rng.choice(moves)
        game.press(move, player, max(table.version - rng.choice([0, 0, 2]), 1))
    elif roll < 0.8:
        sides = [rng.choice([0, 0, 3]) for _ in range(2)]
        seed = hash_seed(rng.choice(["", "lucky"]))
        alone = rng.random() < 0.2
        game.bet(player, rng.randint(1, 60), *sides, alone, seed=seed)
    elif roll < 0.83 and table.round:
        game.again(player)
    elif roll < 0.87 and table.live:
        game.do(commands.TakeHint(table.live.awaited[0].player, table.live.number, table.version))
    elif roll < 0.9:
        game.do(commands.Leave(player, keep_hand=rng.random() < 0.3))
    elif roll < 0.92:
        game.rules = random_rules(rng)
    elif roll < 0.94:
        game.gather(player)
    elif roll < 0.96:
        closing = commands.Close(), commands.CloseAfterRound()
        game.do(rng.choice([commands.Pause(), commands.Resume(), *closing]))
    else:
        game.wait(max((table.deadline or game.now + 61_000) - game.now, 0) / 1000)
