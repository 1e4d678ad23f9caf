"""Files that people download: a ledger as CSV, and everything held about a player."""

import asyncio
import csv
import gzip
import io
import json
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import discord

from bot.casino.records import Records
from bot.engine import events
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.engine.transcript import Line, public
from bot.store.account import Account
from bot.store.ledger import Entry
from bot.ui.ledger import REASONS

_COLUMNS = (
    "entry",
    "time_utc",
    "reason",
    "amount",
    "balance",
    "other",
    "channel",
    "table",
    "round",
)


async def ledger_csv(records: Records, player: int, limit: int) -> discord.File:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    async for entries in records.whole_ledger(player):
        writer.writerows(map(_csv_row, entries))
    # Without the mark, Excel reads names in another encoding.
    return await _file("ledger.csv", "\ufeff" + text.getvalue(), limit)


async def my_data(records: Records, account: Account, limit: int) -> discord.File:
    """Write everything held about a player, in pieces so that the bot stays responsive."""
    skill, mistakes, actions = await records.grades_and_actions(account)
    entries = [
        json.dumps(_textual(entry._replace(other_name=None)._asdict()))
        async for chunk in records.whole_ledger(account.id)
        for entry in chunk
    ]
    rounds = [
        json.dumps(_textual(result._asdict()) | {"events": list(_own(lines, account.id))})
        async for result, lines in records.all_rounds(account)
    ]
    head = {
        "about": "Amounts are hundredths of a chip. Times are Unix milliseconds.",
        "account": _textual(asdict(account)),
        "grades": asdict(skill) | {"mistakes": dict(mistakes)},
        "manager_actions": [
            {"at": a.at, "action": a.action, "by_me": a.manager == account.id, "detail": a.detail}
            for a in actions
        ],
    }
    lists = [
        f' "{key}": [\n  ' + ",\n  ".join(rows) + "\n ]"
        for key, rows in (("ledger", entries), ("rounds", rounds))
    ]
    text = ",\n".join([json.dumps(head, indent=1).removesuffix("\n}"), *lists]) + "\n}\n"
    return await _file("cutcard-data.json", text, limit)


def _csv_row(entry: Entry) -> tuple[object, ...]:
    time = datetime.fromtimestamp(entry.at // 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
    amounts = (chips(amount).replace(",", "") for amount in (entry.amount, entry.balance))
    # A cell that starts with our own word can be no formula, and no long id gets rounded.
    # Some spreadsheets start a new cell at a semicolon or a tab, whatever the quotes say.
    name = " ".join((entry.other_name or "(erased)").replace(";", " ").split())
    other = f"member {name}" if entry.other else ""
    channel = f"#{entry.channel}" if entry.channel else ""
    return entry.id, time, REASONS[entry.reason], *amounts, other, channel, entry.table, entry.round


def _textual(values: dict[str, Any]) -> dict[str, Any]:
    """Write Discord's ids as text, which no JSON reader rounds."""
    ids = {key: str(values[key]) for key in ("guild", "user_id", "channel") if values.get(key)}
    return values | ids


def _own(lines: Iterable[Line], player: int) -> Iterable[dict[str, Any]]:
    for line in lines:
        event = line.event
        owner = getattr(event.bet if isinstance(event, events.BetPlaced) else event, "player", None)
        if owner == player or isinstance(event, events.DealerPlayed):
            yield public(line)
        elif isinstance(event, events.Dealt):
            dealt = public(line)
            yield dealt | {"bets": [bet for bet in dealt["bets"] if bet["player"] == player]}


async def _file(name: str, text: str, limit: int) -> discord.File:
    data = text.encode()
    if len(data) > limit:
        name, data = f"{name}.gz", await asyncio.to_thread(gzip.compress, data)
    if len(data) > limit:
        raise Refusal(
            f"That file is over Discord's {limit // 2**20} MB. Ask the bot's host for it."
        )
    return discord.File(io.BytesIO(data), name)
