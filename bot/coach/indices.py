"""Hi-Lo indices, and the result of a round at each true count, derived from the exact values.

The average shoe at a true count is a full one with some low cards turned into high ones, so it
holds fractions of cards. Each hand is valued in four such shoes, and a cubic through those values
gives the other counts.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple, cast

import numpy as np

from bot.coach.counting import DECK_SIZE, PRECEDENCE, TAGS, Play, Rounds, hi_lo, index_play
from bot.coach.dealer import Floats
from bot.coach.hands import Returns, all_hands, gains
from bot.coach.openings import Opening, best_openings, openings, solved
from bot.coach.position import VALUES, Counts, full_shoe, row_of, rules_of_play, without
from bot.coach.strategy import chart_move
from bot.engine import Move, Rules
from bot.engine.rules import NATURAL_PAYS

INDICES = range(-6, 11)  # a play that changes at a rarer count than these has no index
_VALUED_AT = 0, -9, 7, 16
_TO_COEFFICIENTS = np.linalg.inv(np.vander(_VALUED_AT))
_COUNTS = np.arange(-20, 25, 1 / 32)  # for adding up rounds. A rarer count is taken as an end
# A true count is rounded down, so the shoes at +2 are about this much above 2 on average.
_ROUNDED_OFF = 0.4
_CARDS_A_ROUND = 5.4  # for one player and the dealer
# The average square of a hand's result for a bet of 1, by its first move. Pushes make it less than
# the square of the stake. Split hands may be doubled, and tend to win or lose together.
_SQUARES = {"hit": 0.92, "stand": 0.91, "double": 3.73, "split": 4.6, "surrender": 0.25}


class _Hand(NamedTuple):
    """A hand against an upcard, with its figures at each count of `_VALUED_AT`, before the deal."""

    cards: tuple[int, ...]
    upcard: int
    decks: int
    chance: Floats
    no_natural: Floats
    values: Mapping[Move, Floats]

    def counts_before(self, counts: Floats) -> Floats:
        """Return the true counts before the deal, from those that include these cards."""
        unseen = self.decks - (len(self.cards) + 1) / DECK_SIZE
        return (counts * unseen - hi_lo((*self.cards, self.upcard))) / self.decks

    def moves_after(self, move: Move) -> list[Move]:
        later = PRECEDENCE[PRECEDENCE.index(move) + 1 :]
        return [other for other in later if other in self.values]

    def lead(self, move: Move, counts: Floats, over: Sequence[Move] = ()) -> Floats:
        """Return what a move gains over the best of some others, times the hand's chance."""
        at = _cubic(self.counts_before(counts))
        if move is Move.INSURE:  # half a bet, which pays 2:1
            return at @ self.chance * (1 - 1.5 * at @ self.no_natural)
        best = np.max([at @ self.values[other] for other in over or self.moves_after(move)], axis=0)
        return cast(Floats, at @ self.chance * (at @ self.values[move] - best))


def plays_against(rules: Rules, upcard: int) -> tuple[Play, ...]:
    """Return the index plays against one upcard. New rules take a fifth of a second."""
    return tuple(_plays(rules_of_play(rules), upcard))


def by_worth(rules: Rules) -> list[Play]:
    """Return every index play, from the one that gains a counter most to the least."""
    gained = {p: gain for up in VALUES for p, gain in _plays(rules_of_play(rules), up).items()}
    return sorted(gained, key=lambda play: -gained[play])


def rounds_by_count(rules: Rules, plays: Sequence[Play]) -> dict[int, Rounds]:
    """Return what a lone player gets at each true count, with the chart and these plays."""
    shares = _shares(rules.decks, rules.penetration)
    (by_chart, _), (mean, square) = _results(rules, ()), _results(rules, plays)
    # Over all the shoes of one depth, the chart averages what it gets from a fresh shoe. So what
    # the curve's bend takes from that average is given back: a count is worth more deeper in.
    depth_gain = np.interp(0, _COUNTS, by_chart) - shares @ by_chart
    found = {}
    for count in np.unique(np.floor(_COUNTS)):
        here = shares * (np.floor(_COUNTS) == count)
        if total := here.sum():
            gain = (here @ mean).sum() + here.sum(axis=1) @ depth_gain
            figures = total / len(shares), gain / total, (here @ square).sum() / total
            found[int(count)] = Rounds(*map(float, figures))
    return found


@lru_cache(maxsize=320)
def _plays(rules: Rules, upcard: int) -> dict[Play, float]:
    """Return each play, with what it gains a counter who bets more as the count rises."""
    cells: defaultdict[tuple[str, int, Move], list[_Hand]] = defaultdict(list)
    for hand in _hands(rules, upcard):
        kind, row = row_of(hand.cards, Move.SPLIT in hand.values)
        # A pair that is not split or surrendered is played by its total.
        for move in PRECEDENCE[1:3] if kind == "pair" else PRECEDENCE[1:5]:
            if move in hand.values:
                cells[kind, row, move].append(hand)
        if upcard == 1 and len(hand.cards) == 2:
            cells["insurance", 0, Move.INSURE].append(hand)
    whole = np.arange(INDICES.start - 1, INDICES.stop)
    counts, found = whole.astype(np.float64) + _ROUNDED_OFF, {}
    weights = _usual_shares(rules.decks, tuple(whole)) * np.clip(3 * whole, 1, 12)
    for (kind, row, move), hands in cells.items():
        lead = np.sum([hand.lead(move, counts) for hand in hands], axis=0)
        if first := int((lead > 0).argmax()):  # 0: it is always right, or never
            otherwise = Move.DECLINE
            if move is not Move.INSURE:
                below = counts[first - 1 : first]
                otherwise = min(
                    hands[0].moves_after(move),
                    key=lambda other: sum(hand.lead(move, below, [other])[0] for hand in hands),
                )
            play = Play(kind, row, upcard, move, int(whole[first]), otherwise)
            found[play] = float(weights @ np.maximum(lead if play.from_count > 0 else -lead, 0))
    return found


