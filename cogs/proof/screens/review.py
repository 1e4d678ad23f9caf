"""The review of a round: each of a player's decisions, judged."""

import re
from collections.abc import Iterator, Sequence

import discord

from bot.casino.place_names import table_name
from bot.coach.grading import Graded
from bot.engine import CHIP
from bot.engine.events import Forced
from bot.engine.hands import move_name, score, score_name
from bot.store import Address
from bot.ui.advice import hand_against
from bot.ui.embeds import FELT
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.reasons import aside, by_index, why, why_not
from bot.ui.text import currency
from bot.words import Figure, Language, Message, figure, joined, msg, plural

_ONE_SCREEN = 550  # characters, on a phone
_EMOJI = re.compile(r"<:\w+:\d+>")


def review_embed(
    address: Address,
    number: int,
    decisions: Sequence[Graded],
    unit: str,
    cards: CardEmojis,
    say: Language,
) -> discord.Embed:
    for body in _ever_shorter(decisions, cards):
        text = say(joined([_verdict(decisions), body, _total_cost(decisions, unit)], "\n\n"))
        if len(_EMOJI.sub("##", text)) <= _ONE_SCREEN:
            break
    table = table_name(address, in_sentence=True)
    title = msg("Review of {table}, round {round}", table=table, round=number)
    return discord.Embed(title=say(title), description=text, colour=FELT)


def _ever_shorter(decisions: Sequence[Graded], cards: CardEmojis) -> Iterator[Message]:
    """Explain every decision; then only those that stand out; then only the worst mistake."""
    yield joined([_in_full(decision, cards) for decision in decisions], "\n\n")
    yield joined(
        [_in_full(d, cards) if _mark(d) != "✅" else _in_brief(d) for d in decisions], "\n"
    )
    worst = max(decisions, key=lambda decision: decision.cost)
    every_move = joined(map(_in_brief, decisions), " · ")
    yield joined([_in_full(worst, cards) if worst.cost else None, every_move], "\n\n")


def _verdict(decisions: Sequence[Graded]) -> Message:
    if not decisions:
        return msg("You had no decision to make.")
    marks = [_mark(decision) for decision in decisions]
    if wrong := marks.count("❌"):
        return plural("**{count} mistake.**", "**{count} mistakes.**", wrong)
    if "➖" in marks:
        return msg("**You made no mistakes.**")
    if "🌟" in marks:
        return msg("**Better than the chart!**")
    return msg("**Perfect play.** The rest was luck.")


def _total_cost(decisions: Sequence[Graded], unit: str) -> Message | None:
    costs = [decision.cost for decision in decisions if decision.cost]
    if len(costs) < 2:
        return None
    return msg(
        "Your mistakes cost **{cost} {unit}** on average.",
        cost=_amount(sum(costs)),
        unit=currency(unit),
    )


def _mark(decision: Graded) -> str:
    if decision.forced or decision.advice.situation.is_inexact:
        return "➖"
    if decision.cost:
        return "❌"
    return "🌟" if decision.advice.gain(decision.move) > 0 and not decision.hinted else "✅"


def _in_brief(decision: Graded) -> Message:
    total = score_name(score(decision.advice.situation.cards))
    made = msg("{hand}: **{move}**", hand=total, move=move_name(decision.move))
    if decision.cost:
        made = joined([made, move_name(decision.advice.chart)], " → ")
    return joined([_mark(decision), made], "\N{NO-BREAK SPACE}")


def _in_full(decision: Graded, cards: CardEmojis) -> Message:
    hand, move = hand_against(decision.advice.situation, cards), move_name(decision.move)
    made = msg("{hand}: **{move}**", hand=hand, move=move)
    hinted = msg("(after a hint)") if decision.hinted else None
    return joined([joined([_mark(decision), made, hinted]), _comment(decision)], "\n")


def _comment(decision: Graded) -> Message:
    advice = decision.advice
    chart = move_name(advice.chart)
    if decision.forced is Forced.IDLE:
        return msg("You were out of time, so the table moved for you. It is not graded.")
    if decision.forced:
        return msg("The table made this move for you. It is not graded.")
    if advice.situation.is_inexact:
        return msg("Too few cards were left to grade it.")
    if decision.cost:
        cost = msg("Cost: {cost} on average.", cost=_amount(decision.cost))
        hand, made = advice.situation.position.hand, decision.move
        wrong = why_not(made, advice.values[made], advice.chart, hand)
        best = msg("Best move: **{move}**.", move=chart)
        return joined([best, why(advice), wrong, aside(advice), cost])
    if decision.play:
        counted = by_index(decision.play, advice.situation.true_count)
        return joined([msg("A card counter's play."), counted])
    if decision.move is advice.chart:
        return joined([why(advice), aside(advice)])
    if not advice.gain(decision.move):
        return msg("With the cards left, that was just as good as {move}.", move=chart)
    praise = None if decision.hinted else msg("Nice catch!")
    better = msg("The chart says {move}, but the cards left favoured your move.", move=chart)
    return joined([praise, better])


def _amount(cost: float) -> Figure:
    """Write a cost in chips. The smallest mistake must not read as 0.00."""
    return figure(max(cost, 1) / CHIP, ",.2f")
