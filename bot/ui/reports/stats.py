"""A player's statistics."""

import discord

from bot.casino.reports import Stats
from bot.engine.chips import CHIP, chips, signed
from bot.ui.reports.mistakes import mistake_sentence
from bot.ui.text import counted, named, plain
from bot.ui.theme import FELT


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
        accuracy = f"**{share(skill.correct, skill.decisions)}** of "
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


def share(part: int, whole: int) -> str:
    """Round down, so that only a perfect record shows as 100%."""
    return f"{part * 1000 // whole / 10:.1f}%"
