"""The course's screens: where a learner stands, their rules, a lesson, and what it is all worth."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import discord
from discord import ButtonStyle

from bot.coach.counting import worth
from bot.coach.practice.lessons import Course
from bot.engine import Rules
from bot.engine.presets import PRESETS, preset_of
from bot.engine.rules import GROUPS, RULES, keys_in
from bot.ui.buttons import Button, Option, button, select, view
from bot.ui.forms import Field, form
from bot.ui.rules_text import in_brief
from bot.ui.theme import FELT
from bot.words import Language, Message, Text, figure, joined, msg, msg_in
from bot.words.times import short_date
from cogs.learning.logic.course import DRILLS, TEST_QUESTIONS, Standing, mistakes_allowed
from cogs.learning.logic.whole_shoe import latest
from cogs.learning.queries.course import Stage
from cogs.learning.screens.counting import spread
from cogs.learning.screens.hands import bold
from cogs.learning.screens.lessons import STAGE_NAMES, lesson

CHANNEL = "channel"  # the menu's value for the channel's rules. A preset's is its key
COURSE, TEST = msg_in("button and title", "Course"), msg_in("button", "Test")
_WORTH, _MY_RULES = msg("Does counting pay?"), msg_in("button and title", "My rules")
_CHANNELS = msg("This channel's rules")
# The groups of rules that change the odds, by their place among all the groups.
_FORMS = {
    place: keys
    for place, group in enumerate(GROUPS)
    if (keys := [key for key in keys_in(group) if RULES[key].of_play])
}


def screen(
    title: Text,
    lines: Iterable[Text | None],
    footer: Text | None,
    buttons: Iterable[Button],
    say: Language,
    colour: int = FELT,
) -> dict[str, Any]:
    embed = discord.Embed(title=say(title), description=say(joined(lines, "\n")), colour=colour)
    return {"embed": embed.set_footer(text=footer and say(footer)), "view": view(buttons)}


def course_button(say: Language, row: int) -> Button:
    return button(say(COURSE), "course", row=row)


def working(done: int, steps: int, say: Language) -> discord.Embed:
    text = joined(
        [msg("The coach is working these rules out."), "▰" * done + "▱" * (steps - done)], "\n"
    )
    return discord.Embed(description=say(text), colour=FELT)


def overview(standing: Standing, edge: float, say: Language) -> dict[str, Any]:
    coming, lines = standing.next_stage, list[Text | None]()
    for stage in Stage:
        at = standing.passed.get(stage)
        mark = "✅" if at is not None else "👉" if stage is coming else "⬜"
        lines.append(
            joined([joined([mark, _numbered(stage)]), short_date(at) if at else None], " · ")
        )
    after = msg("Each stage has a lesson, a drill and a test. You can open any of them.")
    lines += [" ", after if coming else msg("🎓 **You have passed the whole course.**")]
    options = [Option(str(stage.value), say(_numbered(stage))) for stage in Stage]
    buttons = [
        *([next_button(coming, say)] if coming else []),
        select(say(msg("Open a stage")), "course-stages", options=options, row=1),
        button(say(_WORTH), "course-worth", row=2, style=_style(not coming)),
        button(say(_MY_RULES), "course-rules", row=3),
        button(say(msg_in("button", "Drills")), "train-back", 0, row=3),
    ]
    return screen(COURSE, lines, _rules_and_edge(standing, edge), buttons, say)


def next_button(stage: Stage, say: Language) -> Button:
    label = msg("Next: {stage}", stage=STAGE_NAMES[stage])
    return button(say(label), "course-stage", stage, style=ButtonStyle.primary)


def rules_to_value(standing: Standing) -> list[Rules]:
    """Return the rules whose house edge `rules_screen` needs."""
    six_to_five = PRESETS["Las Vegas"].rules
    presets = [preset.rules for preset in PRESETS.values()]
    return [standing.channel_rules, standing.rules, *presets, _at_three_to_two(six_to_five)]


def rules_screen(standing: Standing, edges: Mapping[Rules, float], say: Language) -> dict[str, Any]:
    choices = {CHANNEL: (_CHANNELS, standing.channel_rules)}
    choices |= {key: (preset.name, preset.rules) for key, preset in PRESETS.items()}
    shown = [*choices.values(), *[(_MY_RULES, standing.rules)] * (_name(standing) is _MY_RULES)]
    vegas = PRESETS["Las Vegas"].rules
    lines: list[Text] = [
        msg(
            "Choose the rules to learn. The house edge is how much of each bet you lose on "
            "average, even with perfect play:"
        ),
        *(
            joined(
                [
                    "👉" if name is _name(standing) else "▫️",
                    name,
                    bold(_percent(edges[rules])),
                ]
            )
            for name, rules in shown
        ),
        " ",
        msg(
            "**6:5 costs you a lot.** A blackjack on a bet of 100 wins 120, not 150. That alone "
            "costs {cost} for every 100 you bet.",
            cost=figure(100 * (edges[vegas] - edges[_at_three_to_two(vegas)]), ".2f"),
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
        button(say(msg_in("button", "Use these rules")), "course-begin", row=2, style=_style(True)),
    ]
    footer = in_brief(standing.rules, *standing.rules.of_play())
    return screen(_MY_RULES, lines, footer, buttons, say)


def rules_form(place: int, rules: Rules, say: Language) -> discord.ui.Modal:
    def field(key: str) -> Field:
        rule, now = RULES[key], getattr(rules, key)
        values = sorted({0, *range(50, 91, 5), now}) if key == "penetration" else rule.values
        options = [Option(str(v), say(rule.says(v)), default=v == now) for v in values]
        return Field(key, say(rule.name), say(rule.meaning), options=options)

    return form(say(GROUPS[place]), "course-set", fields=map(field, _FORMS[place]))


def lesson_screen(
    stage: Stage, standing: Standing, course: Course, say: Language
) -> dict[str, Any]:
    practise = say(msg_in("button", "Practise"))
    footer = msg(
        "The test has {questions} questions, and you pass with {right} right.",
        questions=TEST_QUESTIONS,
        right=TEST_QUESTIONS - mistakes_allowed(TEST_QUESTIONS),
    )
    if stage in DRILLS:
        buttons = [button(practise, "train-back", DRILLS[stage], style=_style(True))]
    else:
        buttons = [button(practise, "shoe-new", style=_style(True))]
        footer = msg("You pass with about 9 in 10 right on each of count, bets and plays.")
    buttons += [button(say(TEST), "course-test", stage), course_button(say, row=1)]
    if stage in (Stage.CHART, Stage.INDEX_PLAYS):
        label = say(msg_in("button and title", "Strategy chart"))
        buttons.append(button(label, "course-chart", int(stage is Stage.INDEX_PLAYS), row=1))
    elif stage is Stage.WHOLE_SHOE and (sitting := latest(standing)):
        buttons.append(button(say(msg_in("button", "My last shoe")), "shoe", sitting.seed, row=1))
    return screen(_numbered(stage), lesson(stage, course), footer, buttons, say)


def worth_screen(standing: Standing, course: Course, say: Language) -> dict[str, Any]:
    bets, bankroll = standing.learner.bets or course.bets, standing.learner.bankroll
    found = worth(course.rounds, bets, bankroll)
    ruin = (
        figure(found.risk_of_ruin, ".1%")
        if found.risk_of_ruin >= 0.001
        else joined(["<", figure(0.001, ".1%")], "")
    )
    steps = [
        joined([counts, f"**{bet}**"], ":\N{NO-BREAK SPACE}") for counts, _, bet in spread(bets)
    ]
    lines = [
        None if found.win > 0 else msg("**This game cannot be beaten with these bets.**"),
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
        button(say(msg_in("button", "Bets and bankroll")), "course-bets", style=_style(True)),
        button(say(_MY_RULES), "course-rules", row=1),
        course_button(say, row=1),
    ]
    footer = joined(
        [_rules_and_edge(standing, course.house_edge), in_brief(course.rules, "penetration")], " · "
    )
    return screen(_WORTH, lines, footer, buttons, say)


def bets_form(bets: tuple[int, ...], bankroll: int, say: Language) -> discord.ui.Modal:
    how = msg(
        "Your bet at true count 0 or less, +1, +2 and so on. Or just smallest and largest: 1-8"
    )
    fields = [
        Field("bets", say(msg("Bets, in units")), say(how), " ".join(map(str, bets))),
        Field("bankroll", say(msg("Bankroll, in units")), default=str(bankroll)),
    ]
    return form(say(_WORTH), "course-set-bets", fields=fields)


def _numbered(stage: Stage) -> Message:
    return joined([f"{stage.value}.", STAGE_NAMES[stage]])


def _name(standing: Standing) -> Message:
    if not standing.learner.rules:
        return _CHANNELS
    return preset.name if (preset := preset_of(standing.rules)) else _MY_RULES


def _rules_and_edge(standing: Standing, edge: float) -> Message:
    return joined([_name(standing), msg("House edge: {edge}", edge=_percent(edge))], " · ")


def _at_three_to_two(rules: Rules) -> Rules:
    return replace(rules, blackjack_pays="3:2")


def _percent(edge: float) -> Text:
    return figure(edge, ".2%")


def _style(is_next: bool) -> ButtonStyle:
    return ButtonStyle.primary if is_next else ButtonStyle.secondary
