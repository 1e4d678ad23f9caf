"""Achievements: for skill and rare moments, never for betting big or playing long."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.cards import Rank, Suit
from bot.coach.grading import RoundGrade
from bot.engine.payout import hand_result
from bot.words import Message, joined, msg, plural
from cogs.learning import Stage
from cogs.matches import Match

Facts = Mapping[str, int]


class Achievement(NamedTuple):
    """It is earned when `fact` is at least `least`. One with no `least` is a single moment."""

    mark: str
    name: Message
    fact: str
    least: int = 0

    @property
    def title(self) -> Message:
        return joined([self.mark, self.name])


def _right_in_a_row(count: int) -> Achievement:
    name = plural("{count} right move in a row", "{count} right moves in a row", count)
    return Achievement("🎯", name, "right in a row", count)


# By their stored numbers. Of two, the higher number is the rarer, and gaps leave room for more.
ACHIEVEMENTS = {
    10: Achievement("🃏", msg("A blackjack"), "blackjack"),
    20: _right_in_a_row(20),
    30: Achievement("⚔️", msg("A match won"), "matches won", 1),
    40: Achievement("🧩", msg("A perfect puzzle"), "perfect puzzles in a row", 1),
    50: Achievement("🎓", msg("A stage of the course passed"), "stages", 1),
    60: Achievement("🤖", msg("A match won against the coach"), "beat the coach"),
    70: Achievement("✌️", msg("Every hand of a split won"), "split won"),
    80: Achievement("🖐️", msg("21 with five cards or more"), "five cards"),
    90: Achievement("👥", msg("A match won against three or more"), "beat three"),
    100: _right_in_a_row(50),
    110: Achievement("🧮", msg("A right move by the count"), "index play"),
    120: Achievement("🔥", msg("Eight rounds won in a row"), "wins in a row", 8),
    130: Achievement("♠️", msg("The ace and jack of spades"), "spades"),
    140: Achievement("🐢", msg("A match won from last place"), "won from last"),
    150: Achievement("🏆", msg("A tournament won"), "tournaments won", 1),
    160: _right_in_a_row(200),
    170: Achievement("🏅", msg("A month in the top three"), "trophies", 1),
    180: Achievement("7️⃣", msg("21 with three sevens"), "sevens"),
    190: Achievement("🎓", msg("The whole course passed"), "stages", len(Stage)),
    200: Achievement("🧩", msg("A perfect week of puzzles"), "perfect puzzles in a row", 7),
}


def round_facts(player: int, grade: RoundGrade) -> Facts:
    if not (grade.ending and (box := grade.ending.box(player))):  # its log is lost
        return {}
    hands, is_split = box.hands, len(box.hands) > 1
    spades = {card.rank for card in box.first_cards if card.suit is Suit.SPADES}
    return {
        "blackjack": hands[0].is_natural,
        "spades": spades == {Rank.ACE, Rank.JACK},
        "split won": is_split and all(hand_result(hand, grade.ending)[1] > 0 for hand in hands),
        "five cards": any(hand.score.is_21 and len(hand.cards) >= 5 for hand in hands),
        "sevens": any([card.rank for card in hand.cards] == [Rank.SEVEN] * 3 for hand in hands),
        "index play": any(decision.counts and decision.play for decision in grade.decisions),
    }


def match_facts(player: int, match: Match) -> Facts:
    if [winner.player for winner in match.winners] != [player]:
        return {}
    rivals = [one for one in match.finishers[1:] if one.played_on]
    return {
        "beat the coach": any(rival.is_coach for rival in rivals),
        "beat three": len(rivals) >= 3,
        "won from last": bool(rivals) and match.is_won_from_last,
    }
