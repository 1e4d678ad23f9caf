"""The questions whose answer is a number, and their verdicts."""

from itertools import groupby

from bot.coach.counting import DECK_SIZE, hi_lo, true_count
from bot.coach.position import insurance_value
from bot.coach.practice.counting import NumberQuestion
from bot.coach.practice.drills import Drill
from bot.coach.practice.lessons import Course
from bot.coach.practice.shoe_worth import estimated_edge
from bot.engine.hands import least_value
from bot.ui.reasons import signed
from bot.words import Figure, Message, figure, joined, msg
from cogs.learning.screens.parts import Write

_ACROSS = 5  # cards on a line, so that a phone does not wrap it
_CLEAR_EDGE = 0.002  # the estimate of the very cards' edge can be out by nearly this


def prompt(question: NumberQuestion, drill: Drill, write: Write) -> Message:
    if cards := question.cards:
        lines = [f"# {write(cards[at : at + _ACROSS])}" for at in range(0, len(cards), _ACROSS)]
        before = question.running - hi_lo(map(least_value, cards))
        again = msg("**Running count now?** It was {before}.", before=signed(before))
        first = msg(
            "A fresh shoe starts at 0. Add 1 for each 2 to 6, and take 1 off for each 10, picture "
            "card or ace. **What is the running count?**"
        )
        return joined([*lines, again if question.code else first], "\n")
    running, heading = signed(question.running), msg("## What is the true count?")
    if drill is Drill.TRUE_COUNT:
        by_the_tray = msg(
            "The running count is **{running}**, and the tray holds the cards dealt so far. Divide "
            "by the decks left, and round down.",
            running=running,
        )
        return joined([heading, by_the_tray], "\n")
    count = msg("Running count: **{running}**", running=running)
    shoe = joined([count, decks_left(question.cards_left)], " · ")
    if drill is Drill.BETTING:
        return joined([msg("## How many units do you bet?"), shoe], "\n")
    return joined([heading, shoe, msg("Divide, and round down.")], "\n")


def verdict(question: NumberQuestion, drill: Drill, answer: int, course: Course) -> Message:
    running, cards_left, best, *_ = question
    if drill is Drill.BETTING:
        return bet_verdict(running, cards_left, best, answer)
    ended = msg("Time to shuffle, so here is a new shoe.") if question.is_last else None
    if not question.cards:
        said = joined([_division(running, cards_left), _you_said(signed(answer), answer == best)])
        return joined([said, _meaning(question, course) if question.unseen else None, ended], "\n")
    tags = [hi_lo([least_value(card)]) for card in question.cards]
    why = msg(
        "Low cards added {low} and high cards took off {high}, starting from {before}.",
        low=tags.count(1),
        high=tags.count(-1),
        before=signed(running - sum(tags)),
    )
    return joined([running_verdict(running, answer), why, ended], "\n")


def decks_left(cards_left: int) -> Message:
    return msg("Decks left: **{decks}**", decks=_decks(cards_left))


def running_verdict(running: int, answer: int) -> Message:
    count = signed(running)
    if answer == running:
        return msg("The running count is **{count}**.", count=count)
    return msg("The running count is **{count}**, not {given}.", count=count, given=signed(answer))


def bet_verdict(running: int, cards_left: int, bet: int, answer: int) -> Message:
    due = msg("Units to bet: **{bet}**.", bet=bet)
    return joined([_division(running, cards_left), due, _you_said(figure(answer), answer == bet)])


def spread(bets: tuple[int, ...]) -> list[tuple[Figure, int, int]]:
    """Return each run of equal bets: its true counts in words, the last of them, and the bet."""
    runs = []
    for bet, counts in groupby(range(len(bets)), key=bets.__getitem__):
        first, *_, last = [*counts] * 2
        name = signed(first) if first == last else f"{signed(first)}…{signed(last)}"
        if last == len(bets) - 1:
            name = f"≥{signed(first)}" if first else "±"
        elif not first:
            name = f"≤{signed(last)}"
        runs.append((Figure(name), last, bet))
    return runs


def _meaning(question: NumberQuestion, course: Course) -> Message:
    """Say what a true count means, and then where the very cards left say otherwise."""
    edge, insure = course.edge_at(question.best), question.best >= course.insurance.from_count
    size = figure(abs(edge), ".1%")
    lines = [msg("At this count, **the house** has an edge of about {edge}.", edge=size)]
    if edge > 0:
        lines = [msg("At this count, **you** have an edge of about {edge}.", edge=size)]
    lines.append(msg("Take insurance.") if insure else msg("Decline insurance."))
    exact = -estimated_edge(course.rules, course.house_edge, question.unseen)
    if exact * edge < 0 and abs(exact) > _CLEAR_EDGE:
        lines.append(
            msg(
                "The count is misleading here: with the cards actually left, your edge is about "
                "{edge}.",
                edge=figure(exact, "+.1%"),
            )
        )
    if (gain := insurance_value(question.unseen)) and (gain > 0) != insure:
        lines.append(
            msg(
                "The count is misleading for insurance here: {tens} of the cards left are worth "
                "10, and insurance needs over a third.",
                tens=figure(question.unseen[9] / question.cards_left, ".1%"),
            )
        )
    return joined(lines)


def _division(running: int, cards_left: int) -> Message:
    return msg(
        "{running} ÷ {decks} = {exact}, so the true count is **{count}**.",
        running=signed(running),
        decks=_decks(cards_left),
        exact=figure(round(running * DECK_SIZE / cards_left, 2), "+g" if running else "g"),
        count=signed(true_count(running, cards_left)),
    )


def _you_said(given: Figure, is_right: bool) -> Message | None:
    return None if is_right else msg("You said {given}.", given=given)


def _decks(cards: int) -> Figure:
    return figure(round(cards / DECK_SIZE, 2), "g")
