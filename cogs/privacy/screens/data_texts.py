"""Texts in `/blackjack mydata`'s JSON that programs may read, so they are never translated."""

from collections.abc import Mapping
from typing import Any

from bot.coach.mistakes import Mistake
from bot.engine.chips import chips
from bot.store.servers import Action


def mistake_key(mistake: Mistake) -> str:
    """Write `hit|on hard 16 against 6|stand`."""
    move, hand, total, upcard, best = mistake
    pair = f"on a pair of {'ace' if total == 1 else total}s "
    held = {"insurance": "", "pair": pair}.get(hand, f"on {hand} {total} ")
    return f"{move}|{held}against {'an ace' if upcard == 1 else upcard}|{best}"


def action_detail(action: Action) -> str:
    """Write `server default: decks=2`. Other kinds of action give their facts as `key=value`."""
    match action.action, action.facts:
        case "rules", {"channel": channel, "changes": changes}:
            where = f"channel {channel}" if channel else "server default"
            return f"{where}: {_pairs(changes) or 'no change'}"
        case "settings", {"changes": changes}:
            return _pairs(changes) or "no change"
        case "grant" | "take", {"amount": amount}:
            return chips(amount)
        case "reset", {"amount": amount}:
            return f"everyone starts again with {chips(amount)}"
        case "close", {"channel": channel, "tables": tables}:
            return f"channel {channel}: table {', '.join(map(str, tables))}"
        case _, {"text": str(text)}:
            return text
    return _pairs(action.facts)


def _pairs(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={_value(key, value)}" for key, value in values.items())


def _value(key: str, value: Any) -> object:
    if key == "channels":
        return " ".join(map(str, value)) or "all"
    return chips(value) if key in ("starting_chips", "daily_chips") else value
