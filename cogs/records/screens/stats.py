"""A player's statistics."""

import discord

from bot.coach.grading import Mistake
from bot.engine import CHIP, chips, signed
from bot.engine.hands import move_name
from bot.store import Account
from bot.ui.embeds import text_embed
from bot.ui.text import season_in_brief
from bot.words import Language, Message, Text, figure, joined, msg, msg_in, plural
from cogs.records.logic import Stats


def stats_embed(stats: Stats, unit: str, say: Language) -> discord.Embed:
    account = stats.account
    footer: Text = ""
    if stats.regrading:
        footer = msg("Old rounds are being graded again, by a fairer rule.")
    elif waiting := account.played - account.graded:
        footer = plural(
            "Still to be graded: {count} round. Ask again for more.",
            "Still to be graded: {count} rounds. Ask again for more.",
            waiting,
        )
    head = [season_in_brief(account, unit), *_record(account)]
    return text_embed(say, head, _accuracy(stats), _sources(stats), footer=footer)


def _record(account: Account) -> list[Message | None]:
    # Rounds count by their net, so an even one is not always a push: side bets can cancel a win.
    rounds = msg(
        "Wins {wins} · Even {even} · Losses {losses}",
        wins=figure(account.wins),
        even=figure(account.pushes),
        losses=figure(account.rounds - account.wins - account.pushes),
    )
    highs = msg(
        "Blackjacks {naturals} · Biggest win {win}",
        naturals=figure(account.naturals),
        win=chips(account.best_win),
    )
    streaks = msg(
        "Most in a row: won {won}, lost {lost}",
        won=figure(account.best_streak),
        lost=figure(account.worst_streak),
    )
    now = None
    if account.streak > 1:
        now = plural("Now {count} win in a row", "Now {count} wins in a row", account.streak)
    elif account.streak < -1:
        now = plural("Now {count} loss in a row", "Now {count} losses in a row", -account.streak)
    return [rounds, highs, streaks, now]


def _accuracy(stats: Stats) -> list[Message | None]:
    rule = msg("Following the chart scores 100%. Hinted and timed-out moves don't count.")
    commonest = None
    if stats.mistake and stats.mistake[1] > 1:
        commonest = plural(
            "Most common mistake: {mistake} ({count} time).",
            "Most common mistake: {mistake} ({count} times).",
            stats.mistake[1],
            mistake=mistake_sentence(stats.mistake[0]),
        )
    return [joined([stats.skill.in_words(), rule]), commonest]


def _sources(stats: Stats) -> list[Message]:
    """Split the season's result into parts that add up to it."""
    graded = [point for point in stats.points if point.expected is not None]
    if not graded:
        return []
    skill, profit, total = stats.skill, graded[-1].profit, stats.account.profit or 0
    edge, mistakes, forced = (
        -round(cost) for cost in (skill.edge_cost, skill.mistake_cost, skill.forced_cost)
    )
    luck = profit - edge - mistakes - forced
    lines = [
        msg("**Where {profit} came from**", profit=signed(total)),
        msg("Luck **{amount}**: how the cards fell", amount=signed(luck)),
        msg("House edge **{amount}**: what even perfect play gets on average", amount=signed(edge)),
        msg("Mistakes **{amount}**: their average cost", amount=signed(mistakes)),
    ]
    if forced:
        lines.append(msg("Automatic moves **{amount}**", amount=signed(forced)))
    if total != profit:
        lines.append(msg("Rounds not graded yet **{amount}**", amount=signed(total - profit)))
    return lines


def chart_points(stats: Stats) -> list[tuple[int, float, float | None]]:
    """Return rounds played, result and expected result, in chips, from the season's start."""
    before = stats.account.played - stats.account.rounds
    points = [
        (p.n - before, p.profit / CHIP, p.expected and p.expected / CHIP) for p in stats.points
    ]
    return [(0, 0.0, 0.0), *points]


def mistake_sentence(mistake: Mistake) -> Message:
    ace = msg_in("against …, the dealer's card", "an ace")
    values = {
        "move": move_name(mistake.move),
        "total": mistake.total,
        "upcard": ace if mistake.upcard == 1 else mistake.upcard,
        "best": move_name(mistake.best),
    }
    match mistake.hand, mistake.total:
        case "hard", _:
            return msg("{move} on hard {total} against {upcard}, where {best} was better", **values)
        case "soft", _:
            return msg("{move} on soft {total} against {upcard}, where {best} was better", **values)
        case "pair", 1:
            return msg(
                "{move} on a pair of aces against {upcard}, where {best} was better", **values
            )
        case "pair", _:
            return msg(
                "{move} on a pair of {total}s against {upcard}, where {best} was better", **values
            )
    return msg("{move} against an ace, where {best} was better", **values)
