"""The committed shoe. docs/fairness.md specifies every byte of it; neither may ever change."""

import hmac
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from hashlib import sha256
from itertools import count
from secrets import token_bytes
from typing import NamedTuple

from bot.cards import Card
from bot.engine.bets import Bet
from bot.engine.rules import FIRST_KEYS, Rules
from bot.engine.shoe import Draw, Shoe

SECRET_BYTES = 32


class Seal(NamedTuple):
    """A round's secret and the commitment to it, which is event `version` of the log."""

    round: int
    commitment: str
    secret: bytes
    version: int = 0

    def __repr__(self) -> str:
        return f"Seal(round={self.round}, commitment={self.commitment!r})"


def commit_to(channel: int, table: int, round_number: int, secret: bytes) -> str:
    fields = ("cutcard-commit-1", str(channel), str(table), str(round_number), secret.hex())
    return _digest(fields).hex()


def hash_seed(typed: str) -> str:
    """Return what the log keeps of a player's seed."""
    return sha256(typed.encode(errors="replace")).hexdigest() if typed else ""


def committed_draws(seal: Seal, rules: Rules, shoe: Shoe, bets: Iterable[Bet]) -> Draw:
    """Return the draws of the round that starts with this shoe and these bets."""
    fields = ["cutcard-draw-1", seal.commitment, _rules_text(rules), shoe_text(shoe)]
    for bet in bets:
        fields += (bet.interaction, bet.seed)
    context = _digest(fields)

    def draw(left: Shoe, drawn: int) -> Card:
        return left.card_at(pick(_numbers(seal.secret, context, drawn), left.size))

    return draw


def pick(numbers: Iterable[int], size: int) -> int:
    """Turn uniform 64-bit numbers into a uniform one below `size`, by rejection sampling."""
    limit = 2**64 - 2**64 % size
    for number in numbers:
        if number < limit:
            return number % size
    raise ValueError("the numbers ran out")


def shoe_text(shoe: Shoe) -> str:
    """Write a shoe as 52 digits, one count for each card."""
    return bytes(shoe.counts).hex()[1::2]


class Chance(NamedTuple):
    """All the randomness that the engine uses."""

    new_secret: Callable[[], bytes] = partial(token_bytes, SECRET_BYTES)
    draws: Callable[[Seal, Rules, Shoe, Iterable[Bet]], Draw] = committed_draws


def _numbers(secret: bytes, context: bytes, drawn: int) -> Iterator[int]:
    for attempt in count():
        message = context + drawn.to_bytes(4) + attempt.to_bytes(4)
        yield int.from_bytes(hmac.digest(secret, message, "sha256")[:8])


def _digest(fields: Iterable[str]) -> bytes:
    encoded = [field.encode() for field in fields]
    return sha256(b"".join([len(field).to_bytes(4) + field for field in encoded])).digest()


@lru_cache(maxsize=256)
def _rules_text(rules: Rules) -> str:
    return ",".join(f"{key}={getattr(rules, key)}".lower() for key in sorted(FIRST_KEYS))
