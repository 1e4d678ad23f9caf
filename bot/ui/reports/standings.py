"""Leaderboards, a player's statistics and their history."""

from collections.abc import Sequence

import discord

from bot.casino.reports import PAGE, Stats
from bot.engine.chips import CHIP, chips, signed
from bot.store.results import MIN_DECISIONS, Result
from bot.store.standings import Board, Standing, Standings
from bot.ui.reports.advice import mistake_sentence
from bot.ui.text import countdown, counted, named, plain
from bot.ui.theme import FELT

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard_embed(found: Standings, board: Board, weekly: bool, page: int) -> discord.Embed:
    def line(standing: Standing) -> str:
        if board is Board.ACCURACY:
            value = _share(standing.value, 10**6)
        else:
            value = (chips if board is Board.CHIPS and not weekly else signed)(standing.value)
        rank = _MEDALS.get(standing.rank, f"`#{standing.rank:,}`")
        return f"{rank} {named(standing.name)} · {value}"

    what = {
        Board.PROFIT: "Table profit",
        Board.CHIPS: "Chips gained" if weekly else "Chips",
        Board.ACCURACY: "Accuracy",
    }[board]
    lines = [line(standing) for standing in found.rows] or [
        "The board ends before this page." if found.players else "Nobody is on this board yet."
    ]
    if found.mine:
        lines.append(f"\nYour rank, of {found.players:,}:\n{line(found.mine)}")
    elif board is Board.ACCURACY:
        lines.append(
            f"\nYou need {MIN_DECISIONS} graded decisions, made without a hint, for a rank."
        )
    else:
        lines.append("\nPlay a round to get your rank.")
    embed = discord.Embed(
        title=f"{what}, {'this week' if weekly else 'all time'}",
        description="\n".join(lines),
        colour=FELT,
    )
    note = " · Weeks start on Monday, 00:00 UTC" if weekly else ""
    return embed.set_footer(text=f"{_page_of(page, found.players)}{note}")


def stats_embed(stats: Stats, unit: str) -> discord.Embed:
    account, skill = stats.account, stats.skill
    losses = account.rounds - account.wins - account.pushes
    embed = discord.Embed(
        title="Statistics",
        description=f"{named(account.name)} has {chips(account.balance)} {plain(unit)}, and is "
        f"**{signed(account.profit or 0)}** after {counted(account.rounds, 'round')}.",
        colour=FELT,
    )
    now = (
        "none"
        if not account.streak
        else f"{abs(account.streak):,} {'won' if account.streak > 0 else 'lost'}"
    )
    embed.add_field(
        name="Rounds",
        value=f"Wins: {account.wins:,}\nPushes: {account.pushes:,}\nLosses: {losses:,}\n"
        f"Blackjacks: {account.naturals:,}\nBiggest win: {chips(account.best_win)}",
    )
    embed.add_field(
        name="Streaks",
        value=f"Now: {now}\nBest: {account.best_streak:,} won\n"
        f"Worst: {account.worst_streak:,} lost",
    )
    graded = [point for point in stats.points if point.expected is not None]
    waiting = account.played - account.graded
    if graded:
        edge, mistakes = round(-skill.edge_cost), round(-skill.mistake_cost)
        embed.add_field(
            name=f"Where {'the result' if not waiting else signed(graded[-1].profit)} came from",
            value=f"Luck: {signed(graded[-1].profit - edge - mistakes)}\n"
            f"Mistakes and time-outs: {signed(mistakes)}\nHouse edge: {signed(edge)}",
        )
    accuracy = "No decision has been graded yet."
    if skill.decisions:
        accuracy = f"**{_share(skill.correct, skill.decisions)}** of "
        accuracy += f"{counted(skill.decisions, 'decision')}."
    accuracy += " Hinted and timed-out moves don't count."
    if stats.mistake:
        mistake, times = stats.mistake
        accuracy += f"\nCommonest mistake: {mistake_sentence(mistake)} ({counted(times, 'time')})"
    embed.add_field(name="Accuracy", value=accuracy, inline=False)
    if waiting:
        embed.set_footer(
            text=f"Still to be graded: {counted(waiting, 'round')}. Ask again for more."
        )
    return embed


def chart_points(stats: Stats) -> list[tuple[int, float, float | None]]:
    """Return rounds played, result and expected result, in chips, from the season's start."""
    before = stats.account.played - stats.account.rounds
    points: list[tuple[int, float, float | None]] = [(0, 0.0, 0.0)]
    for p in stats.points:
        points.append(
            (p.n - before, p.profit / CHIP, None if p.expected is None else p.expected / CHIP)
        )
    return points


def history_embed(rounds: Sequence[Result], total: int, page: int) -> discord.Embed:
    lines = [
        f"`#{result.n}` **{signed(result.net)}** on {chips(result.bet)} · <#{result.channel}> "
        f"table {result.table}, round {result.round} · {countdown(result.at)}"
        for result in rounds
    ]
    text = "\n".join(lines) or "You haven't finished a round yet. Try `/blackjack play`."
    embed = discord.Embed(title="Your rounds", description=text, colour=FELT)
    hint = " · Press a number to open that round" if rounds else ""
    return embed.set_footer(text=f"{_page_of(page, total)}{hint}")


def _share(part: int, whole: int) -> str:
    """Round down, so that only a perfect record shows as 100%."""
    return f"{part * 1000 // whole / 10:.1f}%"


def _page_of(page: int, rows: int) -> str:
    return f"Page {page + 1:,} of {max(-(-rows // PAGE), page + 1):,}"
