"""Reading the terms of a tournament as a manager typed them."""

from dataclasses import replace
from typing import NamedTuple

from bot.casino.parsing.amounts import parse_fixed_amount
from bot.casino.parsing.durations import parse_duration
from bot.casino.request import Request
from bot.engine import CHIP, Refusal, Rules, chips
from bot.engine.money import MAX_BET
from bot.store import DAY_MS
from bot.words import msg
from cogs.tournaments.queries.schedule import WEEK_MS, Tournament

USUAL_HANDS, MOST_HANDS = 20, 500
_USUAL_STACK, _LEAST_STACK, _MOST_STACK = 1000 * CHIP, 10 * CHIP, 10**6 * CHIP
_LONGEST_SECONDS = 31 * DAY_MS // 1000


class Terms(NamedTuple):
    """Empty text stands for the default."""

    duration: str
    hands: int = USUAL_HANDS
    starts_in: str = ""
    weekly: bool = False
    stack: str = ""
    min_bet: str = ""
    max_bet: str = ""
    prizes: tuple[str, ...] = ()
    role: int | None = None


def read_terms(terms: Terms, request: Request, here: Rules, unit: str, now: int) -> Tournament:
    """Return the tournament that a manager asks for, with no id yet.

    `here` are the rules of their channel, and `unit` is the server's name for chips.
    """

    def amount(option: str, typed: str, usual: int, least: int, most: int) -> int:
        try:
            value = parse_fixed_amount(typed, unit) if typed else usual
            if not least <= value <= most:
                limits = {"least": chips(least), "most": chips(most)}
                raise Refusal(msg("Choose from {least} to {most}.", **limits))
        except Refusal as refusal:
            raise _about(option, refusal) from None
        return value

    lasts = _length("duration", terms.duration)
    if terms.weekly and lasts > WEEK_MS:
        raise Refusal(msg("A weekly tournament can last a week at most."))
    starts = now + (_length("starts_in", terms.starts_in) if terms.starts_in else 0)
    stack = amount("stack", terms.stack, _USUAL_STACK, _LEAST_STACK, _MOST_STACK)
    hundredth, half = max(stack // CHIP // 100, 1) * CHIP, stack // CHIP // 2 * CHIP
    most = amount("max_bet", terms.max_bet, half, CHIP, MAX_BET)
    least = amount("min_bet", terms.min_bet, min(hundredth, most), CHIP, min(most, stack))
    prizes = [
        amount(option, typed, 0, 0, MAX_BET)
        for option, typed in zip(
            ("first_prize", "second_prize", "third_prize"), terms.prizes, strict=False
        )
    ]
    if prizes != sorted(prizes, reverse=True):
        raise Refusal(msg("A lower place can't have a larger prize than a higher one."))
    rules = replace(
        here,
        min_bet=least // CHIP,
        max_bet=most // CHIP,
        hints=False,
        side_bets=False,
        seats=1,
        turn_seconds=Rules().turn_seconds,
        solo_seconds=Rules().solo_seconds,
    )
    return Tournament(
        id=0,
        guild=request.guild,
        channel=request.channel,
        announce_at=now,
        starts_at=starts,
        ends_at=starts + lasts,
        hands=terms.hands,
        stack=stack,
        rules=rules,
        prizes=tuple(filter(None, prizes)),
        role=terms.role,
        repeat_ms=lasts if terms.weekly else 0,
    )


def _length(option: str, typed: str) -> int:
    limits = msg("Choose from one minute to 31 days.")
    try:
        return parse_duration(typed, _LONGEST_SECONDS, limits) * 1000
    except Refusal as refusal:
        raise _about(option, refusal) from None


def _about(option: str, refusal: Refusal) -> Refusal:
    return Refusal(msg("**{field}:** {problem}", field=f"`{option}`", problem=refusal.message))
