"""A table's rules, and reading them from text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from bot.engine.chips import CHIP, MAX_BET
from bot.engine.refusal import Refusal
from bot.words import either, figure, msg

NATURAL_PAYS = {"3:2": (3, 2), "6:5": (6, 5), "1:1": (1, 1)}

# Rules that are not listed here are true or false.
ALLOWED: Mapping[str, range | tuple[str, ...]] = {
    "decks": range(1, 9),
    "blackjack_pays": tuple(NATURAL_PAYS),
    "double_on": ("any", "9-11", "10-11"),
    "max_hands": range(1, 5),
    "penetration": range(91),
    "min_bet": range(1, MAX_BET // CHIP + 1),
    "max_bet": range(1, MAX_BET // CHIP + 1),
    "seats": range(1, 8),
    "tables": range(1, 26),
    "pace": ("together", "turns"),
    "bet_seconds": range(1, 601),
    "turn_seconds": range(1, 601),
}
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


@dataclass(frozen=True, slots=True)
class Rules:
    """Every rule of a table. `min_bet` and `max_bet` are in whole chips.

    Older records lack a new rule, so its default must be how the game went without it.
    """

    decks: int = 6
    hit_soft_17: bool = False
    blackjack_pays: str = "3:2"
    double_on: str = "any"
    double_after_split: bool = True
    max_hands: int = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: bool = True
    peek: bool = True
    penetration: int = 75
    side_bets: bool = True
    hints: bool = True
    min_bet: int = 5
    max_bet: int = 10_000
    seats: int = 7
    tables: int = 10
    pace: str = "together"
    bet_seconds: int = 15
    turn_seconds: int = 45

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if type(value) is not field.type or value not in ALLOWED.get(field.name, (True, False)):
                raise _wrong(field.name, value)
        if self.min_bet > self.max_bet:
            raise Refusal(
                msg(
                    "The minimum bet ({least}) cannot be above the maximum ({most}).",
                    least=figure(self.min_bet),
                    most=figure(self.max_bet),
                )
            )

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """Return these rules with some keys changed. Values may be typed text."""
        values: dict[str, Any] = {}
        for typed, value in changes.items():
            key = typed.strip().lower().replace("-", "_")
            if key not in KEYS:
                raise Refusal(
                    msg(
                        "There is no rule {typed}. The rules are: {rules}.",
                        typed=repr(typed[:40]),
                        rules=", ".join(KEYS),
                    )
                )
            values[key] = _read(key, value) if isinstance(value, str) else value
        return replace(self, **values)

    def as_dict(self) -> dict[str, int | bool | str]:
        return {key: getattr(self, key) for key in KEYS}

    def doubles(self, total: int, soft: bool) -> bool:
        """Say whether two cards with this total may be doubled."""
        if self.double_on == "any":
            return True
        return not soft and (9 if self.double_on == "9-11" else 10) <= total <= 11


KEYS = tuple(field.name for field in fields(Rules))
# Every record of rules has these, and the first fairness scheme hashes them. Never add to them.
FIRST_KEYS = (
    *("decks", "hit_soft_17", "blackjack_pays", "double_on", "double_after_split", "max_hands"),
    *("resplit_aces", "hit_split_aces", "surrender", "peek", "penetration", "side_bets", "hints"),
    *("min_bet", "max_bet", "seats", "tables", "pace", "bet_seconds", "turn_seconds"),
)


def _read(key: str, text: str) -> object:
    text = text.strip().lower()
    allowed = ALLOWED.get(key)
    if allowed is None:
        return _TRUTH.get(text, text)
    if isinstance(allowed, range):
        digits = text.removesuffix("%") if key == "penetration" else text
        if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", digits):
            digits = re.sub("[, ]", "", digits)
        return int(digits) if digits.isdecimal() and len(digits) < 20 else text
    return text


def _wrong(key: str, value: object) -> Refusal:
    allowed = ALLOWED.get(key, ("true", "false"))
    typed = repr(str(value)[:40])
    if isinstance(allowed, range):
        return Refusal(
            msg(
                "{rule} must be a whole number from {least} to {most}, not {typed}.",
                rule=key,
                least=allowed[0],
                most=allowed[-1],
                typed=typed,
            )
        )
    return Refusal(
        msg("{rule} must be {values}, not {typed}.", rule=key, values=either(allowed), typed=typed)
    )
