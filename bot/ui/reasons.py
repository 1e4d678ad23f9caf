"""Why basic strategy makes a move, in one plain sentence.

What a sentence claims is true of a full shoe wherever a chart has that move, under any rules.
The tests check each claim against the exact figures.
"""

from collections.abc import Sequence

from bot.coach.counting import Play
from bot.coach.grading import Advice
from bot.coach.position import row_of
from bot.engine import Move
from bot.engine.hands import move_name
from bot.words import Figure, Message, Text, figure, msg, msg_in

_WEAK = range(2, 7)  # the upcards from which the dealer busts most


def reason(move: Move, hand: Sequence[int], upcard: int) -> Message:
    """Explain the chart's move. Cards are values, from 1 (an ace) to 10.

    A move that no chart has, and that only the cards left can make best, is explained as that.
    """
    kind, total = row_of(hand)
    soft = kind == "soft"
    pair = hand[0] if len(hand) == 2 and hand[0] == hand[1] else None
    match move:
        case Move.HIT:
            why = _hit(total, soft, upcard)
        case Move.STAND:
            why = _stand(total, soft, pair, upcard)
        case Move.DOUBLE:
            why = _double(total, soft, upcard)
        case Move.SPLIT:
            why = _split(hand[0], upcard)
        case Move.SURRENDER:
            why = msg("If you play on, hands like this lose over half the bet on average.")
        case Move.DECLINE:
            why = msg("Insurance only pays off if 1 card in 3 is worth 10, and a deck has fewer.")
        case Move.INSURE:
            why = msg("Over a third of the unseen cards are worth 10, so insurance pays.")
    return why or msg("With the cards that are left, this beats the chart's move.")


def why(advice: Advice) -> Message:
    """Give the reason for the move that the coach advises."""
    if advice.unaffordable:
        return msg(
            "The chart says {move}, but you can't afford it.", move=move_name(advice.unaffordable)
        )
    if len(advice.values) == 1:
        return msg("You can't afford any other move.")
    position = advice.situation.position
    return reason(advice.chart, position.hand, position.upcard)


def why_not(move: Move, value: float, best: Move, hand: Sequence[int]) -> Message | None:
    """Say what is wrong with a Double or a Split that has this value, where `best` is better."""
    if move is Move.DOUBLE and value < 0:
        return msg(
            "With just one more card this hand loses on average, and doubling doubles the loss."
        )
    if move is Move.DOUBLE and best is Move.HIT:
        return msg("Doubling gives you only one card, and this hand often needs more.")
    if move is Move.DOUBLE:
        return msg("Doubling spoils a good hand: even at twice the bet, it wins less.")
    if move is not Move.SPLIT:
        return None
    card = card_name(hand[0])
    if value < 0:
        return msg(
            "Splitting gives you two losing hands that start with {card}, and doubles your bet.",
            card=card,
        )
    return msg(
        "Splitting breaks up a good hand. Two hands that start with {card} win less.", card=card
    )


def by_index(play: Play, count: int) -> Message:
    """Say which move an index calls for at a true count."""
    values = {
        "count": signed(count),
        "index": signed(play.from_count),
        "move": move_name(play.move),
    }
    if count >= play.from_count:
        return msg("The true count is {count}, and **{move}** is right from {index} up.", **values)
    return msg("The true count is {count}, and {move} is right only from {index} up.", **values)


def signed(count: float, decimals: int = 0) -> Figure:
    return figure(count, f"+.{decimals}f") if round(count, decimals) else figure(0)


def aside(advice: Advice) -> Message | None:
    """Name a move that the cards really left make better than the chart's."""
    best = advice.values.best
    if advice.gain(best) and not advice.situation.is_inexact:
        return msg("With the cards actually left, {move} is even better.", move=move_name(best))
    return None


def hint_title(advice: Advice) -> Message:
    """The chart's move is not called the best where the cards left favour another."""
    if aside(advice):
        return msg("Usually the best move: {move}", move=move_name(advice.chart))
    return msg("Best move: {move}", move=move_name(advice.chart))


def card_name(value: int) -> Text:
    return msg_in("a card", "ace") if value == 1 else str(value)


def _hit(total: int, soft: bool, upcard: int) -> Message | None:
    if soft and total <= 17:
        return msg(
            "No card can bust a soft hand, and {total} wins only if the dealer busts.", total=total
        )
    if soft and total == 18 and upcard in (9, 10, 1):
        return msg(
            "18 loses more than it wins against the dealer's {upcard}, and no card can bust a"
            " soft hand.",
            upcard=card_name(upcard),
        )
    if total <= 11:
        return msg("No card can bust {total}, so another one can only help.", total=total)
    if total == 12:
        return msg("Only a card worth 10 busts 12, and the dealer usually makes 17 or more.")
    if total <= 16 and upcard not in _WEAK:
        return msg(
            "The dealer's {upcard} makes 17 or more at least 7 times in 10, which beats {total}.",
            upcard=card_name(upcard),
            total=total,
        )
    return None


def _stand(total: int, soft: bool, pair: int | None, upcard: int) -> Message | None:
    if pair == 10:
        return msg("20 is already a winning hand on average, so keep it.")
    if pair == 9 and upcard == 7:
        return msg("The dealer's 7 makes 17 more often than any other total, and 18 beats that.")
    if soft and total >= 18:
        return msg("A card is more likely to lower soft {total} than to raise it.", total=total)
    if soft or total <= 11:
        return None
    if total >= 17:
        return msg("Most cards would bust {total}, so keep it.", total=total)
    if upcard in _WEAK:
        return msg(
            "The dealer's {upcard} busts over a third of the time, so don't bust first.",
            upcard=upcard,
        )
    return msg("Too few cards help {total}, so don't risk a bust.", total=total)


def _double(total: int, soft: bool, upcard: int) -> Message | None:
    if soft and upcard in _WEAK:
        return msg(
            "The dealer's {upcard} busts often and one card cannot bust a soft hand, so bet more.",
            upcard=upcard,
        )
    if total <= 11:
        return msg(
            "With one more card, {total} wins more than it loses against the dealer's {upcard},"
            " so bet more.",
            total=total,
            upcard=card_name(upcard),
        )
    return None


def _split(card: int, upcard: int) -> Message | None:
    if card == 1:
        return msg(
            "Together the aces are only 12. Split, each ace makes 21 with any card worth 10."
        )
    if card in (5, 10):
        return None
    if card == 9 and upcard == 8:
        return msg("The dealer's 8 often ties with 18, but each 9 could make 19 or more.")
    if upcard in _WEAK and card != 8:
        return msg(
            "The dealer's {upcard} busts often, so two hands that start with {card} do better "
            "than one {total}.",
            upcard=upcard,
            card=card,
            total=2 * card,
        )
    return msg(
        "{total} loses more than it wins here. Two hands that start with {card} do better.",
        total=2 * card,
        card=card,
    )
