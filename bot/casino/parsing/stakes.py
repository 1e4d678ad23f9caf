"""Reading the fields of a typed bet. A refusal names the field at fault, and its limits."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.casino.parsing.amounts import needs_balance, parse_amount
from bot.engine import CHIP, Refusal, Rules, chips
from bot.engine.bets import limits
from bot.engine.fairness import hash_seed
from bot.engine.side_bets import SIDE_BETS
from bot.store.commits import Broke
from bot.store.servers import Settings
from bot.words import Message, figure, joined, msg, msg_in

MAX_SEED_LENGTH = 100
MAIN_BET = msg_in("a field of the bet form", "Bet")


class BadField(Refusal):
    """One field of a bet must be typed again."""


class TypedBet(NamedTuple):
    """A bet as the player typed it."""

    main: str
    sides: Mapping[str, str] = {}
    seed: str = ""


def read_seed(typed: str) -> str:
    """Return the hash that is kept of a seed, or nothing if it is blank."""
    if len(typed) > MAX_SEED_LENGTH:
        raise Refusal(msg("A seed can be at most {most} characters long.", most=MAX_SEED_LENGTH))
    return hash_seed(typed.strip())


def read_stakes(
    typed: TypedBet, balance: int, rules: Rules, settings: Settings
) -> tuple[int, dict[str, int]]:
    """Return the main bet and the side bets."""
    ceiling = rules.max_bet * CHIP

    def read(field: Message, text: str, funds: int, least: int, its_limits: Message) -> int:
        try:
            amount = parse_amount(text, balance=funds, ceiling=ceiling, unit=settings.unit)
            if not least <= amount <= ceiling:
                raise Refusal(msg("You can't bet {amount}.", amount=chips(amount)))
        except Refusal as refusal:
            problem = joined([refusal.message, its_limits])
            raise BadField(msg("**{field}:** {problem}", field=field, problem=problem)) from None
        return amount

    side_limits = msg(
        "A side bet here can be up to {most}, or left blank.", most=figure(rules.max_bet)
    )
    sides = {
        key: read(SIDE_BETS[key].name, text, balance, 0, side_limits)
        for key, text in typed.sides.items()
        if text.strip()
    }
    # `all` and `half` mean what is left after the side bets.
    left, least = max(balance - sum(sides.values()), 0), rules.min_bet * CHIP
    if needs_balance(typed.main, settings.unit) and left < least:
        raise Broke(least + sum(sides.values()), balance)
    return read(MAIN_BET, typed.main, left, least, limits(rules)), sides
