"""Chosen cards, for tests that need a certain hand."""

from bot.cards import Card
from bot.engine.fairness import Chance, committed_draws


class Stacked:
    """Deals the cards given for each round, in order, and after them real random ones.

    Cards go by the round's commitment, so a restarted bot goes on with the same ones.
    """

    def __init__(self, *rounds):
        self._waiting = list(rounds)
        self._dealt = {}
        self.chance = Chance(draws=self._draws)

    def next(self, *rounds):
        self._waiting += rounds

    def _draws(self, seal, rules, shoe, bets):
        if seal.commitment not in self._dealt:
            text = self._waiting.pop(0) if self._waiting else ""
            self._dealt[seal.commitment] = [Card.parse(word) for word in text.split()]
        cards, real = self._dealt[seal.commitment], committed_draws(seal, rules, shoe, bets)
        return lambda left, drawn: cards[drawn] if drawn < len(cards) else real(left, drawn)
