"""The trainer's one message: the last answer's verdict, then the next question."""

from collections import Counter

from bot.coach.practice.counting import NumberQuestion
from bot.coach.practice.drills import ANSWERS, Drill, HandQuestion, Level, subjects_in
from bot.engine import Move
from bot.engine.hands import move_name
from bot.ui.buttons import Button, Option, button, select
from bot.ui.embeds import FELT, LOST, WON
from bot.ui.reasons import by_index, reason, signed, why_not
from bot.ui.rules_text import in_brief
from bot.words import Language, Message, Text, figure, joined, msg, msg_in, plural
from cogs.learning.logic.course import STAGES, TEST_QUESTIONS, passes
from cogs.learning.logic.trainer import Question, Turn, is_right
from cogs.learning.queries import Stage
from cogs.learning.screens import counting, parts
from cogs.learning.screens.course import next_button
from cogs.learning.screens.lessons import STAGE_NAMES
from cogs.learning.screens.parts import (
    PRACTISE,
    PRIMARY,
    TEST,
    Screen,
    Write,
    course_button,
    screen,
)

_DRILLS = {
    Drill.CHART: (msg_in("drill", "Whole chart"), msg("Mostly the hands you don't know yet")),
    Drill.HARD: (msg_in("drill", "Hard hands"), msg("No ace counts as 11")),
    Drill.SOFT: (msg_in("drill", "Soft hands"), msg("An ace counts as 11")),
    Drill.PAIRS: (msg_in("drill", "Pairs"), msg("When to split")),
    Drill.MISTAKES: (msg_in("drill", "My mistakes"), msg("From your real hands and your drills")),
    Drill.COUNTING: (msg_in("drill", "Counting"), msg("Hi-Lo, through a whole shoe")),
}
_INVITATION = msg("**Course** teaches you to count cards, in six stages.")


def trainer_screen(turn: Turn, note: Text | None, write: Write, say: Language) -> Screen:
    """`note` stands where the verdict would, to say why there is none."""
    question, marks = turn.question, turn.marks
    if isinstance(question, HandQuestion) and not question.play and marks is None:
        invitation = None if turn.student.has_begun else _INVITATION
        ask = msg("What is the best move? Nothing is at stake, and there is no clock.")
        note = note or joined([ask, invitation])
    lines, colour = [note], FELT
    if turn.last:
        right = bool(is_right(turn.last, turn.student.progress.answer))
        lines, colour = [_verdict(turn, turn.last, right)], FELT if right else LOST
    buttons = _answers(turn, question, say) if question else []
    if marks is None:
        name = _DRILLS[turn.drill][0] if turn.drill in _DRILLS else STAGE_NAMES[STAGES[turn.drill]]
        title, buttons = msg("Training · {drill}", drill=name), buttons + _ways_on(turn, say)
        lines += [
            _prompt(turn, question, write) if question else _nothing_to_ask(turn),
            _streak(turn),
        ]
        return screen(title, lines, _footer(turn), buttons, say, colour)
    stage, so_far = STAGES[turn.drill], parts.squares(marks, TEST_QUESTIONS)
    if question:
        lines += [_prompt(turn, question, write), so_far]
    else:
        lines += [parts.result(passes(marks)), f"{so_far} {sum(marks)}/{len(marks)}"]
        colour, buttons = WON, [next_button(Stage(stage + 1), say)]
        if not passes(marks):
            practise = button(say(PRACTISE), "train-back", turn.drill, style=PRIMARY)
            colour, buttons = LOST, [practise, button(say(TEST), "course-test", stage)]
    title = joined([TEST, STAGE_NAMES[stage]], " · ")
    return screen(title, lines, None, [*buttons, course_button(say)], say, colour)


def chart_screen(turn: Turn, say: Language) -> Screen:
    """Return what goes with the picture of a player's chart."""
    progress = turn.student.progress
    record = plural(
        "{correct} of {count} answer right, and a best streak of {best}.",
        "{correct} of {count} answers right, and a best streak of {best}.",
        progress.answered,
        correct=figure(progress.correct),
        best=figure(progress.best_streak),
    )
    how = msg("A cell turns green when you get it right twice in a row.")
    label = say(msg_in("button", "Back to training"))
    back = button(label, "train-back", turn.drill, style=PRIMARY)
    text = joined([record if progress.answered else None, how])
    return screen(msg("Your chart"), [text], _known(turn, Drill.CHART), [back], say)


