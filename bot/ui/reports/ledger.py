"""A member's ledger, as a manager sees it."""

from collections.abc import Sequence

import discord

from bot.engine.chips import chips, signed
from bot.store.ledger_queries import Entry
from bot.store.movements import Reason
from bot.ui.text import named
from bot.ui.theme import FELT

REASONS: dict[str, str] = {
    Reason.START: "starting chips",
    Reason.DAILY: "daily gift",
    Reason.RESCUE: "rescue",
    Reason.GRANT: "granted by",
    Reason.TAKE: "taken by",
    Reason.RESET: "economy reset",
    Reason.ERASE: "data erased",
    Reason.GAVE: "gift to",
    Reason.GIFT: "gift from",
    Reason.BET: "bet",
    Reason.DOUBLE: "double",
    Reason.SPLIT: "split",
    Reason.INSURE: "insurance",
    Reason.REFUND: "bet refunded",
    Reason.SETTLE: "round settled",
    Reason.RELEASE: "stake released by the host",
}


def ledger_embed(name: str | None, entries: Sequence[Entry], page: int) -> discord.Embed:
    lines = [f"{named(name)}, newest first:"]
    for entry in entries:
        why = REASONS[entry.reason]
        if entry.other:
            why += f" {named(entry.other_name)}"
        if entry.channel:
            why += f", <#{entry.channel}> table {entry.table}, round {entry.round}"
        lines.append(
            f"<t:{entry.at // 1000}:f> **{signed(entry.amount)}** → {chips(entry.balance)} · {why}"
        )
    embed = discord.Embed(title="Ledger", description="\n".join(lines), colour=FELT)
    return embed.set_footer(text=f"Page {page + 1:,}")
