"""The CSV files that managers download: a member's ledger, and every balance.

Programs read them, so their columns and values are the same in every language.
"""

import csv
import io
from collections.abc import AsyncIterable, AsyncIterator
from datetime import UTC, datetime

import discord

from bot.engine import chips
from bot.store import Account
from bot.store.ledger.ledger_queries import Entry
from bot.ui.download_file import download
from cogs.admin.queries import Holder
from cogs.admin.screens.ledger import reason_text

_LEDGER_COLUMNS = "entry,time_utc,reason,amount,balance,other,channel,table,round,owner,owner_id"
_BALANCES_COLUMNS = "user_id,balance,at_stake,name,mention"


async def ledger_csv(entries: AsyncIterable[Entry], account: Account, limit: int) -> discord.File:
    owner = _no_formula(account.name or ""), f"id {account.user_id}"  # as text, never rounded
    rows = ((*_entry_row(entry), *owner) async for entry in entries)
    return await download("ledger.csv", _csv(_LEDGER_COLUMNS, rows), limit)


async def balances_csv(holders: AsyncIterable[Holder], limit: int) -> discord.File:
    """Write every wallet of a server, in the shape that `/blackjack-admin import` reads.

    A spreadsheet rounds `user_id` but leaves `mention` alone, and the import then goes by that.
    """
    rows = (_holder_row(holder) async for holder in holders)
    return await download("balances.csv", _csv(_BALANCES_COLUMNS, rows), limit)


async def _csv(header: str, rows: AsyncIterable[tuple[object, ...]]) -> AsyncIterator[str]:
    yield f"\ufeff{header}\r\n"  # without the mark, Excel misreads names
    async for row in rows:
        csv.writer(line := io.StringIO()).writerow(row)
        yield line.getvalue()


def _holder_row(one: Holder) -> tuple[object, ...]:
    name = _no_formula(one.name or "")
    return one.user, _number(one.balance), _number(one.staked), name, f"<@{one.user}>"


def _entry_row(entry: Entry) -> tuple[object, ...]:
    time = datetime.fromtimestamp(entry.at // 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
    amounts = _number(entry.amount), _number(entry.balance)
    # A cell that starts with our own word can be no formula, and no long id gets rounded.
    name = _one_cell(entry.other_name or "(erased)")
    other = f"member {name}" if entry.other else ""
    channel = f"#{entry.channel}" if entry.channel else ""
    reason = str(reason_text(entry.reason, "")).strip()
    return entry.id, time, reason, *amounts, other, channel, entry.table, entry.round


def _number(amount: int) -> str:
    return chips(amount).replace(",", "")


def _one_cell(name: str) -> str:
    """Some spreadsheets start a new cell at a semicolon or a tab, whatever the quotes say."""
    return " ".join(name.replace(";", " ").split())


def _no_formula(name: str) -> str:
    cell = _one_cell(name)
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
