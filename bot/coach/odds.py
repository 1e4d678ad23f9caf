"""The value of each move, for this hand, these rules and the cards really left."""

import numpy as np

from bot.coach.dealer import Dealer
from bot.coach.hands import all_hands, growing_from, solve
from bot.coach.position import MOVES, Position, without
from bot.coach.short_shoe import could_run_out, short_split_gain, unsplit_gains
from bot.coach.splits import most_hands, most_resplit_cards, split_gain, unsplit_plan
from bot.engine.rules import NATURAL_PAYS


def move_values(position: Position) -> dict[str, float]:
    """Return the expected gain of each legal move, per initial bet of the hand.

    With `peek`, the values take it as known that the dealer has no natural. Without, they include
    the stakes that one would take.
    """
    rules, hand = position.rules, position.hand
    values = unsplit_gains(position)
    no_natural = values["no_natural"]  # the chance that the dealer has none
    natural = sorted(hand) == [1, 10] and position.hands == 1
    if natural:
        win, stake = NATURAL_PAYS[rules.blackjack_pays]
        values["stand"] = no_natural * win / stake
    if "split" in position.moves:
        values["split"] = _split_gain(position)
    legal = [move for move in MOVES if move in position.moves]
    if rules.peek and not no_natural:  # the peek can only find a natural, which ends the round
        return dict.fromkeys(legal, 0.0 if natural else -1.0)
    return {move: values[move] / (no_natural if rules.peek else 1) for move in legal}


def _split_gain(position: Position) -> float:
    rules, card, unseen = position.rules, position.hand[0], position.unseen
    dealer = Dealer(rules.hit_soft_17).take(position.upcard)
    limit = most_hands(rules, card, position.hands)
    resplit_cards = [card] * min(most_resplit_cards(limit), unseen[card - 1])
    if could_run_out(without(unseen, *resplit_cards), card, dealer):
        return short_split_gain(position)
    hands = all_hands()
    unsplit = solve(dealer, hands.counts[hands.row(position.hand)] + unseen, growing_from((card,)))
    plan = unsplit_plan(rules, card, unsplit)
    return split_gain(dealer, np.array(unseen), card, plan, limit=limit, peek=rules.peek)
