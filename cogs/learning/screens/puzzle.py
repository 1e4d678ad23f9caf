"""The daily puzzle's screens: a hand, its explanation, the result, and the shared squares.

A move's button stays in its place, unlit, while the hand is explained, and Next has a row of its
own. So the second tap of a double tap lands on something unlit.
"""

from collections import Counter
from datetime import UTC, datetime

from discord import ButtonStyle

from bot.coach.position import DECK, Counts
from bot.coach.practice.puzzle import HANDS, RULES, Decision
from bot.engine import Move
from bot.engine.hands import least_value, move_name
from bot.store import DAY_MS
from bot.ui.buttons import Button, button, view
from bot.ui.embeds import FELT, LOST, WON
from bot.ui.reasons import reason, signed, why_not
from bot.ui.rules_text import in_brief
from bot.ui.text import named
from bot.words import Language, Message, figure, joined, msg, msg_in, plural
from bot.words.times import countdown
from cogs.learning import OPEN_PUZZLE
from cogs.learning.logic.daily_puzzle import Attempt
from cogs.learning.queries import Marks
from cogs.learning.screens import parts
from cogs.learning.screens.parts import PRIMARY, Screen, Write, hand_name, screen, squares

_STATED = "decks", "hit_soft_17", "peek", "double_on", "double_after_split", "surrender"
_TRY_TODAYS = msg_in("button", "Try today's puzzle")
_LEVELS = (
    msg("An everyday hand. You have one try, and no clock."),
    msg("A little harder."),
    msg("This one takes some thought."),
    msg("A tricky one."),
    msg("The shoe is almost empty, so the chart may be wrong."),
)


def puzzle_screen(attempt: Attempt, index: int | None, write: Write, say: Language) -> Screen:
    """Explain the hand at `index` if it has been answered, or else show what comes next."""
    moves, marks, _ = attempt.mine
    index = len(moves) if index is None else min(index, len(moves))
    if index == HANDS:
        return _result(attempt, say)
    decision, numbers, is_answered = attempt.puzzle[index], (attempt.day, index), index < len(moves)
    hand = [_unseen(decision), parts.hand_lines(decision.cards, decision.upcard, RULES.peek, write)]
    label, style = say(msg_in("button", "Next")), PRIMARY if is_answered else ButtonStyle.secondary
    buttons = [button(label, "puzzle-day", attempt.day, style=style, row=1, enabled=is_answered)]
    if is_answered:
        lines = [*hand, *_explanation(decision, moves[index], marks[index])]
        styles = {moves[index]: ButtonStyle.danger, decision.values.best: ButtonStyle.success}
        buttons += parts.move_buttons("puzzle", numbers, (), say, styles=styles)
    else:
        lines = [_LEVELS[index], *hand]
        buttons += parts.move_buttons("puzzle", numbers, decision.values, say)
        buttons += _other_day(attempt, say)
    footer, colour = in_brief(RULES, *_STATED), LOST if is_answered and not marks[index] else FELT
    return screen(_title(attempt), [squares(marks, HANDS), *lines], footer, buttons, say, colour)


def _explanation(decision: Decision, made: Move, right: bool) -> list[Message]:
    hand, best = hand_name(decision.cards, decision.upcard, decision.values), decision.values.best
    wrong = None if right else why_not(made, decision.values[made], best, decision.hand)
    values = [joined([move_name(move), signed(100 * v)]) for move, v in decision.values.items()]
    return [
        joined([parts.tick(right), parts.verdict(hand, made, best, right)]),
        joined([_why(decision), wrong]),
        msg("On average, for a bet of 100: {values}", values=joined(values, " · ")),
    ]


def shared_result(name: str, attempt: Attempt, say: Language) -> Screen:
    """Return the post for the channel, which names no card and no move."""
    heading = msg("{name} · blackjack puzzle {date}", name=named(name), date=_date(attempt.day))
    days = _days(attempt.streak) if attempt.streak > 1 else None
    return {
        "content": say(joined([heading, joined([_score(attempt.mine.marks), days], " · ")], "\n")),
        "view": view([button(say(_TRY_TODAYS), OPEN_PUZZLE, style=PRIMARY)]),
    }


def _result(attempt: Attempt, say: Language) -> Screen:
    marks, tomorrow = attempt.mine.marks, countdown((attempt.today + 1) * DAY_MS)
    streak = joined([_days(attempt.streak), msg("best {best}", best=attempt.best_streak)], " · ")
    coming = msg("The next puzzle comes {when}.", when=tomorrow)
    press = msg("Press a number for that hand's explanation.")
    paragraphs = [
        joined([joined(["##", _score(marks)]), streak, _server(marks, attempt.server)], "\n"),
        joined([_recap(attempt, index) for index in range(HANDS)], "\n"),
        joined([press, coming if attempt.day == attempt.today else None]),
    ]
    styles = {True: ButtonStyle.success, False: ButtonStyle.danger}
    buttons = [
        button(str(index + 1), "puzzle-hand", attempt.day, index, style=styles[right])
        for index, right in enumerate(marks)
    ]
    # Share is not where Next was, or a double tap on Next would post to the channel.
    buttons += [
        button(say(msg_in("button", "Keep training")), "train-open", row=1),
        button(say(msg_in("button", "Share")), "puzzle-share", attempt.day, style=PRIMARY, row=1),
        *_other_day(attempt, say),
    ]
    text, colour = joined(paragraphs, "\n\n"), WON if all(marks) else FELT
    return screen(_title(attempt), [text], None, buttons, say, colour)


def _server(marks: Marks, server: Counter[Marks]) -> Message | None:
    players = server.total()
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


def _recap(attempt: Attempt, index: int) -> Message:
    decision, server = attempt.puzzle[index], attempt.server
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


def _title(attempt: Attempt) -> Message:
    return msg("Daily puzzle · {date}", date=_date(attempt.day))


def _date(day: int) -> str:
    return datetime.fromtimestamp(day * DAY_MS // 1000, UTC).date().isoformat()


def _score(marks: Marks) -> str:
    return f"{squares(marks)} {sum(marks)}/{HANDS}"


def _days(streak: int) -> Message:
    return plural("🔥 {count} day in a row", "🔥 {count} days in a row", streak)


def _other_day(attempt: Attempt, say: Language) -> list[Button]:
    if attempt.yesterday_waits:
        label, day = msg_in("button", "Finish yesterday's"), attempt.day - 1
    elif attempt.mine.is_finished and attempt.day < attempt.today:
        label, day = _TRY_TODAYS, attempt.today
    else:
        return []
    return [button(say(label), "puzzle-day", day, row=1)]
