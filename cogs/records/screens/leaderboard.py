"""The leaderboards."""

from typing import NamedTuple

import discord
from discord import ButtonStyle

from bot.casino.reports import PAGE
from bot.engine.chips import chips, signed
from bot.store.standings import Board, Standing, Standings
from bot.ui.buttons import button, pager, view
from bot.ui.pages import page_of
from bot.ui.text import named, named_or_mentioned, rank_mark
from bot.ui.theme import FELT
from bot.words import Language, Message, Text, figure, joined, msg, msg_in, plural

BOARDS = (Board.PROFIT, Board.CHIPS, Board.ACCURACY)  # button ids hold a place in this
_NAMES = {
    Board.PROFIT: msg_in("leaderboard", "Profit"),
    Board.CHIPS: msg_in("leaderboard", "Balance"),
    Board.ACCURACY: msg_in("leaderboard", "Accuracy"),
}
ALL_TIME, THIS_WEEK, LAST_SEASON, LAST_WEEK = range(4)  # as in button ids
_PERIODS = {
    ALL_TIME: msg_in("leaderboard", "All time"),
    THIS_WEEK: msg_in("leaderboard", "This week"),
    LAST_SEASON: msg_in("leaderboard", "Last season"),
    LAST_WEEK: msg_in("leaderboard", "Last week"),
}
_TITLES = {
    (Board.PROFIT, ALL_TIME): msg("Table profit, all time"),
    (Board.PROFIT, THIS_WEEK): msg("Table profit, this week"),
    (Board.PROFIT, LAST_WEEK): msg("Table profit, last week"),
    (Board.PROFIT, LAST_SEASON): msg("Table profit, last season"),
    (Board.CHIPS, ALL_TIME): msg("Largest balances"),
    (Board.CHIPS, THIS_WEEK): msg("Balance gained, this week"),
    (Board.CHIPS, LAST_WEEK): msg("Balance gained, last week"),
    (Board.CHIPS, LAST_SEASON): msg("Largest balances, last season"),
    (Board.ACCURACY, ALL_TIME): msg("Accuracy, all time"),
    (Board.ACCURACY, THIS_WEEK): msg("Accuracy, this week"),
    (Board.ACCURACY, LAST_WEEK): msg("Accuracy, last week"),
    (Board.ACCURACY, LAST_SEASON): msg("Accuracy, last season"),
}


class Page(NamedTuple):
    board: Board
    period: int
    number: int

    @property
    def weekly(self) -> bool:
        return self.period in (THIS_WEEK, LAST_WEEK)

    @property
    def ended(self) -> bool:
        return self.period in (LAST_SEASON, LAST_WEEK)


def leaderboard_embed(
    found: Standings, page: Page, asker: str | None, needed: int, say: Language
) -> discord.Embed:
    """`needed` is how many more graded decisions the asker needs for the accuracy board.

    Without the name of an `asker`, there is no line about their place.
    """
    rows = [_row(standing, page) for standing in found.rows]
    empty = msg("Nobody was on it.") if page.ended else msg("Nobody is on this board yet.")
    if found.players:
        empty = msg("The board ends before this page.")
    own = None if asker is None else _own_place(found, page, named(asker), needed)
    text = [joined(rows, "\n") if rows else empty, own]
    embed = discord.Embed(
        title=say(_TITLES[page.board, page.period]),
        description=say(joined(text, "\n\n")),
        colour=FELT,
    )
    meaning = {
        Board.PROFIT: msg("Winnings minus losses"),
        Board.CHIPS: msg("Includes bets still on a table"),
        Board.ACCURACY: msg("Share of decisions that were the best move"),
    }[page.board]
    weeks = msg("Weeks start on Monday, 00:00 UTC") if page.weekly else None
    if page.period == LAST_SEASON:
        weeks = msg("The top three at the last reset")
    footer = joined([page_of(page.number, found.players), meaning, weeks], " · ")
    return embed.set_footer(text=say(footer))


def leaderboard_view(
    found: Standings, page: Page, user: int, was_reset: bool, say: Language
) -> discord.ui.View:
    buttons = []
    for place, board in enumerate(BOARDS):
        style = ButtonStyle.primary if board is page.board else ButtonStyle.secondary
        # Not `board`: Previous can have the same numbers, and a message's ids must all differ.
        which = user, place, page.period
        buttons.append(button(say(_NAMES[board]), "board-by", *which, style=style))
    shown, more = (user, BOARDS.index(page.board)), (page.number + 1) * PAGE < found.players
    others = [period for period in _PERIODS if period != page.period]
    buttons += [
        button(say(_PERIODS[period]), "board-by", *shown, period, row=1)
        for period in others
        if was_reset or period != LAST_SEASON
    ]
    buttons += pager("board", *shown, page.period, page=page.number, more=more, say=say, row=2)
    return view(buttons)


def _row(standing: Standing, page: Page) -> Message:
    rank = rank_mark(standing.rank)
    name = named_or_mentioned(standing.name, standing.user)
    return joined([joined([rank, name]), _value(standing, page)], " · ")


def _value(standing: Standing, page: Page) -> Text:
    if page.board is Board.ACCURACY:
        # Rounded down, so that only a perfect record shows as 100%.
        return figure(standing.value // 1000 / 1000, ".1%")
    return (chips if page.board is Board.CHIPS and not page.weekly else signed)(standing.value)


def _own_place(found: Standings, page: Page, name: Text, needed: int) -> Message | None:
    """Name the asker, as the whole channel reads this."""
    if found.mine and page.period != LAST_SEASON:  # which has no ranks below the podium
        return msg(
            "{name} ranks {rank} of {players}, with {value}.",
            name=name,
            rank=figure(found.mine.rank),
            players=figure(found.players),
            value=_value(found.mine, page),
        )
    if page.ended:
        return None
    if page.board is Board.ACCURACY and needed:
        return plural(
            "{name} needs {count} more graded decision for a rank. Hinted moves don't count.",
            "{name} needs {count} more graded decisions for a rank. Hinted moves don't count.",
            needed,
            name=name,
        )
    return msg("{name} has no rank here yet. A round at `/blackjack play` earns one.", name=name)
