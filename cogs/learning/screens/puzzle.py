"""The daily puzzle's screens: a hand, its explanation, the result, and the shared squares.

A move's button stays in its place, unlit, while the hand is explained, and Next has a row of its
own. So the second tap of a double tap lands on something unlit.
"""

from datetime import UTC, datetime
from typing import Any

import discord
from discord import ButtonStyle

from bot.coach.position import DECK, Counts
from bot.coach.practice.puzzle import HANDS, RULES, Decision
from bot.engine.hands import least_value, move_name
from bot.store import DAY_MS
from bot.ui.buttons import Button, button, view
from bot.ui.reasons import reason, signed, why_not
from bot.ui.rules_text import in_brief
from bot.ui.text import named
from bot.ui.theme import FELT, LOST, WON
from bot.words import Language, Message, figure, joined, msg, msg_in, plural
from bot.words.times import countdown
from cogs.learning.logic.daily_puzzle import Attempt, Outcome
from cogs.learning.queries.puzzles import Marks
from cogs.learning.screens.hands import (
    PLAYS,
    Write,
    hand_lines,
    hand_name,
    move_button,
    squares,
    verdict,
)

_STATED = "decks", "hit_soft_17", "peek", "double_on", "double_after_split", "surrender"
_LEVELS = (
    msg("An everyday hand. You have one try, and no clock."),
    msg("A little harder."),
    msg("This one takes some thought."),
    msg("A tricky one."),
    msg("The shoe is almost empty, so the chart may be wrong."),
)


def puzzle_screen(attempt: Attempt, write: Write, say: Language) -> dict[str, Any]:
    """Show the hand that waits for an answer, or the result."""
    if attempt.outcome:
        return _result(attempt, attempt.outcome, say)
    index = len(attempt.mine.moves)
    decision = attempt.puzzle[index]
    lines = [_LEVELS[index], _unseen(decision), _hand(decision, write)]
    embed = _embed(attempt, lines, FELT, say)
    buttons = [
        move_button(move, "puzzle", attempt.day, index, say=say, enabled=move in decision.values)
        for move in PLAYS
    ]
    buttons += [_next(attempt, say, enabled=False), *_other_day(attempt, say)]
    return {"embed": embed, "view": view(buttons)}


def explanation_screen(attempt: Attempt, index: int, write: Write, say: Language) -> dict[str, Any]:
    decision, made = attempt.puzzle[index], attempt.mine.moves[index]
    right = attempt.mine.marks[index]
    hand = hand_name(decision.cards, decision.upcard, decision.values)
    values = [joined([move_name(move), signed(100 * v)]) for move, v in decision.values.items()]
    lines = [
        _unseen(decision),
        _hand(decision, write),
        joined(["✅" if right else "❌", verdict(hand, made, decision.values.best, right)]),
        joined(
            [
                _why(decision),
                None
                if right
                else why_not(made, decision.values[made], decision.values.best, decision.hand),
            ]
        ),
        msg("On average, for a bet of 100: {values}", values=joined(values, " · ")),
    ]
    styles = {made: ButtonStyle.danger, decision.values.best: ButtonStyle.success}
    buttons = [
        move_button(m, "puzzle", attempt.day, index, say=say, enabled=False, style=styles.get(m))
        for m in PLAYS
    ]
    embed = _embed(attempt, lines, FELT if right else LOST, say)
    return {"embed": embed, "view": view([*buttons, _next(attempt, say, enabled=True)])}


def shared_result(name: str, day: int, marks: Marks, streak: int, say: Language) -> dict[str, Any]:
    """Return the post for the channel, which names no card and no move."""
    heading = msg("{name} · blackjack puzzle {date}", name=named(name), date=_date(day))
    row = joined([_score(marks), _days(streak) if streak > 1 else None], " · ")
    label = say(msg_in("button", "Try today's puzzle"))
    return {
        "content": say(joined([heading, row], "\n")),
        "view": view([button(label, "puzzle-open", style=ButtonStyle.primary)]),
    }


def _result(attempt: Attempt, outcome: Outcome, say: Language) -> dict[str, Any]:
    marks, tomorrow = attempt.mine.marks, countdown((attempt.today + 1) * DAY_MS)
    streak = joined([_days(outcome.streak), msg("best {best}", best=outcome.best_streak)], " · ")
    parts = [
        joined([joined(["##", _score(marks)]), streak, _server(marks, outcome)], "\n"),
        joined([_recap(attempt, outcome, index) for index in range(HANDS)], "\n"),
        joined(
            [
                msg("Press a number for that hand's explanation."),
                msg("The next puzzle comes {when}.", when=tomorrow)
                if attempt.day == attempt.today
                else None,
            ]
        ),
    ]
    embed = discord.Embed(
        title=_title(attempt, say),
        description=say(joined(parts, "\n\n")),
        colour=WON if all(marks) else FELT,
    )
    buttons = [
        button(str(index + 1), "puzzle-hand", attempt.day, index, style=_colour(right))
        for index, right in enumerate(marks)
    ]
    # Share is not where Next was, or a double tap on Next would post to the channel.
    share = say(msg_in("button", "Share"))
    buttons += [
        button(say(msg_in("button", "Keep training")), "train-open", row=1),
        button(share, "puzzle-share", attempt.day, style=ButtonStyle.primary, row=1),
        *_other_day(attempt, say),
    ]
    return {"embed": embed, "view": view(buttons)}


