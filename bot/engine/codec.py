"""Events as JSON values. The names here are the stored format: add to them, never change them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from functools import lru_cache, partial
from string import hexdigits
from typing import Any, TypeVar, get_args

from bot.cards import Card
from bot.engine import events
from bot.engine.bets import Bet
from bot.engine.events import Event, Refund
from bot.engine.fairness import SCHEME, SECRET_BYTES, shoe_text
from bot.engine.hands import Move
from bot.engine.refusal import Refusal
from bot.engine.rules import FIRST_KEYS, KEYS, Rules
from bot.engine.shoe import CARDS, Shoe
from bot.engine.side_bets import SIDE_BETS

T = TypeVar("T")

# An event's `type` is the name of its class, as in `bet_placed`, so none may be renamed.
_NAMES = {kind: re.sub(r"\B([A-Z])", r"_\1", kind.__name__).lower() for kind in get_args(Event)}
_TYPES: Mapping[str, type[Event]] = {name: kind for kind, name in _NAMES.items()}
_FIELDS: Mapping[type, list[tuple[str, object]]] = {
    kind: [(field.name, field.default) for field in fields(kind)] for kind in (*_NAMES, Bet, Refund)
}
# Cards are written as `AS` and `TH`, because ASCII survives any editor.
_CARD_NAMES = {(c.rank, c.suit): c.rank.replace("10", "T") + c.suit.name[0] for c in CARDS}
_CARDS = dict(zip(_CARD_NAMES.values(), CARDS, strict=True))


def encode(event: Event) -> dict[str, Any]:
    """Write an event. Fields that hold their default are left out."""
    return _write(event, {"type": _NAMES[type(event)]})


def decode(data: object) -> Event:
    """Read an event, ignoring keys that it does not have. Raise ValueError for anything wrong."""
    name = _exactly(dict, data).get("type")
    if not isinstance(name, str) or name not in _TYPES:
        raise ValueError("its type is missing or unknown")
    return _read(_TYPES[name], data)


def stray_keys(data: dict[str, Any]) -> set[str]:
    """Return the keys that `decode` ignored in an event that it has read."""
    if stray := data.keys() - _keys(_TYPES[data["type"]]) - {"type"}:
        return stray
    bets = [data["bet"]] if "bet" in data else data.get("bets", ())
    in_bets = {key for bet in bets for key in bet} - (_keys(Bet) - {"sides"}) - set(SIDE_BETS)
    in_refunds = {key for refund in data.get("refunds", ()) for key in refund} - _keys(Refund)
    return in_bets | in_refunds | set(data.get("rules", ())).difference(KEYS)


def _keys(kind: type) -> set[str]:
    return {name for name, _ in _FIELDS[kind]}


def read_rules(data: object) -> Rules:
    """Read a set of rules. Equal sets become one object, which thousands of tables share."""
    values = _exactly(dict, data)
    if missing := [key for key in FIRST_KEYS if key not in values]:
        raise ValueError(f"the rule {missing[0]} is missing")
    values = _implied_rules(values) | values
    try:
        return _rules(**{key: values[key] for key in KEYS})
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    except TypeError:
        raise ValueError("a rule cannot be a list or an object") from None


_rules = lru_cache(maxsize=256, typed=True)(Rules)
_DEFAULT_RULES = Rules().as_dict()


def _implied_rules(record: Mapping[str, object]) -> dict[str, object]:
    """Return what a record means for each rule that it lacks, as one older than the rule does."""
    # Before `solo_seconds`, a lone player had `turn_seconds` too, but ten minutes in place of 45.
    seconds = record["turn_seconds"]
    return _DEFAULT_RULES | {"solo_seconds": 600 if seconds == 45 else seconds}


def write_rules(rules: Rules) -> dict[str, object]:
    """Leave out a later rule if its absence means the same, so that old records never change."""
    values = rules.as_dict()
    implied = _implied_rules(values)
    return {key: v for key, v in values.items() if key in FIRST_KEYS or v != implied[key]}


def _write(value: Event | Bet | Refund, data: dict[str, Any]) -> dict[str, Any]:
    for name, default in _FIELDS[type(value)]:
        held = getattr(value, name)
        if name == "sides":  # each side bet's stake is a key of the bet itself
            data |= held
        elif default is MISSING or held != default:
            data[name] = _WRITERS[name](held) if name in _WRITERS else held
    return data


def _read(kind: type[T], data: object) -> T:
    given = _exactly(dict, data)
    values: dict[str, object] = {}
    for name, default in _FIELDS[kind]:
        if name == "sides":
            values[name] = {key: _read_field(key, given[key]) for key in SIDE_BETS if key in given}
        elif name in given:
            values[name] = _read_field(name, given[name])
        elif default is MISSING:
            raise ValueError(f"{name} is missing")
    return kind(**values)


def _read_field(name: str, value: object) -> object:
    try:
        return _READERS.get(name, _count)(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _exactly(kind: type[T], value: object) -> T:
    if type(value) is not kind:
        wanted = {dict: "an object", list: "a list", str: "text", bool: "true or false"}
        raise ValueError(f"expected {wanted.get(kind, 'a whole number')}")
    return value


def _count(value: object) -> int:
    if not 0 <= (number := _exactly(int, value)) < 2**63:
        raise ValueError("the number is out of range")
    return number


def _scheme(value: object) -> int:
    if not 1 <= (number := _exactly(int, value)) <= SCHEME:
        raise ValueError(f"this release knows fairness schemes up to {SCHEME}")
    return number


def _text(value: object) -> str:
    if len(text := _exactly(str, value)) > 64 or not text.isascii():
        raise ValueError("expected at most 64 ASCII characters")
    return text


def _secret(value: object) -> bytes:
    if len(text := _exactly(str, value)) != 2 * SECRET_BYTES or text.strip(hexdigits):
        raise ValueError(f"expected {2 * SECRET_BYTES} hex digits")
    return bytes.fromhex(text)


def _card(value: object) -> Card:
    return _CARDS.get(text := _text(value)) or Card.parse(text)


def _shoe(value: object) -> Shoe:
    if len(text := _text(value)) != len(CARDS) or not text.isdecimal() or not int(text):
        raise ValueError(f"expected {len(CARDS)} digits")
    return Shoe(tuple(map(int, text)))


_WRITERS: Mapping[str, Callable[[Any], object]] = {
    "rules": write_rules,
    "secret": bytes.hex,
    "shoe": shoe_text,
    "bet": lambda bet: _write(bet, {}),
    "bets": lambda bets: [_write(bet, {}) for bet in bets],
    "refunds": lambda refunds: [_write(refund, {}) for refund in refunds],
    "card": lambda card: _CARD_NAMES[card.rank, card.suit],
    "hole": lambda card: _CARD_NAMES[card.rank, card.suit],
    "cards": lambda cards: " ".join([_CARD_NAMES[card.rank, card.suit] for card in cards]),
}
# Any other field is a count: a player's or a round's number, an amount or a time.
_READERS: Mapping[str, Callable[[Any], object]] = {
    "rules": read_rules,
    "secret": _secret,
    "shoe": _shoe,
    "bet": lambda bet: _read(Bet, bet),
    "bets": lambda bets: tuple([_read(Bet, bet) for bet in _exactly(list, bets)]),
    "refunds": lambda refunds: tuple([_read(Refund, each) for each in _exactly(list, refunds)]),
    "card": _card,
    "hole": _card,
    "cards": lambda cards: tuple(map(_card, _exactly(str, cards).split())),
    "move": lambda move: Move(_text(move)),
    "forced": lambda forced: events.Forced(_text(forced)),
    "scheme": _scheme,
    **dict.fromkeys(("commitment", "interaction", "seed"), _text),
    **dict.fromkeys(("unannounced", "after_restart", "could_pay"), partial(_exactly, bool)),
}
