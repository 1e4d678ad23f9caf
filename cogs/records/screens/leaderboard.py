"""The leaderboards."""

from typing import Any

from bot.casino.request import Request
from bot.engine import chips, signed
from bot.ui.buttons import Button, button, view
from bot.ui.embeds import text_embed
from bot.ui.pages import Page
from bot.ui.shortcuts import MY_POINTS
from bot.ui.text import named, named_or_mentioned, rank_mark
from bot.words import Language, Message, Text, figure, joined, msg, msg_in, plural
from cogs.records.logic import Leaderboard, Period
from cogs.records.queries import BOARDS, Board, Standing

_NAMES = {
    Board.POINTS: msg_in("leaderboard", "Points"),
    Board.PROFIT: msg_in("leaderboard", "Profit"),
    Board.CHIPS: msg_in("leaderboard", "Balance"),
    # Translators: The share of right moves, not betting odds.
    Board.ACCURACY: msg_in("leaderboard", "Accuracy"),
}
_MEANINGS = {
    Board.POINTS: msg("For right moves, puzzles and wins against other players"),
    Board.PROFIT: msg("Winnings minus losses"),
    Board.CHIPS: msg("Counts bets on a table, but not gifts or match pots"),
    Board.ACCURACY: msg("How often each player made the best move"),
}
_PERIODS = {
    Period.THIS_MONTH: msg_in("leaderboard", "This month"),
    Period.LAST_MONTH: msg_in("leaderboard", "Last month"),
    Period.ALL_TIME: msg_in("leaderboard", "All time"),
    Period.THIS_WEEK: msg_in("leaderboard", "This week"),
    Period.LAST_SEASON: msg_in("leaderboard", "Last season"),
    Period.LAST_WEEK: msg_in("leaderboard", "Last week"),
}
_TITLES = {
    (Board.POINTS, Period.THIS_MONTH): msg("Points, this month"),
    (Board.POINTS, Period.LAST_MONTH): msg("Points, last month"),
    (Board.PROFIT, Period.ALL_TIME): msg("Table profit, all time"),
    (Board.PROFIT, Period.THIS_WEEK): msg("Table profit, this week"),
    (Board.PROFIT, Period.LAST_WEEK): msg("Table profit, last week"),
    (Board.PROFIT, Period.LAST_SEASON): msg("Table profit, last season"),
    (Board.CHIPS, Period.ALL_TIME): msg("Largest balances"),
    (Board.CHIPS, Period.THIS_WEEK): msg("Balance gained, this week"),
    (Board.CHIPS, Period.LAST_WEEK): msg("Balance gained, last week"),
    (Board.CHIPS, Period.LAST_SEASON): msg("Largest balances, last season"),
    (Board.ACCURACY, Period.ALL_TIME): msg("Accuracy, all time"),
    (Board.ACCURACY, Period.THIS_WEEK): msg("Accuracy, this week"),
    (Board.ACCURACY, Period.LAST_WEEK): msg("Accuracy, last week"),
    (Board.ACCURACY, Period.LAST_SEASON): msg("Accuracy, last season"),
}

# After a reset, all time is only the season.
_THIS_SEASON = msg_in("leaderboard", "This season")
_SEASON_TITLES = {
    (Board.PROFIT, Period.ALL_TIME): msg("Table profit, this season"),
    (Board.ACCURACY, Period.ALL_TIME): msg("Accuracy, this season"),
}


def leaderboard_screen(
    found: Leaderboard, number: int, asker: Request, say: Language
) -> dict[str, Any]:
    page, period = Page(number, found.standings.rows, found.standings.players), found.period
    rows = [_row(standing, found) for standing in page.rows]
    title = (_TITLES | _SEASON_TITLES if found.was_reset else _TITLES)[found.board, period]
    when = msg("Weeks start on Monday, 00:00 UTC") if period.is_week else None
    if period is Period.LAST_SEASON:
        when = msg("The top three at the last reset")
    footer = joined([page.footer(), _MEANINGS[found.board], when], " · ")
    own = _own_rank(found, named(asker.name))
    embed = text_embed(say, rows or [_why_empty(found)], [own], title=title, footer=footer)
    return {"embed": embed, "view": view(_buttons(found, page, asker.user, say))}


def _why_empty(found: Leaderboard) -> Message:
    if found.standings.players:
        return msg("There is no such page.")
    if found.period.has_ended:
        return msg("Nobody was on this board.")
    return msg("Nobody is on this board yet.")


def _buttons(found: Leaderboard, page: Page[Standing], user: int, say: Language) -> list[Button]:
    # These need an action of their own: Previous can have the same numbers, and ids must differ.
    buttons, shown = [], (user, BOARDS.index(found.board))
    for board, name in _NAMES.items():
        if board is not found.board:  # all four would not fit a phone's row
            which = user, BOARDS.index(board), found.period.on(board)
            buttons.append(button(say(name), "board-by", *which))
    periods = _PERIODS | {Period.ALL_TIME: _THIS_SEASON} if found.was_reset else _PERIODS
    for period, name in periods.items():
        exists = found.was_reset or period is not Period.LAST_SEASON
        if exists and period.on(found.board) is period is not found.period:
            buttons.append(button(say(name), "board-by", *shown, period, row=1))
    if found.board is Board.POINTS:
        buttons.append(button(say(msg_in("button", "My points")), MY_POINTS, row=1))
    return buttons + page.buttons(say, "board", *shown, found.period, row=2)


def _row(standing: Standing, found: Leaderboard) -> Message:
    name = named_or_mentioned(standing.name, standing.user)
    return joined([joined([rank_mark(standing.rank), name]), _value(standing, found)], " · ")


def _value(standing: Standing, found: Leaderboard) -> Text:
    if found.board is Board.POINTS:
        return figure(standing.value)
    if found.board is Board.ACCURACY:
        # Rounded down, so that only a perfect record shows as 100%.
        return figure(standing.value // 1000 / 1000, ".1%")
    is_balance = found.board is Board.CHIPS and not found.period.is_week
    return (chips if is_balance else signed)(standing.value)


def _own_rank(found: Leaderboard, name: Text) -> Message | None:
    """Name the asker, as the whole channel reads this."""
    _, players, mine = found.standings
    if mine and found.period is not Period.LAST_SEASON:  # which has no ranks below the podium
        return msg(
            "{name} ranks {rank} of {players}, with {value}.",
            name=name,
            rank=figure(mine.rank),
            players=figure(players),
            value=_value(mine, found),
        )
    if found.period.has_ended or found.is_asker_barred:  # who must not be invited to play
        return None
    if found.board is Board.ACCURACY and found.decisions_needed:
        return plural(
            "{name} needs {count} more graded move for a rank. Hinted moves don't count.",
            "{name} needs {count} more graded moves for a rank. Hinted moves don't count.",
            found.decisions_needed,
            name=name,
        )
    if found.board is Board.POINTS:
        return msg("{name} has no points yet. Each right move at a table earns one.", name=name)
    return msg(
        "{name} has no rank here yet. Play a round with `/blackjack play` to get one.", name=name
    )
