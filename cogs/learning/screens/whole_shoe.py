"""A whole shoe: the table with what it asks, and the grades at the end."""

from bot.coach.grading import situation
from bot.engine import Move
from bot.engine.hands import move_name
from bot.ui.buttons import Button, button
from bot.ui.embeds import FELT, LOST, WON
from bot.ui.reasons import reason, signed
from bot.ui.table.seats import Style, dealer_line, own_lines
from bot.words import Language, Message, Text, figure, joined, msg, msg_in
from cogs.learning.logic.course import passes
from cogs.learning.logic.whole_shoe import Ask, Played, Skill
from cogs.learning.queries import Stage, Step
from cogs.learning.screens import parts
from cogs.learning.screens.counting import bet_verdict, decks_left, running_verdict
from cogs.learning.screens.lessons import STAGE_NAMES
from cogs.learning.screens.parts import PRACTISE, PRIMARY, TEST, WORTH, Screen, Write, screen, tick

_SKILLS = {
    Skill.COUNT: msg_in("what a shoe is graded on", "Count"),
    Skill.BET: msg_in("what a shoe is graded on", "Bets"),
    Skill.PLAY: msg_in("what a shoe is graded on", "Plays"),
}
_PROMPTS = {
    Skill.COUNT: msg("**What is the running count?**"),
    Skill.BET: msg("**How many units do you bet next?**"),
    Skill.PLAY: msg("**Your move?**"),
}
_MISTAKES_SHOWN = 3


def shoe_screen(shoe: Played, write: Write, say: Language) -> Screen:
    ask, is_test = shoe.asks[-1], shoe.sitting.is_test
    title = joined([TEST if is_test else None, STAGE_NAMES[Stage.WHOLE_SHOE]], " · ")
    if not ask:
        return _grades(shoe, title, say)
    lines: list[Text | None] = [] if shoe.sitting.steps else [msg("A fresh shoe: the count is 0.")]
    if shoe.sitting.steps and not is_test:
        lines.append(_verdict(shoe, *shoe.answered[-1]))
    if round_ := ask.shown:
        box, style = round_.boxes[0], Style(write, "# " if len(round_.boxes[0].hands) == 1 else "")
        lines += [dealer_line(round_, style), *own_lines(box, round_, style)]
        if box.returned is not None:
            net = figure(box.net / 100, "+g" if box.net else "g")
            lines.append(msg("Result in units: {net}", net=net))
    lines += [decks_left(ask.left_by_eye(shoe.course.rules)), _PROMPTS[ask.skill]]
    footer = msg("Round {round}", round=ask.round_number)
    return screen(title, lines, footer, [*_answers(shoe, ask, say), parts.course_button(say)], say)


def _answers(shoe: Played, ask: Ask, say: Language) -> list[Button]:
    numbers, choices = (shoe.sitting.seed, len(shoe.sitting.steps)), ask.choices
    if ask.skill is Skill.PLAY:
        surrender, places = Move.SURRENDER in choices, [*choices, *Move]
        return parts.move_buttons("shoe-answer", numbers, choices, say, surrender, places)
    name = signed if ask.skill is Skill.COUNT else figure
    return parts.number_buttons("shoe-answer", numbers, [say(name(int(n))) for n in choices])


def _verdict(shoe: Played, ask: Ask, step: Step) -> Message:
    given, due = ask.choices[step.answer], ask.choices[step.due]
    if ask.skill is Skill.COUNT:
        said = running_verdict(ask.running, int(given))
    elif ask.skill is Skill.BET:
        # A bet by the exact number of cards left is right too, where that differs.
        by_eye = ask.left_by_eye(shoe.course.rules)
        left, due = (ask.unseen.size, given) if step.is_right and given != due else (by_eye, due)
        said = bet_verdict(ask.running, left, int(due), int(given))
    else:
        assert ask.shown
        seen = situation(ask.shown, ask.shown.boxes[0])
        made, best = Move(str(given)), Move(str(due))
        hand = parts.hand_name(seen.cards, seen.upcard, ask.choices)
        why = None if step.is_right else reason(best, seen.position.hand, seen.position.upcard)
        if step.is_index_play:
            why = msg(
                "At a true count of {count}, the right move is {move}.",
                count=signed(seen.true_count),
                move=move_name(best),
            )
        said = joined(
            [parts.verdict(hand, made, made if step.is_right else best, step.is_right), why]
        )
    return joined([tick(step.is_right), said])


def _grades(shoe: Played, title: Text, say: Language) -> Screen:
    lines: list[Text | None] = [parts.result(shoe.passes) if shoe.sitting.is_test else None]
    for skill, name in _SKILLS.items():
        marks = shoe.marks(skill)
        lines.append(joined([tick(passes(marks)), name, f"**{sum(marks)}/{len(marks)}**"]))
    if called := [step for step in shoe.sitting.steps if step.is_index_play]:
        made = sum(step.answer == step.due for step in called)
        lines.append(msg("Index plays made: {made} of {called}", made=made, called=len(called)))
    wrong = [(ask, step) for ask, step in shoe.answered if not step.is_right]
    for ask, step in wrong[:_MISTAKES_SHOWN]:
        lines += [" ", msg("Round {round}", round=ask.round_number), _verdict(shoe, ask, step)]
    if shoe.passes and shoe.sitting.is_test:
        first = button(say(WORTH), "course-worth", style=PRIMARY)
    else:
        first = button(say(TEST), "course-test", Stage.WHOLE_SHOE, style=PRIMARY)
    again = button(say(PRACTISE), "shoe-new", row=1)
    colour = FELT if not shoe.sitting.is_test else WON if shoe.passes else LOST
    return screen(title, lines, None, [first, again, parts.course_button(say)], say, colour)
