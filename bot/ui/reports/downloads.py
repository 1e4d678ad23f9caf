"""Files that people download: a ledger, every balance, and everything held about a player.

Programs read them, so their columns, keys and values are the same in every language.
"""

import csv
import io
import json
import zlib
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import discord

from bot.casino.reports import Reports
from bot.engine import events
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.engine.transcript import Line, public
from bot.store.account import Account
from bot.store.ledger.ledger_queries import Entry
from bot.store.ledger.movements import Reason
from bot.store.overview import Holder
from bot.store.personal_place import PERSONAL
from bot.ui.reports.data_texts import action_detail, mistake_key
from bot.ui.reports.ledger import reason_text
from bot.words import msg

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
    "owner",
    "owner_id",
)


async def ledger_csv(reports: Reports, account: Account, limit: int) -> discord.File:
    download = _Download("ledger.csv", limit)
    owner = _no_formula(account.name or ""), f"id {account.user_id}"  # as text, never rounded
    download.write("\ufeff")  # without the mark, Excel reads names in another encoding
    writer = csv.writer(download)
    writer.writerow(_COLUMNS)
    async for entries in reports.whole_ledger(account.id):
        writer.writerows((*_csv_row(entry), *owner) for entry in entries)
    return download.finish()


async def balances_csv(holders: AsyncIterable[list[Holder]], limit: int) -> discord.File:
    """Write every wallet of a server, in the shape that `/blackjack-admin import` reads."""
    download = _Download("balances.csv", limit)
    download.write("\ufeff")
    writer = csv.writer(download)
    writer.writerow(("user_id", "balance", "at_stake", "name"))
    async for some in holders:
        writer.writerows(
            (one.user, _number(one.balance), _number(one.staked), _no_formula(one.name or ""))
            for one in some
        )
    return download.finish()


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
    download = _Download("cutcard-data.json", limit)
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


def _csv_row(entry: Entry) -> tuple[object, ...]:
    time = datetime.fromtimestamp(entry.at // 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
    amounts = _number(entry.amount), _number(entry.balance)
    # A cell that starts with our own word can be no formula, and no long id gets rounded.
    name = _one_cell(entry.other_name or "(erased)")
    other = f"member {name}" if entry.other else ""
    channel = f"#{entry.channel}" if entry.channel else ""
    reason = str(reason_text(entry.reason, "")).strip()
    if entry.reason == Reason.START:
        reason = "starting chips"  # the screen's words have changed, and a program may match these
    return entry.id, time, reason, *amounts, other, channel, entry.table, entry.round


def _number(amount: int) -> str:
    return chips(amount).replace(",", "")


def _one_cell(name: str) -> str:
    """Some spreadsheets start a new cell at a semicolon or a tab, whatever the quotes say."""
    return " ".join(name.replace(";", " ").split())


def _no_formula(name: str) -> str:
    cell = _one_cell(name)
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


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


class _Download:
    """A file that is sent compressed if it is too long as it is. Neither form outgrows `limit`."""

    def __init__(self, name: str, limit: int) -> None:
        self._name = name
        self._limit = limit
        self._plain: io.BytesIO | None = io.BytesIO()
        self._packed = io.BytesIO()
        self._packer = zlib.compressobj(wbits=31)  # in gzip's wrapping

    def write(self, text: str) -> None:
        data = text.encode()
        if self._plain and self._plain.tell() + len(data) <= self._limit:
            self._plain.write(data)
        else:
            self._plain = None
        self._pack(self._packer.compress(data))

    def finish(self) -> discord.File:
        if not self._plain:
            self._pack(self._packer.flush())
        data = self._plain or self._packed
        data.seek(0)
        return discord.File(data, self._name if self._plain else f"{self._name}.gz")

    def _pack(self, data: bytes) -> None:
        self._packed.write(data)
        if not self._plain and self._packed.tell() > self._limit:
            raise Refusal(
                msg(
                    "Even compressed, that file is over Discord's {megabytes} MB. "
                    "The bot's host can export each channel's rounds.",
                    megabytes=self._limit // 2**20,
                )
            )
