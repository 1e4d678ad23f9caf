"""The short form in which the log stores the kinds of event that every round has.

Their keys would be a quarter of a round's space on disk. So each is a list: its type, the values of
its usual keys, and then an object with any other keys. A bet is shortened likewise.

>>> short = shorten({"type": "moved", "player": 7, "move": "stand", "at": 5, "forced": "idle"})
>>> short
['moved', 7, 'stand', 5, None, {'forced': 'idle'}]
>>> lengthen(short)
{'type': 'moved', 'player': 7, 'move': 'stand', 'at': 5, 'forced': 'idle'}

Rarer events, and all that the first release stored, are objects. Exports have only objects.
"""

from typing import Any

# These are the stored format, and never change. A new field lands in the closing object.
_KEYS = {
    "bet_placed": ("type", "bet", "at"),
    "dealt": ("type", "round", "at", "bets", "shoe", "cards", "hole"),
    "moved": ("type", "player", "move", "at", "card"),
    "dealer_played": ("type", "cards"),
    "settled": ("type", "player", "staked", "returned"),
    "round_ended": ("type", "at", "secret"),
    "committed": ("type", "round", "commitment", "secret", "scheme"),
}
_BET_KEYS = "player", "main"


def shorten(event: dict[str, Any]) -> object:
    """Shorten what `codec.encode` has written. This takes the keys out of `event`."""
    if event["type"] not in _KEYS:
        return event
    if "bet" in event:
        event["bet"] = _as_list(event["bet"], _BET_KEYS)
    if "bets" in event:
        event["bets"] = [_as_list(bet, _BET_KEYS) for bet in event["bets"]]
    return _as_list(event, _KEYS[event["type"]])


def lengthen(stored: object) -> object:
    """Return a stored event as `codec.decode` reads it. Raise ValueError for a malformed list."""
    if not isinstance(stored, list):
        return stored
    try:
        event = _as_object(stored, _KEYS[stored[0]])
        if "bet" in event:
            event["bet"] = _as_object(event["bet"], _BET_KEYS)
        if "bets" in event:
            event["bets"] = [_as_object(bet, _BET_KEYS) for bet in event["bets"]]
    except (LookupError, TypeError):
        raise ValueError("has an event of no known form") from None
    return event


def _as_list(data: dict[str, Any], keys: tuple[str, ...]) -> list[object]:
    values = [data.pop(key, None) for key in keys]
    return [*values, data] if data else values


def _as_object(values: list[Any], keys: tuple[str, ...]) -> dict[str, Any]:
    data = {key: values[at] for at, key in enumerate(keys) if values[at] is not None}
    return {**data, **values[-1]} if len(values) > len(keys) else data
