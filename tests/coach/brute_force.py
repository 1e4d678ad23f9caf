"""Blackjack by following every card in the order dealt. It shares no code with the coach.

A world is a hole card (0 for none) and the piles left. The player cannot tell worlds apart, so a
choice is made for all of them at once.
"""

from collections import defaultdict
from functools import cache

DECK = (4,) * 9 + (16,)


def total(cards):
    return sum(cards) + 10 if 1 in cards and sum(cards) <= 11 else sum(cards)


def draws(piles):
    first, *rest = [pile for pile in piles if any(pile)]
    for place, count in enumerate(first):
        if count:
            left = (*first[:place], count - 1, *first[place + 1 :])
            yield count / sum(first), place + 1, (left, *rest)


@cache
def dealer_ends(cards, piles, hit_soft_17):
    """Return the chance of each final total. A natural is 99 and a bust is 0."""
    points = total(cards)
    if points > 17 or (points == 17 and not (hit_soft_17 and sum(cards) == 7)):
        return {99 if points == 21 and len(cards) == 2 else points if points <= 21 else 0: 1.0}
    ends = defaultdict(float)
    for chance, card, left in draws(piles):
        for end, p in dealer_ends(tuple(sorted((*cards, card))), left, hit_soft_17).items():
            ends[end] += chance * p
    return ends


class Game:
    def __init__(self, rules, upcard):
        self.rules, self.upcard = rules, upcard

    def worlds(self, unseen, discards):
        piles = (unseen, discards, DECK)
        if not self.rules.peek:
            return [(1.0, 0, piles)]
        kept = [world for world in draws(piles) if total((self.upcard, world[1])) != 21]
        return [(chance / sum(w[0] for w in kept), hole, left) for chance, hole, left in kept]

    def ends(self, hole, piles):
        cards = (self.upcard, hole) if hole else (self.upcard,)
        return dealer_ends(cards, piles, self.rules.hit_soft_17)

    def settle(self, points, hole, piles):
        if points > 21:
            return -1
        ends = self.ends(hole, piles)
        return sum(p * ((points > end) - (points < end)) for end, p in ends.items())

    def stand(self, hand, worlds):
        return sum(chance * self.settle(total(hand), *world) for chance, *world in worlds)

    def after_a_card(self, hand, worlds):
        seen = defaultdict(list)
        for chance, hole, piles in worlds:
            for p, card, left in draws(piles):
                seen[card].append((chance * p, hole, left))
        return [((*hand, card), alike) for card, alike in seen.items()]

    def hit(self, hand, worlds):
        return sum(
            self.stand(*case) if total(case[0]) >= 21 else max(self.stand(*case), self.hit(*case))
            for case in self.after_a_card(hand, worlds)
        )

    def double(self, hand, worlds):
        return 2 * sum(self.stand(*case) for case in self.after_a_card(hand, worlds))

    def surrender(self, hand, worlds):
        return sum(chance * (-0.5 - self.ends(*world).get(99, 0) / 2) for chance, *world in worlds)

    def two_hands(self, card, worlds):
        """Deal two hands in turn, each played as if it were the only one, for the cards left."""

        def ends(hand, worlds):
            moves = ["stand", "hit", "double"] if len(hand) == 2 else ["stand", "hit"]
            if len(hand) == 1:
                move = "hit"
            elif total(hand) >= 21 or card == 1:
                move = "stand"
            else:
                move = max(moves, key=lambda move: round(getattr(self, move)(hand, worlds), 11))
            if move == "stand":
                return [(hand, 1, worlds)]
            cases = self.after_a_card(hand, worlds)
            if move == "double":
                return [(longer, 2, alike) for longer, alike in cases]
            return [end for case in cases for end in ends(*case)]

        return sum(
            stake * self.stand(first, last) + its_stake * self.stand(second, last)
            for first, stake, between in ends((card,), worlds)
            for second, its_stake, last in ends((card,), between)
        )

    def split(self, card, unseen, limit):
        """Deal the hands in turn, always resplitting, each played as it would be unsplit."""
        rules = self.rules

        @cache
        def choice(hand):
            if total(hand) >= 21 or (card == 1 and not rules.hit_split_aces):
                return "stand"
            shoe = [n + 2 * (v == card) - hand.count(v) for v, n in enumerate(unseen, 1)]
            worlds = self.worlds(tuple(shoe), DECK)
            moves = ["stand", "hit"]
            doubles = rules.doubles(total(hand), total(hand) != sum(hand))
            if len(hand) == 2 and card != 1 and rules.double_after_split and doubles:
                moves.append("double")
            return max(moves, key=lambda move: round(getattr(self, move)(hand, worlds), 11))

        def finish(points, stake, done, waiting, hole, piles):
            done = tuple(sorted((*done, (min(points, 22), stake))))
            if waiting:
                return play((card,), done, waiting - 1, hole, piles)
            return sum(stake * self.settle(points, hole, piles) for points, stake in done)

        @cache
        def play(hand, done, waiting, hole, piles):
            if hand == (card, card) and len(done) + 1 + waiting < limit:
                return play((card,), done, waiting + 1, hole, piles)
            move = "hit" if len(hand) == 1 else choice(hand)
            if move == "stand":
                return finish(total(hand), 1, done, waiting, hole, piles)
            return sum(
                chance * finish(total((*hand, new)), 2, done, waiting, hole, left)
                if move == "double"
                else chance * play(tuple(sorted((*hand, new))), done, waiting, hole, left)
                for chance, new, left in draws(piles)
            )

        return sum(p * play((card,), (), 1, *world) for p, *world in self.worlds(unseen, DECK))
