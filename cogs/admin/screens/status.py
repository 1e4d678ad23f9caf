"""A server's casino at a glance, and where its chips came from."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from importlib.metadata import version

import discord

from bot.engine import chips, signed
from bot.store import Reason
from bot.ui.channels import first_few, mentions
from bot.ui.embeds import text_embed
from bot.ui.text import currency, plain
from bot.words import Language, Message, Text, figure, joined, listed, msg, msg_in, plural
from bot.words.times import date_and_time
from cogs.admin.queries import Overview

_NAMED = 3  # of the banned, and of the channels with open tables
_OTHER = msg_in("source of chips", "Other")
_SOURCES: dict[str, Message] = {
    Reason.START: msg_in("source of chips", "Starting balances"),
    Reason.DAILY: msg_in("source of chips", "Daily gifts"),
    Reason.RESCUE: msg_in("source of chips", "Rescues"),
    Reason.IMPORT: msg_in("source of chips", "Imports"),
    Reason.UNDO: msg_in("source of chips", "Imports undone"),
    Reason.GRANT: msg_in("source of chips", "Granted"),
    Reason.TAKE: msg_in("source of chips", "Taken"),
    Reason.PRIZE: msg_in("source of chips", "Tournament prizes"),
    Reason.SHOP: msg_in("source of chips", "Spent in the shop"),
    Reason.SHOP_BACK: msg_in("source of chips", "Shop refunds"),
    Reason.RESET: msg_in("source of chips", "Resets"),
}


def status_embed(
    found: Overview,
    tables: Counter[int],
    unit: str,
    missing: Sequence[Message],
    warnings: Sequence[Text],
    backup_at: int | None,
    say: Language,
) -> discord.Embed:
    """`tables` counts those in use, by channel. `missing` are permissions that the bot lacks.

    `backup_at` is 0 if there is no backup, and None for a manager who does not run the bot.
    """
    lacks = msg("⚠️ In this channel I am missing **{permissions}**.", permissions=listed(missing))
    state = [
        _tables(tables),
        _bans(found),
        None if missing else msg("I have all the permissions I need here."),
        None if backup_at is None else _backup(backup_at),
    ]
    trouble = [lacks if missing else None, *warnings]
    days = msg("Days begin at 00:00 UTC, and weeks on Monday")
    footer = joined([days, f"Cutcard {version('cutcard')}"], "\n")
    return text_embed(say, trouble, _activity(found), _chips(found, unit), state, footer=footer)


def _backup(at: int) -> Message:
    if not at:
        return msg("**Last backup:** none yet")
    return msg("**Last backup:** {time}", time=date_and_time(at))


def _activity(found: Overview) -> list[Message]:
    def counts(day: int) -> Message:
        players, rounds = found.since(day)
        people = plural("{count} player", "{count} players", players)
        return joined([people, plural("{count} round", "{count} rounds", rounds)], " · ")

    today = date(1970, 1, 1) + timedelta(found.today)
    return [
        msg("**Today:** {counts}", counts=counts(found.today)),
        msg("**This week:** {counts}", counts=counts(found.today - today.weekday())),
        msg("**This month:** {counts}", counts=counts(found.today - today.day + 1)),
    ]


def _chips(found: Overview, unit: str) -> list[Text | None]:
    """The sources add up to what is in circulation."""
    sources = [(name, found.made[reason]) for reason, name in _SOURCES.items()]
    sources.append((_OTHER, sum(n for reason, n in found.made.items() if reason not in _SOURCES)))
    at_tables = msg("Won at the tables") if found.won > 0 else msg("Lost at the tables")
    sources.append((at_tables, found.won))
    amounts = [joined([name, signed(amount)], "\u00a0") for name, amount in sources if amount]
    staked = msg("{amount} of it is at stake now.", amount=chips(found.staked))
    return [
        plural(
            "**{amount} {unit}** in total, in {count} wallet",
            "**{amount} {unit}** in total, in {count} wallets",
            found.wallets,
            amount=chips(found.held + found.staked),
            unit=currency(unit),
        ),
        joined(amounts, " · "),
        staked if found.staked else None,
    ]


def _tables(tables: Counter[int]) -> Message:
    if not tables:
        return msg("**Open tables:** none")
    busiest = mentions([channel for channel, _ in tables.most_common()], _NAMED)
    return msg(
        "**Open tables:** {count}, in {channels}", count=figure(tables.total()), channels=busiest
    )


def _bans(found: Overview) -> Message:
    if not found.banned:
        return msg("**Banned:** nobody")
    names = [plain(one.name) if one.name else f"<@{one.user}>" for one in found.banned[:_NAMED]]
    line = msg("**Banned:** {names}", names=first_few(names, len(found.banned)))
    more = msg("See the list with `/blackjack-admin unban`.")
    return joined([line, more if len(found.banned) > _NAMED else None], " · ")
