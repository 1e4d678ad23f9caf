"""The CSV files that managers download: a member's ledger, and every balance.

Programs read them, so their columns and values are the same in every language.
"""

import csv
from collections.abc import AsyncIterable
from datetime import UTC, datetime

import discord

from bot.engine import chips
from bot.store import Account
from bot.store.ledger.ledger_queries import Entry
from bot.ui.download_file import Download
from cogs.admin.queries import Holder
from cogs.admin.screens.ledger import reason_text

_LEDGER_COLUMNS = "entry,time_utc,reason,amount,balance,other,channel,table,round,owner,owner_id"


async def ledger_csv(entries: AsyncIterable[Entry], account: Account, limit: int) -> discord.File:
    owner = _no_formula(account.name or ""), f"id {account.user_id}"  # as text, never rounded
    rows = ((*_csv_row(entry), *owner) async for entry in entries)
    return await _csv("ledger.csv", _LEDGER_COLUMNS, rows, limit)


async def balances_csv(holders: AsyncIterable[Holder], limit: int) -> discord.File:
    """Write every wallet of a server, in the shape that `/blackjack-admin import` reads.

    A spreadsheet rounds `user_id` but leaves `mention` alone, and the import then goes by that.
    """
    rows = (
        (
            one.user,
            _number(one.balance),
            _number(one.staked),
            _no_formula(one.name or ""),
            f"<@{one.user}>",
        )
        async for one in holders
    )
    return await _csv("balances.csv", "user_id,balance,at_stake,name,mention", rows, limit)


async def _csv(
    name: str, header: str, rows: AsyncIterable[tuple[object, ...]], limit: int
) -> discord.File:
    download = Download(name, limit)
    download.write(f"\ufeff{header}\r\n")  # without the mark, Excel misreads names
    writer = csv.writer(download)
    async for row in rows:
        writer.writerow(row)
    return download.finish()


def _csv_row(entry: Entry) -> tuple[object, ...]:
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
