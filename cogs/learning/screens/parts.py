"""What the screens of the help, the trainer, the course and the puzzle share."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any

from discord import ButtonStyle, Embed

from bot.cards import Card
from bot.coach.practice.drills import ANSWERS
from bot.engine import Move
from bot.engine.hands import INSURANCE_MOVES, least_value, move_name, score, score_name
from bot.ui.buttons import Button, button, view
from bot.ui.embeds import FELT
from bot.ui.reasons import card_name
from bot.ui.table.seats import Style
from bot.words import Language, Message, Text, joined, msg, msg_in

Screen = dict[str, Any]
Write = Callable[[Iterable[Card | None]], str]  # cards as pictures, or as text

COURSE, TEST = msg_in("button and title", "Course"), msg_in("button", "Test")
PRACTISE, WORTH = msg_in("button", "Practise"), msg("Does counting pay?")
PRIMARY = ButtonStyle.primary
_PLAYS = Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT


def screen(
    title: Text,
    lines: Iterable[Text | None],
    footer: Text | None,
    buttons: Iterable[Button],
    say: Language,
    colour: int = FELT,
) -> Screen:
    embed = Embed(title=say(title), description=say(joined(lines, "\n")), colour=colour)
    return {"embed": embed.set_footer(text=footer and say(footer)), "view": view(buttons)}


def course_button(say: Language, row: int = 1) -> Button:
    return button(say(COURSE), "course", row=row)


def move_buttons(
    action: str,
    numbers: Sequence[int],
    open_moves: Container[object],
    say: Language,
    with_surrender: bool = False,
    places: Sequence[object] = ANSWERS,
    styles: Mapping[Move, ButtonStyle] = {},
) -> list[Button]:
    """Lay the moves out as a table does. Each id ends in its move's place among the `places`.

    A move that is not open keeps its button, unlit, so that the others stay where they were.
    """
    shown = list(INSURANCE_MOVES if Move.INSURE in open_moves else _PLAYS)
    if with_surrender:
        shown.append(Move.SURRENDER)
    return [
        button(
            say(move_name(move)),
            action,
            *numbers,
            places.index(move),
            style=PRIMARY if move in open_moves else styles.get(move, ButtonStyle.secondary),
            row=int(move is Move.SURRENDER),
            enabled=move in open_moves,
        )
        for move in shown
    ]


def number_buttons(action: str, numbers: Sequence[int], labels: Iterable[str]) -> list[Button]:
    """Each id ends in its button's place."""
    return [button(text, action, *numbers, at, style=PRIMARY) for at, text in enumerate(labels)]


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


def tick(is_right: bool) -> str:
    return "✅" if is_right else "❌"


def result(has_passed: bool) -> Message:
    return msg("## 🎉 Passed") if has_passed else msg("## Not passed yet")
