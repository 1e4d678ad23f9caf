"""Everything held about a player, as the JSON that `/blackjack mydata` downloads.

Programs read it, so its keys and values are the same in every language.
"""

import json
from collections.abc import AsyncIterator, Iterable
from dataclasses import asdict
from typing import Any

import discord

from bot.engine import events
from bot.engine.transcript import Line, public
from bot.store import Account, Database, Place, Transaction, Wallets, player_rows, results
from bot.store.ledger import ledger_queries
from bot.ui.download_file import download
from cogs.privacy import queries

_ROUNDS_AT_ONCE = 10
_DISCORD_IDS = "guild", "user_id", "channel", "channels"


async def my_data(database: Database, account: Account, now: int, limit: int) -> discord.File:
    """Write everything held about a player, in pieces so that the bot stays responsive."""

    async def read(tx: Transaction) -> tuple[dict[str, Any], list[Account]]:
        head = {
            "about": "Amounts are hundredths of a chip. Times are Unix milliseconds.",
            "account": asdict(account),
            "grades": asdict(await results.skill(tx, account)),
            "manager_actions": await queries.actions_about(tx, account),
            **await player_rows.rows(tx, account.id),
        }
        stacks = await player_rows.stacks_of(tx, account.id)
        return _textual(head), [await Wallets(tx, now).peek(stack) for stack in stacks]

    head, stacks = await database.read(read)
    lists = {
        "ledger": _entries(database, [account]),
        "rounds": _rounds(database, [account]),
        "tournament_ledger": _entries(database, stacks),
        "tournament_rounds": _rounds(database, stacks),
    }
    return await download("cutcard-data.json", _json(head, lists), limit)


async def _json(head: object, lists: dict[str, AsyncIterator[object]]) -> AsyncIterator[str]:
    """Write the object `head`, with the lists as further keys and one row to a line."""
    yield json.dumps(head, indent=1).removesuffix("\n}")
    for key, rows in lists.items():
        yield f',\n "{key}": ['
        comma = ""
        async for row in rows:
            yield f"{comma}\n  {json.dumps(row)}"
            comma = ","
        yield "\n ]"
    yield "\n}\n"


async def _entries(database: Database, accounts: list[Account]) -> AsyncIterator[object]:
    for account in accounts:
        async for entry in ledger_queries.whole(database, account.id):
            yield _textual(entry._replace(other_name=None)._asdict())


async def _rounds(database: Database, accounts: list[Account]) -> AsyncIterator[object]:
    for account in accounts:
        for first in range(1, account.played + 1, _ROUNDS_AT_ONCE):
            numbers = range(first, first + _ROUNDS_AT_ONCE)
            for result, lines in await database.read(results.with_events, account, numbers):
                yield _textual(result._asdict()) | {"events": list(_own(lines, account.id))}


def _textual(value: Any, key: str = "") -> Any:
    """Write Discord's ids as text, which no JSON reader rounds."""
    if isinstance(value, dict):
        return {name: _textual(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_textual(inner, key) for inner in value]
    if key == "guild" and Place(value, 0).is_personal:
        return "personal"
    return str(value) if value and key in _DISCORD_IDS else value


def _own(lines: Iterable[Line], player: int) -> Iterable[dict[str, Any]]:
    for line in lines:
        event = line.event
        owner = getattr(event.bet if isinstance(event, events.BetPlaced) else event, "player", None)
        if owner == player or isinstance(event, events.DealerPlayed):
            yield public(line)
        elif isinstance(event, events.Dealt):
            dealt = public(line)
            yield dealt | {"bets": [bet for bet in dealt["bets"] if bet["player"] == player]}
