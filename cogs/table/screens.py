"""The form behind Bet."""

import discord

from bot.casino.parsing.amounts import MAX_LENGTH
from bot.casino.parsing.stakes import MAIN_BET, TypedBet
from bot.engine import CHIP, chips
from bot.engine.side_bets import SIDE_BETS
from bot.ui import forms
from bot.ui.table.bet_form import how_much
from bot.words import Language, Text, msg
from cogs.table.logic import Offer


def bet_form(table: int, offer: Offer, draft: TypedBet | None, say: Language) -> discord.ui.Modal:
    """Return the form, filled in with a `draft` that was refused, or else with the last stakes."""
    rules, last = offer.rules, offer.last
    stakes = {"main": last.main, **last.sides} if last else {"main": rules.min_bet * CHIP}
    filled = {key: str(stake // CHIP) for key, stake in stakes.items()}
    if draft:
        filled = {"main": draft.main, **draft.sides}

    def field(key: str, label: Text, description: Text) -> forms.Field:
        default = filled.get(key) or None
        return forms.Field(
            key, say(label), say(description), default, None, key == "main", MAX_LENGTH
        )

    fields = [field("main", MAIN_BET, how_much(rules))]
    if rules.side_bets:
        fields += [field(key, side.name, side.form_help) for key, side in SIDE_BETS.items()]
    title = msg("Bet · balance {balance}", balance=chips(offer.balance))
    if not offer.waits_for:
        return forms.form(say(title), "stake", table, fields=fields)
    title = msg("Change bet · balance {balance}", balance=chips(offer.balance))
    return forms.form(say(title), "change-stake", table, offer.waits_for, fields=fields)
