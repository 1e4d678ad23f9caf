"""The record of what managers did.

A new kind of action needs a line in `_TITLES`, and a case in `_what` if it has facts to tell.
"""

from collections.abc import Iterable, Sequence

import discord

from bot.engine import chips
from bot.engine.rules import RULES
from bot.ui.text import currency, length, named, plain
from bot.ui.theme import FELT
from bot.words import Language, Text, figure, joined, listed, msg, msg_in, plural
from bot.words.times import date_and_time
from cogs.admin.queries import Action
from cogs.admin.screens.summary import setting_said

_MOST_CHARACTERS = 560  # ten actions must fit the 6,000 characters of one embed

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


def actions_embed(actions: Sequence[Action], page: int, unit: str, say: Language) -> discord.Embed:
    embed = discord.Embed(title=say(msg("What managers have done")), colour=FELT)
    for action in actions:
        title = say(_TITLES.get(action.action, action.action))
        manager = named(action.manager_name)
        when = msg("{time} by {name}", time=date_and_time(action.at), name=manager)
        what = [named(action.target_name) if action.target else None, _what(action, currency(unit))]
        text = say(joined([when, joined(what, " · ")], "\n")).strip()
        while length(title + text) > _MOST_CHARACTERS:  # cut whole words, never a channel's id
            text = text.removesuffix(" …").rpartition(" ")[0] + " …"
        embed.add_field(name=title, value=text, inline=False)
    if not actions:
        embed.description = say(msg("Nothing yet."))
    footer = msg("Page {page} · Name a member to see their ledger", page=figure(page + 1))
    return embed.set_footer(text=say(footer))


def _what(action: Action, unit: Text) -> Text | None:
    match action.action, action.facts:
        case "rules", {"channel": channel, "changes": changes}:
            where = f"<#{channel}>" if channel else msg("Server default")
            what = _changes(RULES[key].says(value) for key, value in changes.items())
            return msg("{place}: {changes}", place=where, changes=what)
        case "settings", {"changes": changes}:
            return _changes(setting_said(key, value) for key, value in changes.items())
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


def _changes(changes: Iterable[Text]) -> Text:
    told = list(changes)
    return joined(told, " · ") if told else msg("No change")