def _server(marks: Marks, outcome: Outcome) -> Message | None:
    server, players = outcome.server, outcome.server.total()
    if not players:
        return None
    if players == 1:
        return msg("You are the first here to finish this puzzle.")
    average = sum(sum(row) * count for row, count in server.items()) / players
    finished = plural(
        "{count} player here has finished it, with {average} right on average.",
        "{count} players here have finished it, with {average} right on average.",
        players,
        average=figure(average, ".1f"),
    )
    rank = msg("Nobody did better than you.")
    if better := sum(count for row, count in server.items() if sum(row) > sum(marks)):
        rank = plural(
            "{count} player did better than you.", "{count} players did better than you.", better
        )
    return joined([finished, rank, msg("Next to each hand is how many players got it right.")])


def _recap(attempt: Attempt, outcome: Outcome, index: int) -> Message:
    decision, server = attempt.puzzle[index], outcome.server
    hand = hand_name(decision.cards, decision.upcard, decision.values)
    answer = msg("{hand}: **{best}**", hand=hand, best=move_name(decision.values.best))
    solved = sum(count for row, count in server.items() if row[index])
    share = figure(solved / server.total(), ".0%") if server.total() > 1 else None
    square = squares(attempt.mine.marks[index : index + 1])
    return joined([joined([square, answer]), share], " · ")


def _why(decision: Decision) -> Message:
    if not (unseen := decision.unseen):
        return reason(decision.values.best, decision.hand, least_value(decision.upcard))
    values = {"chart": move_name(decision.chart_move), "tens": figure(_tens(unseen), ".0%")}
    if _tens(unseen) > _tens(DECK):
        return msg(
            "The chart says {chart}, but {tens} of these cards are worth 10, compared with 31% in "
            "a fresh shoe. So low totals improve more, and 12 to 16 bust more, for the dealer too.",
            **values,
        )
    return msg(
        "The chart says {chart}, but only {tens} of these cards are worth 10, compared with 31% "
        "in a fresh shoe. So the next card is likely to be lower, and both you and the dealer "
        "bust less.",
        **values,
    )


def _tens(cards: Counts) -> float:
    return cards[9] / sum(cards)


def _unseen(decision: Decision) -> Message | None:
    if not (unseen := decision.unseen):
        return None
    tens = msg(
        "Of the {cards} unseen cards, **{tens}** are worth 10. A deck has 16. The others:",
        cards=sum(unseen),
        tens=unseen[9],
    )
    others = [f"×{count}" for count in unseen[:9]]
    faces = " ".join(face.rjust(len(n)) for face, n in zip("A23456789", others, strict=True))
    counts = " ".join(others)
    return joined([tens, f"```\n{faces}\n{counts}\n```"], "\n")


def _hand(decision: Decision, write: Write) -> Message:
    return hand_lines(decision.cards, decision.upcard, RULES.peek, write)


def _embed(
    attempt: Attempt, lines: list[Message | None], colour: int, say: Language
) -> discord.Embed:
    text = say(joined([squares(attempt.mine.marks, HANDS), *lines], "\n"))
    embed = discord.Embed(title=_title(attempt, say), description=text, colour=colour)
    return embed.set_footer(text=say(in_brief(RULES, *_STATED)))


def _title(attempt: Attempt, say: Language) -> str:
    return say(msg("Daily puzzle · {date}", date=_date(attempt.day)))


def _date(day: int) -> str:
    return datetime.fromtimestamp(day * DAY_MS // 1000, UTC).date().isoformat()


def _score(marks: Marks) -> str:
    return f"{squares(marks)} {sum(marks)}/{HANDS}"


def _days(streak: int) -> Message:
    return plural("🔥 {count} day in a row", "🔥 {count} days in a row", streak)


def _colour(right: bool) -> ButtonStyle:
    return ButtonStyle.success if right else ButtonStyle.danger


def _next(attempt: Attempt, say: Language, enabled: bool) -> Button:
    style = ButtonStyle.primary if enabled else ButtonStyle.secondary
    label = say(msg_in("button", "Next"))
    return button(label, "puzzle-day", attempt.day, style=style, row=1, enabled=enabled)


def _other_day(attempt: Attempt, say: Language) -> list[Button]:
    if attempt.yesterday_waits:
        label, day = msg_in("button", "Finish yesterday's"), attempt.day - 1
    elif attempt.outcome and attempt.day < attempt.today:
        label, day = msg_in("button", "Try today's puzzle"), attempt.today
    else:
        return []
    return [button(say(label), "puzzle-day", day, row=1)]
