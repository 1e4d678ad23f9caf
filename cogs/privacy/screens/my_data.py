"""Everything held about a player, as the JSON that `/blackjack mydata` downloads.

Programs read it, so its keys and values are the same in every language.
"""

import json
from collections.abc import AsyncIterator, Iterable
from dataclasses import asdict
from typing import Any

import discord

from bot.casino.reports import Reports
from bot.engine import events
from bot.engine.transcript import Line, public
from bot.store.account import Account
from bot.store.places import PERSONAL
from bot.ui.download_file import Download
from cogs.privacy.screens.data_texts import action_detail, mistake_key


async def my_data(reports: Reports, account: Account, limit: int) -> discord.File:
    """Write everything held about a player, in pieces so that the bot stays responsive."""
    skill, mistakes, actions = await reports.grades_and_actions(account)
    head = {
        "about": "Amounts are hundredths of a chip. Times are Unix milliseconds.",
        "account": _textual(asdict(account)),
        "grades": asdict(skill) | {"mistakes": {mistake_key(made): n for made, n in mistakes}},
        "manager_actions": [
            {
                "at": a.at,
                "action": a.action,
                "by_me": a.manager == account.id,
                "detail": action_detail(a),
            }
            for a in actions
        ],
    }
    for table, stored in (await reports.other_rows(account.id)).items():
        head[table] = [_textual(row) for row in stored]
    stacks = await reports.stacks(account.id)
    lists = {
        "ledger": _entries(reports, [account]),
        "rounds": _rounds(reports, [account]),
        "tournament_ledger": _entries(reports, stacks),
        "tournament_rounds": _rounds(reports, stacks),
    }
    download = Download("cutcard-data.json", limit)
    download.write(json.dumps(head, indent=1).removesuffix("\n}"))
    for key, rows in lists.items():
        download.write(f',\n "{key}": [')
        comma = ""
        async for row in rows:
            download.write(f"{comma}\n  {json.dumps(row)}")
            comma = ","
        download.write("\n ]")
    download.write("\n}\n")
    return download.finish()


async def _entries(reports: Reports, accounts: list[Account]) -> AsyncIterator[dict[str, Any]]:
    for account in accounts:
        async for chunk in reports.whole_ledger(account.id):
            for entry in chunk:
                yield _textual(entry._replace(other_name=None)._asdict())


async def _rounds(reports: Reports, accounts: list[Account]) -> AsyncIterator[dict[str, Any]]:
    for account in accounts:
        async for result, lines in reports.all_rounds(account):
            yield _textual(result._asdict()) | {"events": list(_own(lines, account.id))}


def _textual(values: dict[str, Any]) -> dict[str, Any]:
    """Write Discord's ids as text, which no JSON reader rounds."""
    ids = {key: str(values[key]) for key in ("guild", "user_id", "channel") if values.get(key)}
    if values.get("guild") == PERSONAL:
        ids["guild"] = "personal"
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
