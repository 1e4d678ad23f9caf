"""The list of bans, and a menu of leaders to ban. Both reach people who have left the server."""

from collections.abc import Iterable, Sequence
from typing import Any

import discord

from bot.casino.request import Person
from bot.ui import limits
from bot.ui.buttons import Option, select, view
from bot.ui.pages import Page
from bot.ui.text import named_or_mentioned
from bot.ui.theme import FELT
from bot.words import Language, Text, joined, msg


def ban_list(
    page: Page[Person], ids: Sequence[int], news: Text | None, say: Language
) -> dict[str, Any]:
    """`ids` begin each button's id."""
    shown = page.rows
    nobody = msg("The list ends before this page.") if page.number else msg("Nobody is banned.")
    lines = [joined(["-", named_or_mentioned(name, user)]) for user, name in shown]
    text = say(joined([news, joined(lines, "\n") or nobody], "\n\n"))
    embed = discord.Embed(title=say(msg("Banned from blackjack")), description=text, colour=FELT)
    parts = page.buttons(say, "bans", *ids, row=1)
    if shown:
        parts.append(select(say(msg("Lift a ban")), "unban", *ids, options=_options(shown), row=0))
    return {"embed": embed, "view": view(parts)}


def leaders_menu(leaders: Sequence[Person], ids: Sequence[int], say: Language) -> dict[str, Any]:
    if not leaders:
        return {"content": say(msg("Nobody is on the leaderboards. Name a `member` to ban."))}
    text = msg(
        "Choose someone to ban and take off the leaderboards. It works after they have left the "
        "server, and they keep their balance. For anyone else, give `member` their user id."
    )
    options = _options(leaders[: limits.SELECT_OPTIONS])
    menu = select(say(msg("Ban a leader")), "ban", *ids, options=options, row=0)
    return {"content": say(text), "view": view([menu])}


def _options(people: Iterable[Person]) -> list[Option]:
    return [Option(str(user), name.strip() or str(user), str(user)) for user, name in people]
