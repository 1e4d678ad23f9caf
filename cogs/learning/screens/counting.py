"""The counting drill in words."""

from bot.coach.position import insurance_value
from bot.coach.practice.counting import CountQuestion, hi_lo
from bot.coach.practice.shoe_worth import estimated_edge
from bot.engine import Rules
from bot.ui.reasons import signed
from bot.words import Message, figure, joined, msg, plural
from cogs.learning.screens.hands import Write

_ACROSS = 5  # cards on a line, so that a phone does not wrap it


def count_prompt(question: CountQuestion, write: Write) -> Message:
    if not question.cards:
        return joined(
            [
                msg("## What is the true count?"),
                msg(
                    "It is the running count, **{running}**, divided by the decks left, "
                    "**{decks}**.",
                    running=signed(question.running),
                    decks=figure(question.decks_left, "g"),
                ),
            ],
            "\n",
        )
    cards = question.cards
    lines = [f"# {write(cards[at : at + _ACROSS])}" for at in range(0, len(cards), _ACROSS)]
    if question.step:
        ask = msg("**Running count now?** It was {before}.", before=signed(question.before))
    else:
        ask = msg(
            "A fresh shoe starts at 0. Add 1 for each 2 to 6, and take 1 off for each 10, picture "
            "card or ace. **What is the running count?**"
        )
    return joined([*lines, ask], "\n")


def count_verdict(question: CountQuestion, answer: int, rules: Rules, fresh_edge: float) -> Message:
    right, given = answer in question.accepted, signed(answer)
    if question.cards:
        count = signed(question.running)
        tags = [hi_lo([card]) for card in question.cards]
        said = (
            msg("The running count is **{count}**.", count=count)
            if right
            else msg("The running count is **{count}**, not {given}.", count=count, given=given)
        )
        why = msg(
            "Low cards added {low} and high cards took off {high}, starting from {before}.",
            low=tags.count(1),
            high=tags.count(-1),
            before=signed(question.before),
        )
        return joined([said, why], "\n")
    division = {
        "running": signed(question.running),
        "decks": figure(question.decks_left, "g"),
        "count": signed(question.exact, 1),
    }
    said = (
        msg("True count: {running} ÷ {decks} = **{count}**.", **division)
        if right
        else msg(
            "True count: {running} ÷ {decks} = **{count}**, not {given}.", given=given, **division
        )
    )
    ended = msg("That was the cut card, so here is a new shoe.") if question.is_last else None
    return joined([said, _worth(question, rules, fresh_edge), ended], "\n")


def _worth(question: CountQuestion, rules: Rules, fresh_edge: float) -> Message:
    edge, left = estimated_edge(rules, fresh_edge, question.unseen), sum(question.unseen)
    size = figure(abs(edge), ".1%")
    if abs(edge) < 0.0005:
        worth = plural(
            "With perfect play, the {count} card left is about even.",
            "With perfect play, the {count} cards left are about even.",
            left,
        )
    elif edge < 0:
        worth = plural(
            "With perfect play, the {count} card left favours **you** by about {edge} of a bet.",
            "With perfect play, the {count} cards left favour **you** by about {edge} of a bet.",
            left,
            edge=size,
        )
    else:
        worth = plural(
            "With perfect play, the {count} card left favours **the house** by about {edge} of a"
            " bet.",
            "With perfect play, the {count} cards left favour **the house** by about {edge} of a"
            " bet.",
            left,
            edge=size,
        )
    insure = msg("Insurance would pay.") if insurance_value(question.unseen) > 0 else None
    return joined([worth, insure])
