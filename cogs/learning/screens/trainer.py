"""The trainer's one message: the last answer's verdict, then the next question."""

from collections import Counter
from typing import Any

import discord
from discord import ButtonStyle

from bot.coach.practice.counting import CountQuestion
from bot.coach.practice.drills import Drill, HandQuestion, Level, spots_in
from bot.engine import Move
from bot.engine.hands import INSURANCE_MOVES
from bot.ui.buttons import Button, Option, button, select, view
from bot.ui.reasons import reason, signed
from bot.ui.rules_text import in_brief
from bot.ui.theme import FELT, LOST
from bot.words import Language, Message, Text, figure, joined, msg, msg_in, plural
from cogs.learning.logic.trainer import Answered, Turn, fingerprint
from cogs.learning.screens.counting import count_prompt, count_verdict
from cogs.learning.screens.hands import PLAYS, Write, hand_lines, hand_name, move_button, verdict
from cogs.learning.screens.mastery_chart import Cells

_DRILLS = {
    Drill.CHART: (msg_in("drill", "Whole chart"), msg("Most often what you don't know yet")),
    Drill.HARD: (msg_in("drill", "Hard hands"), msg("No ace counts as 11")),
    Drill.SOFT: (msg_in("drill", "Soft hands"), msg("An ace counts as 11")),
    Drill.PAIRS: (msg_in("drill", "Pairs"), msg("When to split")),
    Drill.MISTAKES: (msg_in("drill", "My mistakes"), msg("From your real hands and your drills")),
    Drill.COUNTING: (msg_in("drill", "Counting"), msg("Hi-Lo, down a whole shoe")),
}


def trainer_screen(turn: Turn, note: Text | None, write: Write, say: Language) -> dict[str, Any]:
    """`note` stands where the verdict would, to say why there is none."""
    question, prompt = turn.question, None
    if isinstance(question, CountQuestion):
        prompt = count_prompt(question, write)
    elif question:
        prompt = hand_lines(question.cards, question.upcard, turn.rules.peek, write)
        note = note or msg("What is the best move? Nothing is at stake, and there is no clock.")
        if Move.INSURE in question.moves:
            prompt = joined([prompt, msg("The dealer offers insurance.")], "\n")
    top = _verdict(turn, turn.last) if turn.last else note
    lines = [top, prompt or _nothing_to_ask(turn), _streak(turn)]
    embed = discord.Embed(
        title=say(msg("Training · {drill}", drill=_DRILLS[turn.drill][0])),
        description=say(joined(lines, "\n")),
        colour=LOST if turn.last and not turn.last.is_right else FELT,
    )
    embed.set_footer(text=say(_footer(turn)))
    buttons = [*_answers(turn, say), _menu(say)]
    if turn.drill is not Drill.COUNTING:
        buttons.append(button(say(msg_in("button", "My chart")), "train-chart", turn.drill, row=1))
    return {"embed": embed, "view": view(buttons)}


def chart_cells(turn: Turn) -> Cells:
    lessons = turn.course.lessons
    return {spot: (lessons[spot].move, memory.level) for spot, memory in turn.memories.items()}


def chart_screen(turn: Turn, say: Language) -> dict[str, Any]:
    """Return what goes with the picture of a player's chart."""
    progress = turn.progress
    record = plural(
        "{correct} of {count} answer right, and a best streak of {best}.",
        "{correct} of {count} answers right, and a best streak of {best}.",
        progress.answered,
        correct=figure(progress.correct),
        best=figure(progress.best_streak),
    )
    how = msg("A cell turns green when you get it right twice in a row.")
    embed = discord.Embed(
        title=say(msg("Your chart")),
        description=say(joined([record if progress.answered else None, how])),
        colour=FELT,
    )
    embed.set_footer(text=say(_known(turn, Drill.CHART)))
    label = say(msg_in("button", "Back to training"))
    back = button(label, "train-back", turn.drill, style=ButtonStyle.primary)
    return {"embed": embed, "view": view([back])}


def _verdict(turn: Turn, last: Answered) -> Message:
    question, mark = last.question, "✅" if last.is_right else "❌"
    if isinstance(question, CountQuestion):
        said = count_verdict(question, int(last.answer), turn.rules, turn.course.house_edge)
        return joined([mark, said])
    hand = hand_name(question.cards, question.upcard, question.moves)
    said = verdict(hand, Move(str(last.answer)), question.best, last.is_right)
    why = reason(question.best, question.hand, question.spot.upcard)
    return joined([joined([mark, said]), why], "\n")


def _nothing_to_ask(turn: Turn) -> Message:
    if turn.drill is Drill.PAIRS:
        return msg("**Pairs can't be split under this channel's rules.** Choose another drill.")
    return msg(
        "**No mistakes to drill.** A hand that you get wrong, here or at a table, waits in this "
        "drill until you get it right twice in a row."
    )


def _streak(turn: Turn) -> Message | None:
    streak, best = turn.progress.streak, turn.progress.best_streak
    values = {"streak": figure(streak), "best": figure(best)}
    if streak and streak == best:
        return msg("🏆 **{streak} in a row** · your best", **values)
    if streak:
        return msg("🔥 **{streak} in a row** · best {best}", **values)
    return msg("Streak 0 · best {best}", **values)


def _known(turn: Turn, drill: Drill) -> Message:
    spots = spots_in(drill, turn.memories)
    levels = Counter(turn.memories[spot].level for spot in spots)
    known = msg("{known} of {cells} known", known=levels[Level.KNOWN], cells=len(spots))
    learning = levels[Level.LEARNING]
    return joined([known, msg("{cells} learning", cells=learning) if learning else None], " · ")


def _footer(turn: Turn) -> Message:
    if isinstance(turn.question, CountQuestion):
        left = sum(turn.question.unseen)
        return joined(
            [
                msg("2–6: +1 · 7–9: 0 · 10–A: -1"),
                plural("{count} card left", "{count} cards left", left),
            ],
            " · ",
        )
    progress = _known(turn, turn.drill) if turn.question else None
    if turn.drill is Drill.MISTAKES and turn.question:
        left = len(spots_in(turn.drill, turn.memories))
        progress = plural("{count} mistake left", "{count} mistakes left", left)
    return joined([progress, in_brief(turn.rules, "decks", "hit_soft_17")], " · ")


def _answers(turn: Turn, say: Language) -> list[Button]:
    question = turn.question
    asked = turn.progress.answered, fingerprint(turn.rules), turn.drill
    if isinstance(question, CountQuestion):
        return [
            button(
                say(signed(count)), "train", *asked, question.step, place, style=ButtonStyle.primary
            )
            for place, count in enumerate(question.choices)
        ]
    if not isinstance(question, HandQuestion):
        return []
    shown = INSURANCE_MOVES if Move.INSURE in question.moves else PLAYS
    return [
        move_button(move, "train", *asked, question.code, say=say, enabled=move in question.moves)
        for move in (*shown, *[Move.SURRENDER] * turn.rules.surrender)
    ]


def _menu(say: Language) -> Button:
    options = [
        Option(str(drill.value), say(name), say(about)) for drill, (name, about) in _DRILLS.items()
    ]
    return select(say(msg("Choose another drill")), "train-drill", options=options, row=2)
