"""The daily post. It names people, in at most eight lines, and spoils no puzzle."""

from typing import Any

import discord

from bot.coach.practice.puzzle import HANDS
from bot.engine import chips
from bot.store.servers import Settings
from bot.ui.buttons import button, custom_id, view
from bot.ui.embeds import text_embed
from bot.ui.shortcuts import PLAY, claim_button, play_button
from bot.ui.text import rank_mark, short_name
from bot.words import Language, Message, Text, figure, joined, msg, msg_in, plural
from bot.words.times import countdown
from cogs.club.logic.achievements import ACHIEVEMENTS
from cogs.club.logic.post import Report
from cogs.club.screens.months import month_name
from cogs.learning import OPEN_PUZZLE
from cogs.matches import Match, Seat
from cogs.tournaments import Tournament

_MOST_SOLVERS = 3
_DOT = " · "


def post_screen(found: Report, settings: Settings, now: int, say: Language) -> dict[str, Any]:
    winners = [joined([rank_mark(place), _name(name)], "\u00a0") for name, place in found.winners]
    crowned = msg(
        "{month}'s winners: {names}", month=month_name(found.month - 1), names=joined(winners, _DOT)
    )
    leaders = [joined([_name(name), figure(points)], "\u00a0") for name, points in found.leaders]
    leading = msg("{month}: {names}", month=month_name(found.month), names=joined(leaders, _DOT))
    moments = [
        msg("Best moment: {name} · {what}", name=_name(name), what=ACHIEVEMENTS[number].name)
        for name, number in found.moment
    ]
    lines = [
        ("☀️", msg("**Yesterday at the tables**")),
        ("👑", crowned if winners else None),
        ("🧩", _puzzle(found)),
        *[("⚔️", _match(match)) for match in found.matches],
        *[("✨", moment) for moment in moments],
        ("🏅", leading if leaders else None),
        ("🏆", _tournament(found.tournament, now) if found.tournament else None),
    ]
    buttons = [button(say(msg_in("button", "Puzzle")), OPEN_PUZZLE), play_button(say)]
    if settings.daily_chips:
        buttons.append(claim_button(say))  # with no amount, as that differs with each one's streak
    embed = text_embed(say, [joined([mark, line]) for mark, line in lines if line])
    return {"embed": embed, "view": view(buttons)}


def is_post(message: discord.Message) -> bool:
    rows = [row.children for row in message.components if isinstance(row, discord.ActionRow)]
    ids = {part.custom_id for row in rows for part in row}
    return {custom_id(OPEN_PUZZLE), custom_id(PLAY)} <= ids


def _name(name: str | None) -> Message:
    return joined(["**", short_name(name), "**"], "")


def _puzzle(found: Report) -> Message:
    parts: list[Text] = []
    if found.solvers:
        names = joined([_name(name) for name, _ in found.solvers[:_MOST_SOLVERS]], ", ")
        if (more := len(found.solvers) - _MOST_SOLVERS) > 0:
            names = plural(
                "{first} and {count} more", "{first} and {count} more", more, first=names
            )
        right = found.solvers[0].value
        parts.append(msg("{right} of {hands}: {names}", right=right, hands=HANDS, names=names))
    for name, days in found.streak:
        parts.append(
            plural(
                "{name} has played {count} day in a row",
                "{name} has played {count} days in a row",
                days,
                name=_name(name),
            )
        )
    return joined(parts, _DOT)


def _match(match: Match) -> Message:
    def name(one: Seat) -> Message:
        return joined(["**", msg("Coach"), "**"], "") if one.is_coach else _name(one.name)

    first, second = match.finishers[:2]
    values = {"winner": name(first), "rival": name(second), "margin": chips(match.margin)}
    if second.place == 1:
        return msg("{winner} and {rival} tied", **values)
    if not match.margin:
        return msg("{winner} beat {rival}", **values)
    if match.turned:
        return msg("{winner} beat {rival} by {margin}, on the last hand", **values)
    return msg("{winner} beat {rival} by {margin}", **values)


def _tournament(tournament: Tournament, now: int) -> Message:
    where = f"<#{tournament.channel}>"
    if now < tournament.starts_at:
        when = countdown(tournament.starts_at)
        return msg("A tournament starts {when}, in {channel}", when=when, channel=where)
    when = countdown(tournament.ends_at)
    return msg("The tournament in {channel} ends {when}", when=when, channel=where)
