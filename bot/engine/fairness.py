"""The two fairness schemes. docs/fairness.md specifies every byte; none may ever change.

Only scheme 2 makes new seals. Scheme 1 checks old rounds, and finishes one that is in play.
"""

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
SCHEME = 2
# The rules that can decide who gets which card. `penetration` acts through the shoe, which is
# sealed itself. A further rule of this kind needs a new scheme.
SEALED_KEYS = (
    *("decks", "double_after_split", "double_on", "hit_soft_17", "hit_split_aces", "max_hands"),
    *("pace", "peek", "resplit_aces", "surrender"),
)


class Seal(NamedTuple):
    """A round's secret and the commitment to it. Both are empty until the round before ends.

    `version` is the first event of the log that can belong to the round.
    """

    round: int
    commitment: str
    secret: bytes
    version: int = 0
    scheme: int = SCHEME
    resealed: bool = False  # a change of rules replaced the commitment before this one
    after_restart: bool = False  # a restart did, and the secret too

    def __repr__(self) -> str:
        return f"Seal(round={self.round}, commitment={self.commitment!r})"


def commit_to(channel: int, table: int, seal: Seal, rules: Rules, shoe: Shoe) -> str:
    """Return what `seal.commitment` must be, for a round dealt by these rules from this shoe."""
    fields = str(channel), str(table), str(seal.round), seal.secret.hex()
    if seal.scheme == 1:
        return _digest(["cutcard-commit-1", *fields]).hex()
    cards = _rules_text(rules, SEALED_KEYS), shoe_text(shoe)
    return _digest(["cutcard-seal-2", *fields, *cards]).hex()


def hash_seed(typed: str) -> str:
    """Return what the log keeps of a player's seed."""
    return sha256(typed.encode(errors="replace")).hexdigest() if typed else ""


def committed_draws(seal: Seal, rules: Rules, shoe: Shoe, bets: Iterable[Bet]) -> Draw:
    """Return the draws of the round that starts with this shoe and these bets."""
    if seal.scheme == 1:
        fields = ["cutcard-draw-1", seal.commitment, _rules_text(rules, FIRST_KEYS)]
        fields += [shoe_text(shoe), *[text for bet in bets for text in (bet.interaction, bet.seed)]]
    else:
        # A sorted set, so that neither the order of seats nor a seat with no seed moves a card.
        fields = ["cutcard-draw-2", seal.commitment, *sorted({bet.seed for bet in bets} - {""})]
    keyed = hmac.new(seal.secret, _digest(fields), "sha256")

    def draw(left: Shoe, drawn: int) -> Card:
        return left.card_at(pick(_numbers(keyed, drawn), left.size))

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


def _numbers(keyed: hmac.HMAC, drawn: int) -> Iterator[int]:
    """Yield the numbers for one card: HMACs of the round's context, `drawn` and a counter.

    `keyed` holds the secret and the context already, and copying it is quicker than starting anew.
    """
    for attempt in count():
        mac = keyed.copy()
        mac.update(drawn.to_bytes(4) + attempt.to_bytes(4))
        yield int.from_bytes(mac.digest()[:8])


def _digest(fields: Iterable[str]) -> bytes:
    encoded = map(str.encode, fields)
    return sha256(b"".join([len(field).to_bytes(4) + field for field in encoded])).digest()


@lru_cache(maxsize=256)
def _rules_text(rules: Rules, keys: tuple[str, ...]) -> str:
    return ",".join(f"{key}={getattr(rules, key)}".lower() for key in sorted(keys))