def _prompt(turn: Turn, question: Question, write: Write) -> Message:
    if isinstance(question, NumberQuestion):
        return counting.prompt(question, turn.drill, write)
    lines = [parts.hand_lines(question.cards, question.upcard, turn.course.rules.peek, write)]
    if Move.INSURE in question.hand.values:
        lines.append(msg("The dealer offers insurance."))
    if question.play:
        count = signed(question.true_count)
        lines.append(msg("The true count is **{count}**. Which move is right?", count=count))
    return joined(lines, "\n")


def _verdict(turn: Turn, question: Question, right: bool) -> Message:
    answer = turn.student.progress.answer
    if isinstance(question, NumberQuestion):
        said = counting.verdict(question, turn.drill, question.choices[answer], turn.course)
        return joined([parts.tick(right), said])
    hand, best, move = question.hand, question.best, ANSWERS[answer]
    name = parts.hand_name(question.cards, question.upcard, hand.values)
    said = joined([parts.tick(right), parts.verdict(name, move, best, right)])
    if question.play:
        why = by_index(question.play, question.true_count)
        if move is hand.chart and not right:
            said = msg(
                "❌ {hand}: at this count, the move is **{best}**. The chart says {move}, and "
                "Review accepts that, but this stage tests counting.",
                hand=name,
                move=move_name(move),
                best=move_name(best),
            )
    elif play := hand.right.get(move):
        why = by_index(play, hand.true_count)
    else:
        wrong = None if right else why_not(move, hand.values[move], best, hand.cards)
        why = joined([reason(best, hand.cards, hand.upcard), wrong])
    return joined([said, why], "\n")


def _nothing_to_ask(turn: Turn) -> Message:
    if turn.drill is Drill.PAIRS:
        return msg("**Pairs can't be split under these rules.** Choose another drill.")
    return msg(
        "**No mistakes to practise.** Hands you get wrong, here or at a table, stay in this drill "
        "until you get them right twice in a row."
    )


def _streak(turn: Turn) -> Message | None:
    streak, best = turn.student.progress.streak, turn.student.progress.best_streak
    values = {"streak": figure(streak), "best": figure(best)}
    if streak and streak == best:
        return msg("🏆 **{streak} in a row** · your best", **values)
    if streak:
        return msg("🔥 **{streak} in a row** · best {best}", **values)
    return msg("Streak 0 · best {best}", **values)


def _known(turn: Turn, drill: Drill) -> Message:
    spots = subjects_in(drill, turn.memories)
    levels = Counter(turn.memories[spot].level for spot in spots)
    known = msg("{known} of {cells} known", known=levels[Level.KNOWN], cells=len(spots))
    learning = levels[Level.LEARNING]
    return joined([known, msg("{cells} learning", cells=learning) if learning else None], " · ")


def _footer(turn: Turn) -> Message:
    if isinstance(turn.question, NumberQuestion) and turn.question.unseen:
        left = plural("{count} card left", "{count} cards left", turn.question.cards_left)
        return joined([msg("2–6: +1 · 7–9: 0 · 10–A: -1"), left], " · ")
    progress = _known(turn, turn.drill) if turn.question and turn.drill.is_of_the_chart else None
    if turn.drill is Drill.MISTAKES and turn.question:
        mistakes = len(subjects_in(turn.drill, turn.memories))
        progress = plural("{count} mistake left", "{count} mistakes left", mistakes)
    return joined([progress, in_brief(turn.course.rules, "decks", "hit_soft_17")], " · ")


def _answers(turn: Turn, question: Question, say: Language) -> list[Button]:
    action, place = ("train", ()) if turn.marks is None else ("train-test", (len(turn.marks),))
    student, surrender = turn.student, turn.course.rules.surrender
    asked = *place, student.progress.answered, student.fingerprint, turn.drill, question.code
    if isinstance(question, HandQuestion):
        return parts.move_buttons(action, asked, question.hand.values, say, surrender)
    name = figure if turn.drill is Drill.BETTING else signed
    return parts.number_buttons(action, asked, [say(name(number)) for number in question.choices])


def _ways_on(turn: Turn, say: Language) -> list[Button]:
    """Return the buttons under a drill's answers."""
    buttons = [course_button(say, row=2)]
    if turn.drill in STAGES:
        buttons.append(button(say(TEST), "course-test", STAGES[turn.drill], row=2))
    if turn.drill.is_of_the_chart:
        buttons.append(button(say(msg_in("button", "My chart")), "train-chart", turn.drill, row=1))
    if turn.drill in _DRILLS:
        options = [
            Option(str(d.value), say(name), say(about)) for d, (name, about) in _DRILLS.items()
        ]
        buttons.append(
            select(say(msg("Choose another drill")), "train-drill", options=options, row=3)
        )
    return buttons
