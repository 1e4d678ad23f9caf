"""The ledger and the managers' record, as a manager sees them."""

import re
from collections.abc import Sequence

import discord

from bot.engine.chips import chips, signed
from bot.store.ledger_queries import Entry
from bot.store.movements import Reason
from bot.store.servers import Action
from bot.ui.text import named, plain
from bot.ui.theme import FELT

_DETAIL = 330  # ten actions must fit one embed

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


def actions_embed(actions: Sequence[Action], page: int) -> discord.Embed:
    embed = discord.Embed(title="What managers have done", colour=FELT)
    for action in actions:
        on = f" · {named(action.target_name)}" if action.target else ""
        detail = f"\n{_detail(action.detail)}" if action.detail else ""
        text = f"<t:{action.at // 1000}:f> by {named(action.manager_name)}{on}{detail}"
        embed.add_field(name=action.action, value=text[:570], inline=False)
    if not actions:
        embed.description = "Nothing yet."
    return embed.set_footer(text=f"Page {page + 1:,} · Name a member to see their chips")


def _detail(stored: str) -> str:
    """Show channels by name, and settings as their options are called.

    No amount is as long as a channel's id, and the chips' name holds no digit.
    """
    text = stored.replace("unit=", "chips_name=", 1)
    if len(text) > _DETAIL:
        text = text[:_DETAIL].rpartition(" ")[0] + " …"
    return re.sub(r"(?:channel )?(\d{16,})", r"<#\1>", plain(text))
