"""What managers do with tournaments: start one, end it early, or cancel it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.parsing.amounts import parse_fixed_amount
from bot.casino.parsing.durations import parse_duration
from bot.casino.parsing.time_zones import read_time_zone
from bot.casino.request import Request
from bot.casino.servers import change_settings
from bot.engine import CHIP, Refusal, Rules, chips
from bot.engine.money import MAX_BET
from bot.store import DAY_MS, Account, Transaction, Wallets, servers
from bot.words import joined, msg
from cogs.tournaments.queries import schedule
from cogs.tournaments.queries.schedule import WEEK_MS, State, Tournament

_USUAL_HANDS, MOST_HANDS = 20, 500
_USUAL_STACK, _LEAST_STACK, _MOST_STACK = 1000 * CHIP, 10 * CHIP, 10**6 * CHIP
_LONGEST_SECONDS = 31 * DAY_MS // 1000


class Terms(NamedTuple):
    """A tournament as a manager typed it. None stands for the default."""

    duration: str | None = None
    hands: int | None = None
    starts_in: str | None = None
    weekly: bool = False
    prizes: tuple[str | None, ...] = (None, None, None)
    role: int | None = None
    stack: str | None = None
    min_bet: str | None = None
    max_bet: str | None = None
    time_zone: str | None = None  # the server keeps it


async def check(casino: Casino, request: Request, terms: Terms) -> tuple[Tournament, str]:
    """Return the tournament that these terms would start now and its time zone, or refuse them."""
    here = await casino.servers.rules_for_betting(request)
    settings = (await casino.servers.get(request.guild)).settings
    asked = _read(terms, request, here, settings.unit, casino.clock.now())
    with _naming("time_zone"):
        zone = read_time_zone(terms.time_zone) if terms.time_zone else settings.time_zone
    await casino.database.read(_check_none_is_on, request.guild)
    return asked, zone


async def start(casino: Casino, request: Request, terms: Terms) -> Tournament:
    asked, zone = await check(casino, request, terms)

    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> Tournament:
        await _check_none_is_on(tx, request.guild)
        if terms.time_zone:
            await change_settings(tx, manager, {"time_zone": zone}, wallets.now)
        made = await schedule.create(tx, asked)
        await _record(tx, manager, "tournament", made, wallets.now)
        return made

    try:
        return await casino.bank.transact(request, work)
    finally:
        casino.servers.forget(request.guild)
        casino.stored_work.look(request.guild)


async def stop(casino: Casino, request: Request, number: int, cancel: bool) -> Tournament:
    """End a tournament now, with places and prizes, or cancel it and any weekly series."""

    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> Tournament:
        found, now = await schedule.get(tx, request.guild, number, lock=True), wallets.now
        if not found or found.state is not State.OPEN or not (cancel or found.is_running(now)):
            raise Refusal(msg("The tournament is over."))
        if cancel:
            await schedule.cancel(tx, request.guild)
        else:
            await schedule.update(tx, number, ends_at=now)
        await _record(tx, manager, "tournament-cancel" if cancel else "tournament-end", found, now)
        return found

    return await casino.bank.transact(request, work)


async def _check_none_is_on(tx: Transaction, guild: int) -> None:
    if await schedule.current(tx, guild):
        raise Refusal(
            msg(
                "This server already has a tournament running or coming up, and can have only one "
                "at a time. To end or cancel it, use `/blackjack-admin tournament` with no "
                "options."
            )
        )


async def _record(
    tx: Transaction, manager: Account, action: str, tournament: Tournament, now: int
) -> None:
    facts = {"tournament": tournament.id, "channel": tournament.channel}
    await servers.record_action(tx, manager.guild, now, manager.id, action, None, facts)


def _read(terms: Terms, request: Request, here: Rules, unit: str, now: int) -> Tournament:
    """Return the tournament that a manager asks for, with no id yet, or refuse its terms."""

    def amount(option: str, typed: str | None, usual: int, least: int, most: int) -> int:
        with _naming(option):
            value = parse_fixed_amount(typed, unit) if typed else usual
            if not least <= value <= most:
                limits = {"least": chips(least), "most": chips(most)}
                raise Refusal(msg("Choose from {least} to {most}.", **limits))
        return value

    def length(option: str, typed: str | None) -> int:
        with _naming(option):
            limits = msg("Choose from one minute to 31 days.")
            return parse_duration(typed, _LONGEST_SECONDS, limits) * 1000 if typed else 0

    lasts = length("duration", terms.duration)
    if terms.weekly and lasts > WEEK_MS:
        raise Refusal(msg("A weekly tournament can last a week at most."))
    starts = now + length("starts_in", terms.starts_in)
    stack = amount("stack", terms.stack, _USUAL_STACK, _LEAST_STACK, _MOST_STACK)
    hundredth, half = max(stack // CHIP // 100, 1) * CHIP, stack // CHIP // 2 * CHIP
    most = amount("max_bet", terms.max_bet, half, CHIP, MAX_BET)
    least = amount("min_bet", terms.min_bet, min(hundredth, most), CHIP, MAX_BET)
    with _naming("min_bet"):
        if least > stack:
            whole = chips(stack)
            raise Refusal(
                msg("That is more than the stack of {stack}, so nobody could bet.", stack=whole)
            )
        if least > most:
            why = msg("The largest bet is half the stack unless you set `max_bet`.")
            above = msg("That is more than the largest bet, which is {most}.", most=chips(most))
            raise Refusal(joined([above, None if terms.max_bet else why]))
    options = zip(("first_prize", "second_prize", "third_prize"), terms.prizes, strict=True)
    prizes = [amount(option, typed, 0, 0, MAX_BET) for option, typed in options]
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
        hands=terms.hands or _USUAL_HANDS,
        stack=stack,
        rules=rules,
        prizes=tuple(filter(None, prizes)),
        role=terms.role,
        repeat_ms=lasts if terms.weekly else 0,
    )


@contextmanager
def _naming(option: str) -> Iterator[None]:
    """Begin any refusal with the option that it is about."""
    try:
        yield
    except Refusal as refusal:
        about = msg("**{field}:** {problem}", field=f"`{option}`", problem=refusal.message)
        raise Refusal(about) from None
