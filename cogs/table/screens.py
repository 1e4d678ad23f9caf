"""The form behind Bet."""

from collections.abc import Callable

import discord

from bot.casino.parsing.amounts import MAX_LENGTH
from bot.casino.parsing.stakes import MAIN_BET, TypedBet
from bot.casino.request import Request
from bot.engine.chips import CHIP, chips
from bot.engine.names import PERFECT_PAIRS, TWENTY_ONE_PLUS_THREE
from bot.ui import forms
from bot.ui.table.bet_form import how_much
from bot.words import Language, Text, msg
from cogs.table.logic.seating import Offer

_DRAFT_MS = 10 * 60_000


class Drafts:
    """What each player typed into a form that was refused, for a few minutes and in memory only."""

    def __init__(self, elapsed: Callable[[], int]) -> None:
        self._elapsed = elapsed
        self._drafts: dict[tuple[int, int], tuple[TypedBet, int]] = {}

    def keep(self, request: Request, typed: TypedBet) -> None:
        now = self._elapsed()
        self._drafts = {key: draft for key, draft in self._drafts.items() if draft[1] > now}
        self._drafts[request.channel, request.user] = typed, now + _DRAFT_MS

    def get(self, request: Request) -> TypedBet | None:
        typed, until = self._drafts.get((request.channel, request.user), (None, 0))
        return typed if until > self._elapsed() else None

    def drop(self, request: Request) -> None:
        self._drafts.pop((request.channel, request.user), None)


def bet_form(table: int, offer: Offer, draft: TypedBet | None, say: Language) -> discord.ui.Modal:
    """Return the form, filled in with a `draft` that was refused, or else with the last stakes."""
    rules, last = offer.rules, offer.last
    stakes = (last.main, last.pairs, last.trio) if last else (rules.min_bet * CHIP, 0, 0)
    filled = draft or TypedBet(*[str(stake // CHIP) if stake else "" for stake in stakes])

    def field(name: str, label: Text, description: Text) -> forms.Field:
        default = getattr(filled, name) or None
        return forms.Field(
            name, say(label), say(description), default, None, name == "main", MAX_LENGTH
        )

    fields = [field("main", MAIN_BET, how_much(rules))]
    if rules.side_bets:
        pair = msg("Side bet. Pays 6:1 to 25:1 if your first two cards are a pair.")
        poker = msg("Side bet. Pays 5:1 to 100:1 if yours and the dealer's make a poker hand.")
        fields += [field("pairs", PERFECT_PAIRS, pair), field("trio", TWENTY_ONE_PLUS_THREE, poker)]
    title = msg("Bet · balance {balance}", balance=chips(offer.balance))
    if offer.is_waiting:
        title = msg("Change bet · balance {balance}", balance=chips(offer.balance))
    return forms.form(say(title), "stake", table, fields=fields)
