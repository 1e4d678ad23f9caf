"""The course's screens: where a learner stands, their rules, a lesson, and what it is all worth."""

from collections.abc import Mapping
from dataclasses import replace

import discord
from discord import ButtonStyle

from bot.coach.counting import worth
from bot.coach.practice.lessons import Course
from bot.engine import Rules
from bot.engine.presets import PRESETS, preset_of
from bot.engine.rules import GROUPS, RULES, keys_in
from bot.ui.buttons import Button, Option, button, select
from bot.ui.embeds import text_embed
from bot.ui.forms import Field, form
from bot.ui.rules_text import in_brief
from bot.words import Language, Message, Text, figure, joined, msg, msg_in
from bot.words.times import short_date
from cogs.learning.logic.course import DRILLS, TEST_QUESTIONS, Student, mistakes_allowed
from cogs.learning.queries import Stage
from cogs.learning.screens import parts
from cogs.learning.screens.counting import spread
from cogs.learning.screens.lessons import STAGE_NAMES, lesson
from cogs.learning.screens.parts import PRACTISE, PRIMARY, TEST, WORTH, Screen, screen

_VEGAS = PRESETS["Las Vegas"].rules
_VEGAS_AT_3_TO_2 = replace(_VEGAS, blackjack_pays="3:2")
# Besides the student's and the channel's, `rules_screen` needs the house edge of each of these.
RULES_COMPARED = *(preset.rules for preset in PRESETS.values()), _VEGAS_AT_3_TO_2
_MY_RULES, _CHANNELS = msg_in("button and title", "My rules"), msg("This channel's rules")
# The groups of rules that change the odds, by their place among all the groups.
_FORMS = {
    place: keys
    for place, group in enumerate(GROUPS)
    if (keys := [key for key in keys_in(group) if RULES[key].of_play])
}


def progress_bar(done: int, steps: int, say: Language) -> discord.Embed:
    bar = "▰" * done + "▱" * (steps - done)
    return text_embed(say, [msg("The coach is working these rules out."), bar])


def overview(student: Student, edge: float, say: Language) -> Screen:
    coming = next((stage for stage in Stage if stage not in student.passed), None)
    lines: list[Text | None] = []
    for stage in Stage:
        if stage in student.passed:
            lines.append(joined(["✅", _numbered(stage), "·", short_date(student.passed[stage])]))
        else:
            lines.append(joined(["👉" if stage is coming else "⬜", _numbered(stage)]))
    after = msg("Each stage has a lesson, a drill and a test. You can open any of them.")
    lines += [" ", after if coming else msg("🎓 **You have passed the whole course.**")]
    options = [Option(str(stage.value), say(_numbered(stage))) for stage in Stage]
    style = ButtonStyle.secondary if coming else PRIMARY
    buttons = [
        *([next_button(coming, say)] if coming else []),
        select(say(msg("Open a stage")), "course-stages", options=options, row=1),
        button(say(WORTH), "course-worth", row=2, style=style),
        button(say(_MY_RULES), "course-rules", row=3),
        button(say(msg_in("button", "Drills")), "train-back", 0, row=3),
    ]
    return screen(parts.COURSE, lines, _rules_and_edge(student, edge), buttons, say)


def next_button(stage: Stage, say: Language) -> Button:
    label = msg("Next: {stage}", stage=STAGE_NAMES[stage])
    return button(say(label), "course-stage", stage, style=PRIMARY)


def rules_screen(student: Student, edges: Mapping[Rules, float], say: Language) -> Screen:
    choices = {"channel": (_CHANNELS, student.channel_rules)}
    choices |= {key: (preset.name, preset.rules) for key, preset in PRESETS.items()}
    chosen = _name(student)
    shown = [*choices.values(), *([(_MY_RULES, student.rules)] if chosen is _MY_RULES else [])]
    lines: list[Text] = [
        msg(
            "Choose the rules to learn. The house edge is how much of each bet you lose on "
            "average, even with perfect play:"
        ),
        *(
            joined(["👉" if name is chosen else "▫️", name, parts.bold(figure(edges[rules], ".2%"))])
            for name, rules in shown
        ),
        " ",
        msg(
            "**6:5 costs you a lot.** A blackjack on a bet of 100 wins 120, not 150. That alone "
            "costs {cost} for every 100 you bet.",
            cost=figure(100 * (edges[_VEGAS] - edges[_VEGAS_AT_3_TO_2]), ".2f"),
        ),
        msg("To set rules of your own, use the grey buttons."),
    ]
    options = [
        Option(key, say(name), say(PRESETS[key].summary) if key in PRESETS else None)
        for key, (name, _) in choices.items()
    ]
    buttons = [
        select(say(msg("Choose the rules")), "course-preset", options=options, row=0),
        *(button(say(GROUPS[place]), "course-form", place, row=1) for place in _FORMS),
        button(say(msg_in("button", "Use these rules")), "course-begin", row=2, style=PRIMARY),
    ]
    footer = in_brief(student.rules, *student.rules.of_play())
    return screen(_MY_RULES, lines, footer, buttons, say)


