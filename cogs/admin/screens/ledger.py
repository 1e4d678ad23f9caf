"""A member's ledger, as a manager sees it."""

from collections.abc import Sequence

import discord

from bot.engine import chips, signed
from bot.store import Reason
from bot.store.ledger.ledger_queries import Entry
from bot.ui.text import currency, named, plain
from bot.ui.theme import FELT
from bot.words import Language, Message, Text, figure, joined, msg, msg_in
from bot.words.times import date_and_time


def reason_text(reason: str, other: Text) -> Message:
    """Say why chips moved. `other` is the member at the other end, where there is one."""
    texts: dict[str, Message] = {
        Reason.START: msg_in("ledger", "starting balance"),
        Reason.DAILY: msg_in("ledger", "daily gift"),
        Reason.RESCUE: msg_in("ledger", "rescue"),
        Reason.GRANT: msg_in("ledger", "granted by {name}", name=other),
        Reason.TAKE: msg_in("ledger", "taken by {name}", name=other),
        Reason.IMPORT: msg_in("ledger", "imported by {name}", name=other),
        Reason.UNDO: msg_in("ledger", "import undone by {name}", name=other),
        Reason.RESET: msg_in("ledger", "balances reset"),
        Reason.ERASE: msg_in("ledger", "data erased"),
        Reason.GAVE: msg_in("ledger", "gift to {name}", name=other),
        Reason.GIFT: msg_in("ledger", "gift from {name}", name=other),
        Reason.BET: msg_in("ledger", "bet"),
        Reason.DOUBLE: msg_in("ledger", "double"),
        Reason.SPLIT: msg_in("ledger", "split"),
        Reason.INSURE: msg_in("ledger", "insurance"),
        Reason.REFUND: msg_in("ledger", "bet refunded"),
        Reason.SETTLE: msg_in("ledger", "round settled"),
        Reason.RELEASE: msg_in("ledger", "bet refunded by the host"),
        Reason.STACK: msg_in("ledger", "tournament stack"),
        Reason.PRIZE: msg_in("ledger", "tournament prize"),
        Reason.ANTE: msg_in("ledger", "ante for a match"),
        Reason.ANTE_BACK: msg_in("ledger", "ante returned"),
        Reason.POT: msg_in("ledger", "match settled"),
        Reason.SHOP: msg_in("ledger", "bought in the shop"),
        Reason.SHOP_BACK: msg_in("ledger", "refunded by the shop"),
        Reason.RESTORE: msg_in("ledger", "bet refunded when a backup was restored"),
    }
    return texts[reason]


def ledger_embed(
    name: str | None, entries: Sequence[Entry], page: int, unit: str, say: Language
) -> discord.Embed:
    head = msg("{name}, in {unit}, newest first.", name=named(name), unit=currency(unit))
    embed = discord.Embed(title=say(msg("Ledger")), description=say(head), colour=FELT)
    for entry in entries:
        balance = msg("Balance {amount}", amount=chips(entry.balance))
        details: list[Text] = [balance, date_and_time(entry.at)]
        lines = [joined(details, " · "), _place(entry)]
        embed.add_field(name=say(_heading(entry)), value=say(joined(lines, "\n")), inline=False)
    return embed.set_footer(text=say(msg("Page {number}", number=figure(page + 1))))


def _heading(entry: Entry) -> Message:
    """Say what came into the wallet or left it, and why. A stake left it when it was placed."""
    why = reason_text(entry.reason, plain(entry.other_name or "") or msg("a former player"))
    if entry.reason in (Reason.SETTLE, Reason.POT):
        stake, net = chips(-entry.escrow), entry.amount + entry.escrow
        if not entry.amount:
            return msg("Lost the bet of {stake}", stake=stake)
        if net > 0:
            why = msg("won {amount}, plus the bet of {stake}", amount=chips(net), stake=stake)
        elif net < 0:
            why = msg("lost {amount} from a bet of {stake}", amount=chips(-net), stake=stake)
        else:
            why = msg("broke even, bet returned")
    return joined([signed(entry.amount), why], " · ")


def _place(entry: Entry) -> Message | None:
    if not entry.channel:
        return None
    where = {"channel": f"<#{entry.channel}>", "table": entry.table, "number": entry.round}
    return msg("{channel} table {table}, round {number}", **where)
