"""What the trainer's and the puzzle's screens share: a hand, its name and its buttons."""

from collections.abc import Callable, Container, Iterable, Sequence

from discord import ButtonStyle

from bot.cards import Card
from bot.engine import Move
from bot.engine.hands import INSURANCE_MOVES, least_value, move_name, score, score_name
from bot.ui.buttons import Button, button
from bot.ui.reasons import card_name
from bot.ui.table.seats import Style
from bot.words import Language, Message, Text, joined, msg
from cogs.learning.logic.trainer import ANSWERS

Write = Callable[[Iterable[Card | None]], str]  # cards as pictures, or as text
PLAYS = Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT


def hand_lines(cards: Sequence[Card], upcard: Card, hole: bool, write: Write) -> Message:
    dealer = msg("Dealer {total}", total=card_name(least_value(upcard)))
    mine = msg("You {total}", total=score_name(score(cards)))
    shown = (upcard, None) if hole else (upcard,)
    large = Style(write, "# ")
    return joined([large.line(shown, dealer), large.line(cards, mine)], "\n")


def hand_name(cards: Sequence[Card], upcard: Card, moves: Container[object]) -> Message:
    """Name a decision as a chart does: `Soft 18 against 9`."""
    (total, soft), against = score(cards), card_name(least_value(upcard))
    if Move.INSURE in moves:
        return msg("Against an ace")
    if Move.SPLIT in moves and soft:
        return msg("Two aces against {upcard}", upcard=against)
    if Move.SPLIT in moves:
        return msg("Two {card}s against {upcard}", card=total // 2, upcard=against)
    if soft:
        return msg("Soft {total} against {upcard}", total=total, upcard=against)
    return msg("Hard {total} against {upcard}", total=total, upcard=against)


def verdict(hand: Message, move: Move, best: Move, right: bool) -> Message:
    values = {"hand": hand, "move": move_name(move), "best": move_name(best)}
    if not right:
        return msg("{hand}: **{best}**, not {move}.", **values)
    if move is not best:
        return msg("{hand}: the chart says {best}, but here **{move}** is right too.", **values)
    return msg("{hand}: **{move}** is right.", **values)


def bold(text: Text) -> Message:
    return joined(["**", text, "**"], "")


def squares(marks: Iterable[bool], length: int = 0) -> str:
    """Show answers as right or wrong, and those still to come as blank."""
    return "".join("🟩" if right else "🟥" for right in marks).ljust(length, "⬜")


def move_button(
    move: Move,
    action: str,
    *numbers: int,
    say: Language,
    enabled: bool,
    style: ButtonStyle | None = None,
) -> Button:
    """Return a move's button, in the row where a table has it. Its id ends in the move."""
    label, row = say(move_name(move)), int(move not in (*PLAYS, *INSURANCE_MOVES))
    style = style or (ButtonStyle.primary if enabled else ButtonStyle.secondary)
    return button(
        label, action, *numbers, ANSWERS.index(move), style=style, row=row, enabled=enabled
    )
