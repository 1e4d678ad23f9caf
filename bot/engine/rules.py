"""A table's rules. Slash options, the setup panel and the command line are made from these."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeVar

from bot.engine.money import CHIP, MAX_BET
from bot.engine.refusal import Refusal
from bot.engine.side_bets import SIDE_BETS
from bot.words import Message, either, figure, listed, msg, msg_in, plural

T = TypeVar("T")

NATURAL_PAYS = {"3:2": (3, 2), "6:5": (6, 5), "1:1": (1, 1)}
MOST_SECONDS = 600
_SECONDS = range(1, MOST_SECONDS + 1)
_WHOLE_CHIPS = range(1, MAX_BET // CHIP + 1)
# The setup panel's buttons hold a group's place in this, so a new group goes at the end.
GROUPS = LIMITS, PACE, DEALER, MOVES, EXTRAS = (
    msg_in("group of rules", "Limits"),
    msg_in("group of rules", "Pace"),
    msg_in("group of rules", "Dealer"),
    msg_in("group of rules", "Moves"),
    msg_in("group of rules", "Extras"),
)
_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Rule(NamedTuple):
    """What describes one rule: its values, its words, and where it is shown."""

    group: Message
    name: Message  # a label, of up to 45 characters
    meaning: Message  # of up to 100 characters
    says: Callable[[Any], Message]  # one value in words that stand alone: "Blackjack pays 6:5"
    values: Sequence[Any] = (True, False)
    of_play: bool = False  # it changes the odds, so presets set it and the coach follows it
    needs_hands: int = 1  # it can come into play only if `max_hands` is at least this
    unit: str = ""  # what may be typed after its number

    def field(self, default: T) -> T:
        """Make this a field of `Rules`."""
        return field(default=default, metadata={"rule": self})

    def read(self, text: str) -> object:
        """Return the value that some typed text stands for, or else the text."""
        text = text.strip().lower()
        if isinstance(self.values, range):
            digits = text.removesuffix(self.unit)
            if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", digits):
                digits = re.sub("[, ]", "", digits)
            return int(digits) if digits.isdecimal() and len(digits) < 20 else text
        return text in _TRUE if text in _TRUE + _FALSE and True in self.values else text

    def check(self, key: str, value: object) -> None:
        if type(value) is type(self.values[0]) and value in self.values:
            return
        typed = repr(str(value)[:40])
        if isinstance(self.values, range):
            raise Refusal(
                msg(
                    "{rule} must be a whole number from {least} to {most}, not {typed}.",
                    rule=key,
                    least=self.values[0],
                    most=self.values[-1],
                    typed=typed,
                )
            )
        values = either(str(allowed).lower() for allowed in self.values)
        raise Refusal(
            msg("{rule} must be {values}, not {typed}.", rule=key, values=values, typed=typed)
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """Every rule of a table, in the order that they are shown.

    Older records lack a new rule, so its default must be how the game went without it.
    """

    min_bet: int = Rule(
        LIMITS,
        msg_in("rule", "Minimum bet"),
        msg("The smallest main bet"),
        lambda n: msg("Minimum bet {amount}", amount=figure(n)),
        _WHOLE_CHIPS,
    ).field(5)
    max_bet: int = Rule(
        LIMITS,
        msg_in("rule", "Maximum bet"),
        msg("The largest main bet, and the largest side bet"),
        lambda n: msg("Maximum bet {amount}", amount=figure(n)),
        _WHOLE_CHIPS,
    ).field(10_000)
    seats: int = Rule(
        LIMITS,
        msg_in("rule", "Seats"),
        msg("Players at one table"),
        lambda n: plural("{count} seat", "{count} seats", n),
        range(1, 8),
    ).field(7)
    tables: int = Rule(
        LIMITS,
        msg_in("rule", "Tables"),
        msg("How many tables a channel can have. With 1, everyone shares"),
        lambda n: plural("{count} table per channel", "{count} tables per channel", n),
        range(1, 26),
    ).field(10)

    pace: str = Rule(
        PACE,
        msg_in("rule", "Pace"),
        msg("Everyone plays at once, or seat by seat"),
        lambda how: msg("Seats play in turn") if how == "turns" else msg("Everyone plays at once"),
        ("together", "turns"),
    ).field("together")
    bet_seconds: int = Rule(
        PACE,
        msg_in("rule", "Time to bet"),
        msg("Seconds to wait for more bets"),
        lambda n: msg("{seconds} s to bet", seconds=figure(n)),
        _SECONDS,
    ).field(15)
    turn_seconds: int = Rule(
        PACE,
        msg_in("rule", "Time to move"),
        msg("Seconds for a move while other players wait"),
        lambda n: msg("{seconds} s to move", seconds=figure(n)),
        _SECONDS,
    ).field(45)
    solo_seconds: int = Rule(
        PACE,
        msg_in("rule", "Time to move when alone"),
        msg("Seconds for a move when you play alone"),
        lambda n: (
            msg("{seconds} s to move when alone", seconds=figure(n))
            if n % 60
            else msg("{minutes} min to move when alone", minutes=figure(n // 60))
        ),
        _SECONDS,
    ).field(MOST_SECONDS)

    decks: int = Rule(
        DEALER,
        msg_in("rule", "Decks"),
        msg("Decks in the shoe. Fewer decks are better for players"),
        lambda n: plural("{count} deck", "{count} decks", n),
        range(1, 9),
        of_play=True,
    ).field(6)
    penetration: int = Rule(
        DEALER,
        msg_in("rule", "Shuffling"),
        msg("How much of the shoe is dealt before a shuffle, in %. 0 shuffles every round"),
        lambda share: (
            msg("Shuffled once {share} is dealt", share=figure(share / 100, ".0%"))
            if share
            else msg("Shuffled every round")
        ),
        range(91),
        of_play=True,
        unit="%",
    ).field(75)
    blackjack_pays: str = Rule(
        DEALER,
        msg_in("rule", "Blackjack payout"),
        msg("What a blackjack wins: at 3:2, a bet of 100 wins 150"),
        lambda odds: msg("Blackjack pays {odds}", odds=odds),
        tuple(NATURAL_PAYS),
        of_play=True,
    ).field("3:2")
    hit_soft_17: bool = Rule(
        DEALER,
        msg_in("rule", "Soft 17"),
        msg("Whether the dealer hits a 17 that counts an ace as 11"),
        lambda on: msg("Dealer hits soft 17") if on else msg("Dealer stands on soft 17"),
        of_play=True,
    ).field(False)
    peek: bool = Rule(
        DEALER,
        msg_in("rule", "Hole card"),
        msg(
            "The dealer checks for blackjack first. If off, a dealer blackjack also takes doubled "
            "bets"
        ),
        lambda on: msg("Dealer checks for blackjack") if on else msg("Dealer takes no hole card"),
        of_play=True,
    ).field(True)

    double_on: str = Rule(
        MOVES,
        msg_in("rule", "Doubling"),
        msg("Which hands can be doubled. Hard means that no ace counts as 11"),
        lambda totals: (
            msg("Double on any two cards")
            if totals == "any"
            else msg("Double on hard {totals} only", totals=totals)
        ),
        ("any", "9-11", "10-11"),
        of_play=True,
    ).field("any")
    max_hands: int = Rule(
        MOVES,
        msg_in("rule", "Splitting"),
        msg("How many hands one bet can be split into"),
        lambda n: (
            plural("Split to {count} hand", "Split to {count} hands", n)
            if n > 1
            else msg("No splitting")
        ),
        range(1, 5),
        of_play=True,
    ).field(4)
    double_after_split: bool = Rule(
        MOVES,
        msg_in("rule", "Doubling after a split"),
        msg("Players can double after a split"),
        lambda on: msg("Can double after a split") if on else msg("No double after a split"),
        of_play=True,
        needs_hands=2,
    ).field(True)
    resplit_aces: bool = Rule(
        MOVES,
        msg_in("rule", "Splitting aces again"),
        msg("A split ace that gets another ace can be split again"),
        lambda on: msg("Aces can be split again") if on else msg("Aces split only once"),
        of_play=True,
        needs_hands=3,
    ).field(False)
    hit_split_aces: bool = Rule(
        MOVES,
        msg_in("rule", "Hitting split aces"),
        msg("Players can hit after splitting aces"),
        lambda on: msg("Split aces can be hit") if on else msg("Split aces get one card"),
        of_play=True,
        needs_hands=2,
    ).field(False)

    surrender: bool = Rule(
        EXTRAS,
        msg_in("rule", "Surrender"),
        msg("Players can give up as their first move, and get half their bet back"),
        lambda on: msg("Late surrender") if on else msg("No surrender"),
        of_play=True,
    ).field(True)
    side_bets: bool = Rule(
        EXTRAS,
        msg_in("rule", "Side bets"),
        msg("{side_bets} are offered", side_bets=listed(bet.name for bet in SIDE_BETS.values())),
        lambda on: msg("Side bets on") if on else msg("No side bets"),
    ).field(True)
    hints: bool = Rule(
        EXTRAS,
        msg_in("rule", "Hints"),
        msg("The Hint button shows the best move during a round"),
        lambda on: msg("Hints on") if on else msg("No hints"),
    ).field(True)

    def __post_init__(self) -> None:
        for key, rule in RULES.items():
            rule.check(key, getattr(self, key))
        if self.min_bet > self.max_bet:
            raise Refusal(
                msg(
                    "The minimum bet ({least}) cannot be above the maximum ({most}).",
                    least=figure(self.min_bet),
                    most=figure(self.max_bet),
                )
            )

    def changed(self, changes: Mapping[str, object]) -> "Rules":
        """Return these rules with some keys changed. Values may be typed text."""
        values: dict[str, Any] = {}
        for typed, value in changes.items():
            if (key := read_key(typed)) not in RULES:
                raise Refusal(
                    msg(
                        "There is no rule {typed}. The rules are: {rules}.",
                        typed=repr(typed[:40]),
                        rules=", ".join(KEYS),
                    )
                )
            values[key] = RULES[key].read(value) if isinstance(value, str) else value
        return replace(self, **values)

    def as_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS}

    def doubles(self, total: int, soft: bool) -> bool:
        """Say whether two cards with this total may be doubled."""
        least = 9 if self.double_on == "9-11" else 10
        return self.double_on == "any" or (not soft and least <= total <= 11)

    def of_play(self) -> dict[str, Any]:
        """Return the rules that change the odds, by key."""
        return {key: getattr(self, key) for key in KEYS if RULES[key].of_play}


RULES: Mapping[str, Rule] = {each.name: each.metadata["rule"] for each in fields(Rules)}
# Every record of rules has these, and the first fairness scheme hashes them. Never add to them.
FIRST_KEYS = (
    *("decks", "hit_soft_17", "blackjack_pays", "double_on", "double_after_split", "max_hands"),
    *("resplit_aces", "hit_split_aces", "surrender", "peek", "penetration", "side_bets", "hints"),
    *("min_bet", "max_bet", "seats", "tables", "pace", "bet_seconds", "turn_seconds"),
)
# The order of records and of options. Those that `/blackjack-admin rules` has space for come first.
KEYS = tuple(dict.fromkeys([*FIRST_KEYS, "solo_seconds", *RULES]))


def read_key(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def keys_in(group: Message) -> list[str]:
    return [key for key, rule in RULES.items() if rule.group is group]


def said(rules: Rules, key: str) -> Message:
    """Say how one rule stands, such as "Dealer hits soft 17"."""
    return RULES[key].says(getattr(rules, key))


def differences(old: Rules, new: Rules) -> list[Message]:
    """Say how each rule that differs stands in `new`. The blackjack payout comes first."""
    keys = sorted(KEYS, key=lambda key: key != "blackjack_pays")
    return [said(new, key) for key in keys if getattr(old, key) != getattr(new, key)]