@lru_cache(maxsize=80)
def _hands(rules: Rules, upcard: int) -> list[_Hand]:
    """Value the openings, and the hard hands of three cards that come from hitting them."""
    full, valued = full_shoe(rules.decks), []
    hit = {
        o.hand
        for o in best_openings(rules, [upcard])
        if o.values and chart_move(rules, o.hand, upcard, o.values) == "hit"
    }
    for count in _VALUED_AT:
        # 40 cards of a deck have a tag, so this gives each deck a running count of `count`.
        shoe = cast(
            Counts, tuple(n * (1 - t * count / 40) for n, t in zip(full, TAGS, strict=True))
        )
        returns = solved(rules, shoe, upcard)
        dealt = (
            list(openings(rules, shoe, upcard, returns))
            if count
            else best_openings(rules, [upcard])
        )
        hits = [opening for opening in dealt if opening.hand in hit]
        valued.append([*dealt, *_after_a_hit(rules, without(shoe, upcard), hits, returns)])
    return [
        _Hand(
            same[0].hand,
            upcard,
            rules.decks,
            np.array([each.chance for each in same]),
            np.array([each.no_natural for each in same]),
            {Move(move): np.array([each.values[move] for each in same]) for move in same[0].values},
        )
        for same in zip(*valued, strict=True)
    ]


def _after_a_hit(
    rules: Rules, shoe: Counts, hits: Sequence[Opening], returns: Returns
) -> Iterator[Opening]:
    chances: defaultdict[tuple[int, ...], float] = defaultdict(float)
    for opening in hits:
        left = without(shoe, *opening.hand)
        for card in VALUES:
            hand = tuple(sorted((*opening.hand, card)))
            if 12 <= sum(hand) <= 17:
                chances[hand] += opening.chance * left[card - 1] / sum(left)
    for hand, chance in chances.items():
        row = all_hands().row(hand)
        values = gains(returns, row, rules.peek)
        moves = {move: values[move] for move in ("hit", "stand")}
        yield Opening(hand, hits[0].upcard, chance, float(returns.no_natural[row]), moves)


def _results(rules: Rules, plays: Sequence[Play]) -> tuple[Floats, Floats]:
    """Return the mean result of a bet of 1 at each of `_COUNTS`, and the mean of its square."""
    mean, square = np.zeros((2, len(_COUNTS)))
    at, (won, per) = _cubic(_COUNTS), NATURAL_PAYS[rules.blackjack_pays]
    for upcard in VALUES:
        against = [play for play in plays if play.upcard == upcard]
        insure_from = min((p.from_count for p in against if p.move is Move.INSURE), default=np.inf)
        for hand in _hands(rules_of_play(rules), upcard):
            if len(hand.cards) > 2:
                continue
            no_natural, natural = at @ hand.no_natural, 1 - at @ hand.no_natural
            value, squared = no_natural * won / per, no_natural * (won / per) ** 2
            chart = chart_move(rules, hand.cards, upcard, hand.values or [Move.STAND])
            for count in (
                (-100, *sorted({play.from_count for play in against})) if hand.values else ()
            ):
                move, _ = index_play(against, hand.cards, hand.values, chart, count)
                reached = hand.counts_before(np.array(count)) <= _COUNTS
                value = np.where(reached, at @ hand.values[move], value)
                squared = np.where(reached, no_natural * _SQUARES[move] + natural, squared)
            # Insurance wins 1 against a natural, which took 1 or pushed. Otherwise it loses 0.5.
            insured = hand.counts_before(np.array(insure_from)) <= _COUNTS
            lost = natural * bool(hand.values)
            squared += insured * (natural - 3 * lost + no_natural / 4 - value)
            mean += at @ hand.chance * (value + insured * (natural - no_natural / 2))
            square += at @ hand.chance * squared
    return mean, square


def _cubic(counts: Floats) -> Floats:
    """Return the matrix that turns figures at `_VALUED_AT` into figures at these counts."""
    return np.vander(counts, len(_VALUED_AT)) @ _TO_COEFFICIENTS


@lru_cache(maxsize=8)
def _usual_shares(decks: int, counts: tuple[int, ...]) -> Floats:
    """Return how often each of these true counts comes when three quarters of a shoe are dealt."""
    shares = _shares(decks, 75).mean(axis=0)
    return np.array([shares[np.floor(_COUNTS) == count].sum() for count in counts])


def _shares(decks: int, penetration: int) -> Floats:
    """Return the chance of each of `_COUNTS` (columns) at each depth where a round starts."""
    size, shares = decks * DECK_SIZE, []
    tagged = np.array([float(comb(20 * decks, n)) for n in range(20 * decks + 1)])
    neutral = np.array([float(comb(12 * decks, n)) for n in range(size)])
    low, high = np.indices((len(tagged), len(tagged)))
    for dealt in map(int, np.arange(0, max(size * penetration / 100, 1), _CARDS_A_ROUND)):
        others = dealt - low - high
        ways = np.outer(tagged, tagged) * np.where(others >= 0, neutral[np.maximum(others, 0)], 0)
        places = np.searchsorted(_COUNTS, (low - high) * DECK_SIZE / (size - dealt), side="right")
        by_count = np.bincount(np.maximum(places - 1, 0).ravel(), ways.ravel(), len(_COUNTS))
        shares.append(by_count / ways.sum())
    return np.array(shares)