def rules_form(place: int, rules: Rules, say: Language) -> discord.ui.Modal:
    def field(key: str) -> Field:
        rule, now = RULES[key], getattr(rules, key)
        values = sorted({0, *range(50, 91, 5), now}) if key == "penetration" else rule.values
        options = [Option(str(v), say(rule.says(v)), default=v == now) for v in values]
        return Field(key, say(rule.name), say(rule.meaning), options=options)

    return form(say(GROUPS[place]), "course-set", fields=map(field, _FORMS[place]))


def lesson_screen(stage: Stage, student: Student, course: Course, say: Language) -> Screen:
    footer = msg(
        "The test has {questions} questions, and you pass with {right} right.",
        questions=TEST_QUESTIONS,
        right=TEST_QUESTIONS - mistakes_allowed(TEST_QUESTIONS),
    )
    if stage in DRILLS:
        buttons = [button(say(PRACTISE), "train-back", DRILLS[stage], style=PRIMARY)]
    else:
        buttons = [button(say(PRACTISE), "shoe-new", style=PRIMARY)]
        footer = msg("You pass with about 9 in 10 right on each of count, bets and plays.")
    buttons += [button(say(TEST), "course-test", stage), parts.course_button(say)]
    if stage in (Stage.CHART, Stage.INDEX_PLAYS):
        label = say(msg_in("button and title", "Strategy chart"))
        buttons.append(button(label, "course-chart", int(stage is Stage.INDEX_PLAYS), row=1))
    elif stage is Stage.WHOLE_SHOE and (sitting := student.shoe):
        buttons.append(button(say(msg_in("button", "My last shoe")), "shoe", sitting.seed, row=1))
    return screen(_numbered(stage), [lesson(stage, course)], footer, buttons, say)


def worth_screen(student: Student, course: Course, say: Language) -> Screen:
    bets, bankroll = student.learner.bets or course.bets, student.learner.bankroll
    found = worth(course.rounds, bets, bankroll)
    ruin: Text = figure(found.risk_of_ruin, ".1%")
    if found.risk_of_ruin < 0.001:
        ruin = joined(["<", figure(0.001, ".1%")], "")
    steps = [
        joined([counts, f"**{bet}**"], ":\N{NO-BREAK SPACE}") for counts, _, bet in spread(bets)
    ]
    lines = [
        None if found.win > 0 else msg("**With these bets, you lose in the long run.**"),
        msg("Average result of 100 rounds: **{units}** units", units=figure(found.win, "+,.2f")),
        msg(
            "Swing: **±{units}** units. One time in three, your result after 100 rounds is even "
            "further from the average.",
            units=figure(found.swing, ",.1f"),
        ),
        msg(
            "Risk of ruin: **{risk}**. That is the chance of losing your whole bankroll of "
            "{bankroll} units, if you never stop playing.",
            risk=ruin,
            bankroll=figure(bankroll),
        ),
        " ",
        msg("Units bet at each true count: {bets}", bets=joined(steps, " · ")),
        " ",
        msg(
            "This assumes you play alone, use the plays of stage 4 and never make a mistake. Real "
            "players do worse, and casinos ban card counters. This is no reason to gamble."
        ),
    ]
    buttons = [
        button(say(msg_in("button", "Bets and bankroll")), "course-bets", style=PRIMARY),
        button(say(_MY_RULES), "course-rules", row=1),
        parts.course_button(say),
    ]
    footer = joined(
        [_rules_and_edge(student, course.house_edge), in_brief(course.rules, "penetration")], " · "
    )
    return screen(WORTH, lines, footer, buttons, say)


def bets_form(bets: tuple[int, ...], bankroll: int, say: Language) -> discord.ui.Modal:
    how = msg(
        "Your bet at true count 0 or less, +1, +2 and so on. Or just smallest and largest: 1-8"
    )
    fields = [
        Field("bets", say(msg("Bets, in units")), say(how), " ".join(map(str, bets))),
        Field("bankroll", say(msg("Bankroll, in units")), default=str(bankroll)),
    ]
    return form(say(WORTH), "course-set-bets", fields=fields)


def _numbered(stage: Stage) -> Message:
    return joined([f"{stage.value}.", STAGE_NAMES[stage]])


def _name(student: Student) -> Message:
    if not student.learner.rules:
        return _CHANNELS
    return preset.name if (preset := preset_of(student.rules)) else _MY_RULES


def _rules_and_edge(student: Student, edge: float) -> Message:
    return joined([_name(student), msg("House edge: {edge}", edge=figure(edge, ".2%"))], " · ")
