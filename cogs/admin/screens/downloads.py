"""The CSV files that managers download: a member's ledger, and every balance.

Programs read them, so their columns and values are the same in every language.
"""

import csv
from collections.abc import AsyncIterable
from datetime import UTC, datetime

import discord

from bot.casino.reports import Reports
from bot.engine.chips import chips
from bot.store.account import Account
from bot.store.ledger.ledger_queries import Entry
from bot.store.ledger.movements import Reason
from bot.ui.download_file import Download
from cogs.admin.queries import Holder
from cogs.admin.screens.ledger import reason_text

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
    download = Download("ledger.csv", limit)
    owner = _no_formula(account.name or ""), f"id {account.user_id}"  # as text, never rounded
    download.write("\ufeff")  # without the mark, Excel reads names in another encoding
    writer = csv.writer(download)
    writer.writerow(_COLUMNS)
    async for entries in reports.whole_ledger(account.id):
        writer.writerows((*_csv_row(entry), *owner) for entry in entries)
    return download.finish()


async def balances_csv(holders: AsyncIterable[list[Holder]], limit: int) -> discord.File:
    """Write every wallet of a server, in the shape that `/blackjack-admin import` reads."""
    download = Download("balances.csv", limit)
    download.write("\ufeff")
    writer = csv.writer(download)
    writer.writerow(("user_id", "balance", "at_stake", "name"))
    async for some in holders:
        writer.writerows(
            (one.user, _number(one.balance), _number(one.staked), _no_formula(one.name or ""))
            for one in some
        )
    return download.finish()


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
