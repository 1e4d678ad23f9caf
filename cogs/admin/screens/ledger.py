"""What `ledger` shows: every change to a member's chips, or what managers did."""

from collections.abc import Sequence

import discord

from bot.engine import chips, signed
from bot.engine.rules import RULES
from bot.store import Reason
from bot.store.ledger.ledger_queries import Entry
from bot.ui.embeds import text_embed
from bot.ui.text import currency, length, named, plain
from bot.words import Language, Message, Text, figure, joined, listed, msg, msg_in, plural
from bot.words.times import date_and_time
from cogs.admin.queries import Action
from cogs.admin.screens.summary import setting_said

_MOST_CHARACTERS = 560  # ten actions must fit the 6,000 characters of one embed

# A new kind of action needs a line here, and a case in `_what` if it has facts to tell.
_TITLES = {
    "rules": msg_in("a manager's action", "Changed the rules"),
    "settings": msg_in("a manager's action", "Changed the settings"),
    "grant": msg_in("a manager's action", "Granted"),
    "take": msg_in("a manager's action", "Took away"),
    "ban": msg_in("a manager's action", "Banned"),
    "unban": msg_in("a manager's action", "Unbanned"),
    "close": msg_in("a manager's action", "Closed tables"),
    "import": msg_in("a manager's action", "Imported balances"),
    "import-undo": msg_in("a manager's action", "Undid an import"),
    "tournament": msg_in("a manager's action", "Set up a tournament"),
    "tournament-end": msg_in("a manager's action", "Ended a tournament early"),
    "tournament-cancel": msg_in("a manager's action", "Cancelled a tournament"),
    "shop": msg_in("a manager's action", "Changed the shop"),
    "reset": msg_in("a manager's action", "Reset all balances"),
}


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
    footer = msg("Page {number}", number=figure(page + 1))
    embed = text_embed(say, [head], title=msg("Ledger"), footer=footer)
    for entry in entries:
        balance = msg("Balance {amount}", amount=chips(entry.balance))
        lines = [joined([balance, date_and_time(entry.at)], " · "), _place(entry)]
        embed.add_field(name=say(_heading(entry)), value=say(joined(lines, "\n")), inline=False)
    return embed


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


def actions_embed(actions: Sequence[Action], page: int, unit: str, say: Language) -> discord.Embed:
    footer = msg("Page {page} · Name a member to see their ledger", page=figure(page + 1))
    nothing = None if actions else msg("Nothing yet.")
    embed = text_embed(say, [nothing], title=msg("What managers have done"), footer=footer)
    for action in actions:
        title = say(_TITLES.get(action.action, action.action))
        manager = named(action.manager_name)
        when = msg("{time} by {name}", time=date_and_time(action.at), name=manager)
        what = [named(action.target_name) if action.target else None, _what(action, currency(unit))]
        text = say(joined([when, joined(what, " · ")], "\n")).strip()
        while length(title + text) > _MOST_CHARACTERS:  # cut whole words, never a channel's id
            text = text.removesuffix(" …").rpartition(" ")[0] + " …"
        embed.add_field(name=title, value=text, inline=False)
    return embed


def _what(action: Action, unit: Text) -> Text | None:
    match action.action, action.facts:
        case "rules", {"channel": channel, "changes": changes}:
            where = f"<#{channel}>" if channel else msg("Server default")
            what = joined([RULES[key].says(value) for key, value in changes.items()], " · ")
            return msg("{place}: {changes}", place=where, changes=what or msg("No change"))
        case "settings", {"changes": changes}:
            return joined([setting_said(*change) for change in changes.items()], " · ")
        case "grant" | "take", {"amount": amount}:
            return msg("{amount} {unit}", amount=chips(amount), unit=unit)
        case "import" | "import-undo", {"members": members, "amount": amount}:
            return plural(
                "{count} member, {amount} {unit} in all",
                "{count} members, {amount} {unit} in all",
                members,
                amount=chips(amount),
                unit=unit,
            )
        case "shop", {"role": role, "price": price}:
            sold = msg("{amount} {unit}", amount=chips(price), unit=unit)
            return joined([f"<@&{role}>", sold if price else msg("no longer for sale")], " · ")
        case "reset", {"amount": amount}:
            return msg(
                "Everyone starts again with {amount} {unit}", amount=chips(amount), unit=unit
            )
        case "close", {"channel": channel, "tables": tables}:
            return plural(
                "Table {numbers} in {channel}",
                "Tables {numbers} in {channel}",
                len(tables),
                numbers=listed(map(str, tables)),
                channel=f"<#{channel}>",
            )
        case "close", {"channel": channel, "matches": matches}:
            where = f"<#{channel}>"
            return plural(
                "{count} match in {channel}", "{count} matches in {channel}", matches, channel=where
            )
        case _, {"tournament": number, "channel": channel}:
            return msg("Tournament {number} in {channel}", number=number, channel=f"<#{channel}>")
        case _, {"text": text}:  # an old record that could not be read as facts
            return plain(text)
    return None
