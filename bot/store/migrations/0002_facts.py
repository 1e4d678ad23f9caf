"""Turn the sentences that schema 1 stored into facts."""

import json
import re
from decimal import Decimal
from typing import Any

from bot.store.database import Row, Transaction

_PAGE = 5_000
_MISTAKE = re.compile(
    r"(\w+)\|(?:on (hard|soft|a pair of) (\d+|ace)s? )?against (\d+|an ace)\|(\w+)"
)


async def upgrade(tx: Transaction) -> None:
    after: Row = (0, 0, "")
    while rows := await tx.run(
        "SELECT player, season, mistake, times FROM mistake_sentences"
        " WHERE (player, season, mistake) > (?, ?, ?)"
        f" ORDER BY player, season, mistake LIMIT {_PAGE}",
        *after,
    ):
        await tx.insert(
            "mistakes (player, season, move, hand, total, upcard, best, times)",
            [(*row[:2], *facts, row[3]) for row in rows if (facts := _mistake(row[2]))],
        )
        after = rows[-1][:3]
    await tx.run("DROP TABLE mistake_sentences")

    last = 0
    while rows := await tx.run(
        f"SELECT id, action, facts FROM actions WHERE id > ? ORDER BY id LIMIT {_PAGE}", last
    ):
        await tx.run_many(
            "UPDATE actions SET facts = ? WHERE id = ?",
            [(json.dumps(_action(action, detail)), key) for key, action, detail in rows],
        )
        last = rows[-1][0]


def _mistake(sentence: str) -> Row | None:
    """Read `hit|on hard 16 against 6|stand`. None: Cutcard did not write that."""
    if not (found := _MISTAKE.fullmatch(sentence)):
        return None
    move, hand, total, upcard, best = found.groups()
    hand = {None: "insurance", "a pair of": "pair"}.get(hand, hand)
    return move, hand, _value(total or "0"), _value(upcard), best


def _value(card: str) -> int:
    return 1 if card.endswith("ace") else int(card)


def _action(action: str, detail: str) -> dict[str, Any]:
    try:
        where, _, what = detail.partition(": ")
        if action in ("grant", "take", "reset"):
            return {"amount": _amount(detail.removeprefix("everyone starts again with "))}
        if action == "close":
            tables = what.removeprefix("table ").split(", ")
            return {"channel": _channel(where), "tables": [int(table) for table in tables]}
        if action == "rules":
            return {"channel": _channel(where), "changes": _changes(what)}
        if action == "settings":
            return {"changes": _changes(detail)}
    except (ValueError, ArithmeticError):
        pass  # Cutcard did not write that, so it is kept as it is
    return {"text": detail} if detail else {}


def _channel(where: str) -> int:
    return 0 if where == "server default" else int(where.removeprefix("channel "))


def _amount(text: str) -> int:
    return int(Decimal(text.replace(",", "")) * 100)


def _changes(text: str) -> dict[str, Any]:
    """Read `decks=2, peek=False`. The chips' name comes last, and may hold commas itself."""
    if text == "no change":
        return {}
    text, named, unit = f", {text}".partition(", unit=")
    changes: dict[str, Any] = {}
    for pair in text.split(", ")[1:]:
        key, value = pair.split("=")
        if key == "channels":
            changes[key] = [] if value == "all" else [int(channel) for channel in value.split()]
        elif key.endswith("_chips"):
            changes[key] = _amount(value)
        else:
            truth = {"True": True, "False": False}
            changes[key] = int(value) if value.isdecimal() else truth.get(value, value)
    return changes | ({"unit": unit} if named else {})
