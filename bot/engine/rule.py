"""What describes one rule: its values, its words, and where it is shown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import field
from typing import Any, NamedTuple, TypeVar

from bot.engine.refusal import Refusal
from bot.words import Message, either, msg, msg_in

T = TypeVar("T")

# The setup panel's buttons hold a group's place in this, so a new group goes at the end.
GROUPS = LIMITS, PACE, DEALER, MOVES, EXTRAS = (
    msg_in("group of rules", "Limits"),
    msg_in("group of rules", "Pace"),
    msg_in("group of rules", "Dealer"),
    msg_in("group of rules", "Moves"),
    msg_in("group of rules", "Extras"),
)
_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Rule(NamedTuple):
    group: Message
    name: Message  # a label, of up to 45 characters
    meaning: Message  # of up to 100 characters
    says: Callable[[Any], Message]  # one value in words that stand alone: "Blackjack pays 6:5"
    values: Sequence[Any] = (True, False)
    of_play: bool = False  # it changes the odds, so presets set it and the coach follows it
    needs_hands: int = 1  # it can come into play only if `max_hands` is at least this
    unit: str = ""  # what may be typed after its number

    def field(self, default: T) -> T:
        """Make this a field of `Rules`."""
        return field(default=default, metadata={"rule": self})

    def read(self, text: str) -> object:
        """Return the value that some typed text stands for, or else the text."""
        text = text.strip().lower()
        if isinstance(self.values, range):
            digits = text.removesuffix(self.unit)
            if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", digits):
                digits = re.sub("[, ]", "", digits)
            return int(digits) if digits.isdecimal() and len(digits) < 20 else text
        return text in _TRUE if text in _TRUE + _FALSE and True in self.values else text

    def check(self, key: str, value: object) -> None:
        if type(value) is type(self.values[0]) and value in self.values:
            return
        typed = repr(str(value)[:40])
        if isinstance(self.values, range):
            raise Refusal(
                msg(
                    "{rule} must be a whole number from {least} to {most}, not {typed}.",
                    rule=key,
                    least=self.values[0],
                    most=self.values[-1],
                    typed=typed,
                )
            )
        values = either(str(allowed).lower() for allowed in self.values)
        raise Refusal(
            msg("{rule} must be {values}, not {typed}.", rule=key, values=values, typed=typed)
        )
