"""What the forms that take a bet share."""

from typing import Any

from bot.casino.parsing.stakes import TypedBet
from bot.engine import Rules
from bot.engine.side_bets import SIDE_BETS
from bot.ui import forms
from bot.words import Text, figure, msg


def how_much(rules: Rules) -> Text:
    return msg(
        "From {least} to {most}. You can type 100, 2.5k, half or all.",
        least=figure(rules.min_bet),
        most=figure(rules.max_bet),
    )


def read_form(data: Any) -> TypedBet:
    typed = forms.typed(data)
    return TypedBet(typed.get("main", ""), {key: typed.get(key, "") for key in SIDE_BETS})
