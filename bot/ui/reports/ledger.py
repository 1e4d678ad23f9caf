"""A member's ledger, as a manager sees it."""

from collections.abc import Sequence

import discord

from bot.engine.chips import chips, signed
from bot.store.ledger_queries import Entry
from bot.store.movements import Reason
from bot.ui.text import named
from bot.ui.theme import FELT
from bot.words import Language, Message, Text, figure, joined, msg, msg_in


def reason_text(reason: str, other: Text) -> Message:
    """Say why chips moved. `other` is the member at the other end, where there is one."""
    texts: dict[str, Message] = {
        Reason.START: msg_in("ledger", "starting chips"),
        Reason.DAILY: msg_in("ledger", "daily gift"),
        Reason.RESCUE: msg_in("ledger", "rescue"),
        Reason.GRANT: msg_in("ledger", "granted by {name}", name=other),
        Reason.TAKE: msg_in("ledger", "taken by {name}", name=other),
        Reason.IMPORT: msg_in("ledger", "imported by {name}", name=other),
        Reason.RESET: msg_in("ledger", "economy reset"),
        Reason.ERASE: msg_in("ledger", "data erased"),
        Reason.GAVE: msg_in("ledger", "gift to {name}", name=other),
        Reason.GIFT: msg_in("ledger", "gift from {name}", name=other),
        Reason.BET: msg_in("ledger", "bet"),
        Reason.DOUBLE: msg_in("ledger", "double"),
        Reason.SPLIT: msg_in("ledger", "split"),
        Reason.INSURE: msg_in("ledger", "insurance"),
        Reason.REFUND: msg_in("ledger", "bet refunded"),
        Reason.SETTLE: msg_in("ledger", "round settled"),
        Reason.RELEASE: msg_in("ledger", "stake released by the host"),
        Reason.RESTORE: msg_in("ledger", "stake refunded when a backup was restored"),
    }
    return texts[reason]


def ledger_embed(
    name: str | None, entries: Sequence[Entry], page: int, say: Language
) -> discord.Embed:
    lines = [msg("{name}, newest first:", name=named(name)), *map(_line, entries)]
    embed = discord.Embed(
        title=say(msg("Ledger")), description=say(joined(lines, "\n")), colour=FELT
    )
    return embed.set_footer(text=say(msg("Page {number}", number=figure(page + 1))))


def _line(entry: Entry) -> Message:
    why = reason_text(entry.reason, named(entry.other_name))
    if entry.channel:
        why = msg(
            "{reason}, {channel} table {table}, round {number}",
            reason=why,
            channel=f"<#{entry.channel}>",
            table=entry.table,
            number=entry.round,
        )
    return msg(
        "{time} **{amount}** → {balance} · {reason}",
        time=f"<t:{entry.at // 1000}:f>",
        amount=signed(entry.amount),
        balance=chips(entry.balance),
        reason=why,
    )
