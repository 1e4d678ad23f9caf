"""What the coach says: a hint, and the review of a round."""

from collections.abc import Sequence

import discord

from bot.coach.grading import Advice, Graded
from bot.engine.chips import CHIP
from bot.engine.hands import Move
from bot.engine.narration import FORCED_NOTES
from bot.engine.score import score
from bot.ui.images.card_emojis import text_cards
from bot.ui.reports.reasons import reason
from bot.ui.text import counted, length, plain
from bot.ui.theme import FELT
from bot.words import Message, joined, msg, msg_in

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

_ROOM = 3800  # of a description's 4,096, leaving some for the verdict


def move_name(move: Move) -> Message:
    """Name a move as its button does."""
    return {
        Move.HIT: msg_in("button", "Hit"),
        Move.STAND: msg_in("button", "Stand"),
        Move.DOUBLE: msg_in("button", "Double"),
        Move.SPLIT: msg_in("button", "Split"),
        Move.SURRENDER: msg_in("button", "Surrender"),
        Move.INSURE: msg_in("button", "Insurance"),
        Move.DECLINE: msg_in("button", "No insurance"),
    }[move]


def hint_line(advice: Advice) -> Message:
    """Give a hint in a line, to be shown on the table."""
    best = msg("Best move: **{move}**.", move=move_name(advice.chart))
    return joined([best, _why(advice), _aside(advice)])


def _why(advice: Advice) -> Message:
    if advice.too_dear:
        return msg(
            "The chart says {move}, but you cannot pay for it.", move=move_name(advice.too_dear)
        )
    position = advice.situation.position
    return reason(advice.chart, position.hand, position.upcard)


def _aside(advice: Advice) -> Message | None:
    if advice.gain(advice.best) and not advice.situation.is_rough:
        return msg("This time, the cards left favour {move}.", move=move_name(advice.best))
    return None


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
    if seen.is_rough:
        lines.append("With so few cards left, the value of splitting is only a rough one.")
    return discord.Embed(
        title=f"Best move: {LABELS[advice.best]}", description="\n".join(lines), colour=FELT
    )


def review_embed(table: int, number: int, decisions: Sequence[Graded], unit: str) -> discord.Embed:
    for line in (_in_full, _without_cards, _in_brief):
        lines = [line(decision) for decision in decisions]
        if length("\n".join(lines)) <= _ROOM:
            break
    lines.append(_verdict(decisions, unit))
    title = f"Review of table {table}, round {number}"
    return discord.Embed(title=title, description="\n".join(lines), colour=FELT)


def _reason(advice: Advice) -> str:
    if advice.too_dear:
        return f"{_DOING[advice.too_dear].capitalize()} would be better, but you lack the chips."
    if len(advice.values) == 1:
        return "You lack the chips for any other move."
    (best, value), (second, less) = list(advice.values.items())[:2]
    gap = f"{(value - less) / CHIP:,.2f}"
    if best in (Move.INSURE, Move.DECLINE):
        unseen = advice.situation.position.unseen
        tens = unseen[9] / max(sum(unseen), 1)
        return f"Insurance needs over a third of the unseen cards to be tens, and {tens:.1%} are."
    if value == less:
        return f"{_DOING[best].capitalize()} and {_DOING[second]} are equally good here."
    if value < 0:
        better = f"{_DOING[best]} loses {gap} less than {_DOING[second]}"
        return f"This hand loses on average, but {better}."
    return (
        f"{_DOING[best].capitalize()} wins on average, and brings {gap} more than {_DOING[second]}."
    )


def _verdict(decisions: Sequence[Graded], unit: str) -> str:
    if not decisions:
        return "You had no decision to make."
    own = [decision.cost for decision in decisions if decision.cost and not decision.forced]
    forced = [decision.cost for decision in decisions if decision.cost and decision.forced]
    costs = [
        f"{what} cost you **{sum(lost) / CHIP:,.2f} {plain(unit)}** on average."
        for what, lost in ((counted(len(own), "mistake"), own), ("Not moving", forced))
        if lost
    ]
    if any(decision.forced or decision.advice.situation.is_rough for decision in decisions):
        return "\n" + (" ".join(costs) or "No mistake found.")
    return "\n" + (" ".join(costs) or "Perfect play. The rest was the cards.")


def _in_full(decision: Graded) -> str:
    seen = decision.advice.situation
    hand = f"{text_cards(seen.cards)} ({score(seen.cards)}) against {text_cards([seen.upcard])}"
    return _judged(decision, hand)


def _without_cards(decision: Graded) -> str:
    return _judged(decision, str(score(decision.advice.situation.cards)))


def _in_brief(decision: Graded) -> str:
    made = f"{score(decision.advice.situation.cards)}: {LABELS[decision.move]}"
    if not decision.cost:
        return made
    return f"❌ {made} → {LABELS[decision.advice.best]} {decision.cost / CHIP:,.2f}"


def _judged(decision: Graded, hand: str) -> str:
    advice = decision.advice
    note = FORCED_NOTES[decision.forced] or " (hinted)" * decision.hinted
    made = f"{hand}: **{LABELS[decision.move]}**{note}"
    if advice.situation.is_rough:
        return f"➖ {made}. Too few cards were left to grade it"
    if decision.cost:
        return f"❌ {made}. Best: {LABELS[advice.chart]}, cost {decision.cost / CHIP:,.2f}"
    return f"✅ {made}, the best move{' that you could pay for' * bool(advice.too_dear)}"
