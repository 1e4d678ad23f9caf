"""Reading what is typed at the terminal game's prompts."""

import re
import sys
from collections.abc import Callable, Mapping
from typing import TypeVar

from bot.casino.parsing.amounts import parse_amount
from bot.cli.play.text import say
from bot.engine import CHIP, Bet, Move, Refusal, Rules, chips
from bot.engine.bets import check_limits, limits
from bot.engine.hands import INSURANCE_MOVES
from bot.engine.side_bets import SIDE_BETS

T = TypeVar("T")

_MOST_BYTES = 200
_YES, _NO = ("y", "yes"), ("n", "no")
_WORDS = {
    Move.HIT: ("h", "hit"),
    Move.STAND: ("s", "stand", "stay", "stick"),
    Move.DOUBLE: ("d", "double", "double down"),
    Move.SPLIT: ("p", "split"),
    Move.SURRENDER: ("r", "surrender"),
    Move.INSURE: (*_YES, "i", "insure", "insurance", "e", "even money"),
    Move.DECLINE: (*_NO, "decline", "no insurance"),
}
SIDE_BETS_EXAMPLE = "25 " + " ".join(f"{side.words[0]} 5" for side in SIDE_BETS.values())


class Quit(Exception):
    """Someone typed `q`, or the input ended."""


def ask(
    prompt: str, read: Callable[[str], T], help_text: str, hint: Callable[[], str] | None = None
) -> T:
    """Ask until `read` accepts the answer, which it gets in lower case and singly spaced."""
    while True:
        say(prompt, end=" ")
        try:
            text = _next_line()
            if _word(text) in ("q", "quit", "exit"):
                raise Quit
            if text == "?" or _word(text) == "help":
                raise Refusal(help_text)
            if _word(text) == "hint":
                raise Refusal(
                    hint() if hint else "A hint is for a hand that is waiting for your move."
                )
            return read(text)
        except Refusal as refusal:
            say(f"  {refusal}")


def read_yes(text: str) -> bool:
    if text and _word(text) not in (*_YES, *_NO):
        raise Refusal("Type y to resume, n for a new game or q to quit.")
    return _word(text) not in _NO


def read_move(text: str, costs: Mapping[Move, int], balance: int) -> Move:
    move = next((move for move, words in _WORDS.items() if _word(text) in words), None)
    if move and move in costs and costs[move] <= balance:
        return move
    if Move.INSURE in costs:
        raise Refusal("The dealer shows an ace. Answer y or n first.")
    *most, last = [f"{m} ({_WORDS[m][0]})" for m, cost in costs.items() if cost <= balance]
    if move and move in costs:
        why = f"You need {chips(costs[move])} and you have {chips(balance)}. "
    else:
        why = f"You can't {move} this hand. " if move and move not in INSURANCE_MOVES else ""
    raise Refusal(f"{why}Type {', '.join(most)} or {last}.")


def read_bet(text: str, usual: Bet, balance: int, rules: Rules) -> Bet | None:
    """Read `25` or `25 pairs 5 21+3 5`. Nothing typed is the usual bet. None: sitting out."""
    if _word(text) in ("skip", "pass", "sit", "sit out"):
        return None
    bet = _typed_bet(text, usual.player, balance, rules) if text else usual
    check_limits(bet, rules)
    if bet.total > balance:
        raise Refusal(f"You need {chips(bet.total)} and you have {chips(balance)}.")
    return bet


def _typed_bet(text: str, player: int, balance: int, rules: Rules) -> Bet:
    def amount(typed: str, most: int) -> int:
        try:
            return parse_amount(typed, balance=balance, ceiling=min(most, rules.max_bet * CHIP))
        except Refusal as refusal:
            raise Refusal(f"{refusal} {limits(rules)}") from None

    patterns = {key: _pattern(side.words) for key, side in SIDE_BETS.items()}
    main, *rest = re.split(f"({'|'.join(patterns.values())})", text)
    sides: dict[str, int] = {}
    for word, after in zip(rest[::2], rest[1::2], strict=True):
        key = next(key for key, pattern in patterns.items() if re.fullmatch(pattern, word))
        typed = after.lstrip(" =:").rstrip(" ,;")
        if key in sides or not main or not typed:
            raise Refusal(f"Type the main bet, then each side bet once: {SIDE_BETS_EXAMPLE}.")
        sides[key] = amount(typed, balance)
    return Bet(player, amount(main.rstrip(" ,;"), balance - sum(sides.values())), sides)


def _pattern(words: tuple[str, ...]) -> str:
    """Match any of these words, with or without its spaces, but never a part of a number."""
    longest_first = sorted(words, key=len, reverse=True)
    any_word = "|".join("[ -]?".join(map(re.escape, word.split())) for word in longest_first)
    not_between_digits = r"(?!(?<=\d)\d)"
    return f"{not_between_digits}(?:{any_word}){not_between_digits}"


def _word(text: str) -> str:
    return text.strip(".!\"' ")


def _next_line() -> str:
    line = rest = _read()
    while len(rest) > _MOST_BYTES and not rest.endswith(b"\n"):
        rest = _read()
    if not line:
        say()
        raise Quit
    text = line.decode(sys.stdin.encoding, errors="replace").strip("\ufeff").strip().expandtabs()
    too_long, garbled = len(line) > _MOST_BYTES, "\ufffd" in text or not text.isprintable()
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        say("…" if too_long or garbled else text)  # piped input is not echoed by a terminal
    if too_long:
        raise Refusal(f"That line is too long: at most {_MOST_BYTES} bytes.")
    if garbled:
        raise Refusal(f"That is not plain {sys.stdin.encoding} text. Type it again.")
    return " ".join(text.casefold().split())


def _read() -> bytes:
    try:
        return sys.stdin.buffer.readline(_MOST_BYTES + 1) if sys.stdin else b""
    except OSError:  # the terminal has gone, or the input was never readable
        return b""
