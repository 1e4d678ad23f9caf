"""Private. Blackjack as pure functions over frozen values."""

from bot.engine.bets import Bet
from bot.engine.fairness import Chance
from bot.engine.hands import Move
from bot.engine.money import CHIP, chips, signed
from bot.engine.refusal import Refusal, Stale
from bot.engine.round import Box, Phase, Round
from bot.engine.rules import Rules
from bot.engine.table import Table

__all__ = [
    "CHIP",
    "Bet",
    "Box",
    "Chance",
    "Move",
    "Phase",
    "Refusal",
    "Round",
    "Rules",
    "Stale",
    "Table",
    "chips",
    "signed",
]
