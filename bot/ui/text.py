"""Words for Discord. What users wrote must never ping, link or format."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from bot.casino.parsing.chips_name import EMOJI
from bot.engine import chips, signed
from bot.store import Account
from bot.store.servers import Settings
from bot.words import Text, figure, joined, msg, plural

# Translators: the default {unit}. It agrees with a number just before it, or is the form for 2.
_CHIPS = replace(plural("chip", "chips", 2), agrees=True)
_SHORT_NAME = 12
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_MARKDOWN = re.compile(r"[\\*_~|`\[\]]")
_OPENS_TOKEN = re.compile(r"[<@:/]")  # mentions, timestamps, emojis, links and invites
_REORDERS = re.compile("[\u202a-\u202e\u2066-\u2069]")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Make text show as itself, anywhere but at the very start of a line."""
    text = " ".join(_REORDERS.sub("", text).split())
    text = _OPENS_TOKEN.sub("\\g<0>\u200b", _MARKDOWN.sub(r"\\\g<0>", text))
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return f"\u2068{text}\u2069"  # or the numbers after it would jump to its other side
    return text


def currency(unit: str) -> Text:
    """Show a server's name for chips. It may be an emoji, which footers and labels can't hold."""
    if unit == Settings.unit:
        return _CHIPS
    return unit if EMOJI.fullmatch(unit) else plain(unit)


def named(name: str | None) -> Text:
    """Return a player's name in bold. An erased player has none."""
    shown = plain(name or "")
    return f"**{shown}**" if shown else msg("**A former player**")


def named_or_mentioned(name: str | None, user: int) -> Text:
    """Return a name in bold or, for someone imported without one, a mention."""
    return named(name) if name else f"<@{user}>"


def short_name(name: str | None) -> Text:
    """Return a player's name, cut short enough to share a phone's line with their cards."""
    if name and len(name) > _SHORT_NAME:
        name = f"{name[: _SHORT_NAME - 1].rstrip()}…"
    return plain(name or "") or msg("A former player")


def length(text: str) -> int:
    """Count UTF-16 units, in which an emoji may be two. Discord's limits may count so."""
    return len(text.encode("utf-16-le", "replace")) // 2


def rank_mark(rank: int, with_medal: bool = True) -> Text:
    medal = _MEDALS.get(rank) if with_medal else None
    return medal or joined(["`#", figure(rank), "`"], "")


def season_in_brief(account: Account, unit: str) -> Text:
    return plural(
        "{name} has {balance} {unit}, and is **{profit}** after {count} round.",
        "{name} has {balance} {unit}, and is **{profit}** after {count} rounds.",
        account.rounds,
        name=named(account.name),
        balance=chips(account.balance + account.staked),
        unit=currency(unit),
        profit=signed(account.profit or 0),
    )
