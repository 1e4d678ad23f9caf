"""What the coach says: a hint, and the review of a round."""

from collections.abc import Sequence

import discord

from bot.coach.grading import Advice, Graded
from bot.engine.chips import CHIP
from bot.engine.hands import Move
from bot.engine.score import score
from bot.ui.faces import text_cards
from bot.ui.picture import FELT
from bot.ui.text import counted, length, plain

LABELS = {move: move.title() for move in Move} | {
    Move.INSURE: "Insurance",
    Move.DECLINE: "No insurance",
}
_DOING = {
    Move.HIT: "hitting",
    Move.STAND: "standing",
    Move.DOUBLE: "doubling",
    Move.SPLIT: "splitting",
    Move.SURRENDER: "surrendering",
    Move.INSURE: "taking insurance",
    Move.DECLINE: "declining insurance",
}


def hint_embed(advice: Advice, unit: str) -> discord.Embed:
    seen = advice.situation
    values = [f"`{value / CHIP:+,.2f}` {LABELS[move]}" for move, value in advice.values.items()]
    values[0] = f"{values[0]} ✅"
    lines = [
        f"{text_cards(seen.cards)} ({score(seen.cards)}) against {text_cards([seen.upcard])}",
        _reason(advice),
        "",
        f"Average result in {plain(unit)}, for the cards really left:",
        *values,
    ]
    return discord.Embed(
        title=f"Best move: {LABELS[advice.best]}", description="\n".join(lines), colour=FELT
    )


def review_embed(table: int, number: int, decisions: Sequence[Graded], unit: str) -> discord.Embed:
    lines = [_decision(decision, with_cards=True) for decision in decisions]
    if length("\n".join(lines)) > 3800:
        lines = [_decision(decision, with_cards=False) for decision in decisions]
    wrong = [decision.cost for decision in decisions if decision.cost]
    if not decisions:
        lines.append("You had no decision to make.")
    elif wrong:
        cost = f"{sum(wrong) / CHIP:,.2f} {plain(unit)}"
        lines.append(f"\n{counted(len(wrong), 'mistake')} cost you **{cost}** on average.")
    else:
        lines.append("\nPerfect play. The rest was the cards.")
    title = f"Review of table {table}, round {number}"
    return discord.Embed(title=title, description="\n".join(lines), colour=FELT)


def mistake_sentence(stored: str) -> str:
    """Put in words a mistake that is stored as `move|situation|best move`."""
    move, situation, best = stored.split("|")
    return f"{_DOING[Move(move)].capitalize()} {situation}, where {_DOING[Move(best)]} was better"


def _reason(advice: Advice) -> str:
    (best, value), (second, less) = list(advice.values.items())[:2]
    gap = f"{(value - less) / CHIP:,.2f}"
    if best in (Move.INSURE, Move.DECLINE):
        unseen = advice.situation.position.unseen
        tens = unseen[9] / max(sum(unseen), 1)
        return f"Insurance needs over a third of the unseen cards to be tens, and {tens:.1%} are."
    if not advice.cost(second):
        return f"{_DOING[best].capitalize()} and {_DOING[second]} are equally good here."
    if value < 0:
        return f"This hand loses on average, but {_DOING[best]} loses {gap} less than {_DOING[second]}."
    return (
        f"{_DOING[best].capitalize()} wins on average, and brings {gap} more than {_DOING[second]}."
    )


def _decision(decision: Graded, with_cards: bool) -> str:
    seen = decision.advice.situation
    hand = f"{score(seen.cards)}"
    if with_cards:
        hand = f"{text_cards(seen.cards)} ({hand}) against {text_cards([seen.upcard])}"
    note = " (hinted)" if decision.hinted else " (for you)" if decision.forced else ""
    made = f"{hand}: **{LABELS[decision.move]}**{note}"
    if not decision.cost:
        return f"✅ {made}, the best move"
    return f"❌ {made}. Best: {LABELS[decision.advice.best]}, cost {decision.cost / CHIP:,.2f}"
