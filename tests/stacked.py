"""Chosen cards, for tests that need a certain hand."""

from functools import partial
from random import Random

from bot.cards import Card
from bot.engine.fairness import SECRET_BYTES, Chance, committed_draws


def seeded_chance():
    """Real shuffles, but the same in every run, so that no test passes by luck."""
    return Chance(new_secret=partial(Random(0).randbytes, SECRET_BYTES))


class Stacked:
    """Deals the cards given for each round, in order, and after them those of `seeded_chance`.

    Cards go by the round's commitment, so a restarted bot goes on with the same ones.
    """

    def __init__(self, *rounds):
        self._waiting = list(rounds)
        self._dealt = {}
        self.chance = seeded_chance()._replace(draws=self._draws)

    def next(self, *rounds):
        self._waiting += rounds

    def _draws(self, seal, rules, shoe, bets):
        if seal.commitment not in self._dealt:
            text = self._waiting.pop(0) if self._waiting else ""
            self._dealt[seal.commitment] = [Card.parse(word) for word in text.split()]
        cards, real = self._dealt[seal.commitment], committed_draws(seal, rules, shoe, bets)
        return lambda left, drawn: cards[drawn] if drawn < len(cards) else real(left, drawn)
