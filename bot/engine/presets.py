"""Casinos' rules of play, by name. A preset leaves limits, seats and clocks as they are."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.engine.rules import Rules
from bot.words import Message, msg, msg_in


class Preset(NamedTuple):
    name: Message
    summary: Message
    rules: Rules


# The keys are the values of the `preset` option, which never change.
PRESETS: Mapping[str, Preset] = {
    "Standard": Preset(
        msg_in("preset", "Standard"), msg("6 decks, with surrender. The default"), Rules()
    ),
    "Vegas Strip": Preset(
        msg_in("preset", "Vegas Strip"),
        msg("4 decks, no surrender"),
        Rules(decks=4, surrender=False),
    ),
    "Atlantic City": Preset(
        msg_in("preset", "Atlantic City"), msg("8 decks, with surrender"), Rules(decks=8)
    ),
    "European": Preset(
        msg_in("preset", "European"),
        msg("No hole card, one split, double on 9 to 11"),
        Rules(peek=False, double_on="9-11", max_hands=2, surrender=False),
    ),
    "Single deck": Preset(
        msg_in("preset", "Single deck"),
        msg("1 deck, and the dealer hits soft 17"),
        Rules(decks=1, hit_soft_17=True, double_after_split=False, penetration=50, surrender=False),
    ),
    "Las Vegas": Preset(
        msg_in("preset", "Las Vegas"),
        msg("6 decks, pays only 6:5, and the dealer hits soft 17"),
        Rules(blackjack_pays="6:5", hit_soft_17=True, surrender=False),
    ),
}


def preset_of(rules: Rules) -> Preset | None:
    """Return the preset that these rules of play match, if any."""
    return next((p for p in PRESETS.values() if p.rules.of_play() == rules.of_play()), None)
