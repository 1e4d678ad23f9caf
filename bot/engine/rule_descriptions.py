"""Each rule in words. The setup panel, the slash options and the command line all read this.

A rule's default and its allowed values are in `rules.py`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.engine.rules import ALLOWED, KEYS, Rules
from bot.words import Message, figure, msg, msg_in, plural


class Description(NamedTuple):
    """`name` is a label of up to 45 characters, and `meaning` explains it in up to 100.

    `says` puts one value into a few words that stand alone, such as "Blackjack pays 6:5".
    """

    name: Message
    meaning: Message
    says: Callable[[Any], Message]


def _either(on: Message, off: Message) -> Callable[[bool], Message]:
    return lambda value: on if value else off


DESCRIPTIONS: Mapping[str, Description] = {
    "decks": Description(
        msg_in("rule", "Decks"),
        msg("Decks in the shoe. Fewer decks favour the players"),
        lambda n: plural("{count} deck", "{count} decks", n),
    ),
    "hit_soft_17": Description(
        msg_in("rule", "Soft 17"),
        msg("Whether the dealer hits a 17 that counts an ace as 11"),
        _either(msg("Dealer hits soft 17"), msg("Dealer stands on soft 17")),
    ),
    "blackjack_pays": Description(
        msg_in("rule", "Blackjack payout"),
        msg("What a blackjack wins: at 3:2, a bet of 100 wins 150"),
        lambda odds: msg("Blackjack pays {odds}", odds=odds),
    ),
    "double_on": Description(
        msg_in("rule", "Doubling"),
        msg("Which two cards may be doubled. A hard total counts no ace as 11"),
        lambda totals: (
            msg("Double on any two cards")
            if totals == "any"
            else msg("Double on hard {totals} only", totals=totals)
        ),
    ),
    "double_after_split": Description(
        msg_in("rule", "Doubling after a split"),
        msg("A split hand may be doubled"),
        _either(msg("Double after a split"), msg("No double after a split")),
    ),
    "max_hands": Description(
        msg_in("rule", "Splitting"),
        msg("How many hands one bet may be split into"),
        lambda n: (
            plural("Split to {count} hand", "Split to {count} hands", n)
            if n > 1
            else msg("No splitting")
        ),
    ),
    "resplit_aces": Description(
        msg_in("rule", "Splitting aces again"),
        msg("A split ace that draws an ace may be split again"),
        _either(msg("Aces can be split again"), msg("Aces split only once")),
    ),
    "hit_split_aces": Description(
        msg_in("rule", "Hitting split aces"),
        msg("Split aces may draw beyond their second card"),
        _either(msg("Split aces can be hit"), msg("Split aces get one card")),
    ),
    "surrender": Description(
        msg_in("rule", "Surrender"),
        msg("A player may give up a hand as their first move, for half the bet"),
        _either(msg("Late surrender"), msg("No surrender")),
    ),
    "peek": Description(
        msg_in("rule", "Hole card"),
        msg("The dealer checks a face-down card first. If not, a blackjack wins doubles too"),
        _either(msg("Dealer checks for blackjack"), msg("Dealer takes no hole card")),
    ),
    "penetration": Description(
        msg_in("rule", "Shuffling"),
        msg("Per cent of the shoe dealt before a shuffle. 0 shuffles every round"),
        lambda share: (
            msg("Shuffled once {share} is dealt", share=figure(share / 100, ".0%"))
            if share
            else msg("Shuffled every round")
        ),
    ),
    "side_bets": Description(
        msg_in("rule", "Side bets"),
        msg("Perfect Pairs and 21+3 are offered"),
        _either(msg("Side bets on"), msg("No side bets")),
    ),
    "hints": Description(
        msg_in("rule", "Hints"),
        msg("The Hint button shows the best move during a round"),
        _either(msg("Hints on"), msg("No hints")),
    ),
    "min_bet": Description(
        msg_in("rule", "Minimum bet"),
        msg("The smallest main bet"),
        lambda n: msg("Minimum bet {amount}", amount=figure(n)),
    ),
    "max_bet": Description(
        msg_in("rule", "Maximum bet"),
        msg("The largest main bet, and the largest side bet"),
        lambda n: msg("Maximum bet {amount}", amount=figure(n)),
    ),
    "seats": Description(
        msg_in("rule", "Seats"),
        msg("Players at one table"),
        lambda n: plural("{count} seat", "{count} seats", n),
    ),
    "tables": Description(
        msg_in("rule", "Tables"),
        msg("Tables at once in a channel. With 1, everyone shares"),
        lambda n: plural("{count} table a channel", "{count} tables a channel", n),
    ),
    "pace": Description(
        msg_in("rule", "Pace"),
        msg("Everyone plays at once, or seat by seat"),
        lambda pace: (
            msg("Everyone plays at once") if pace == "together" else msg("Seats play in turn")
        ),
    ),
    "bet_seconds": Description(
        msg_in("rule", "Time to bet"),
        msg("Seconds that a table waits for more bets"),
        lambda n: msg("{seconds} s to bet", seconds=figure(n)),
    ),
    "turn_seconds": Description(
        msg_in("rule", "Time to move"),
        msg("Seconds that a player has for a move"),
        lambda n: msg("{seconds} s to move", seconds=figure(n)),
    ),
}


class Group(NamedTuple):
    """Rules that are shown together and set on one form, which holds five at most."""

    name: Message
    keys: tuple[str, ...]


# Buttons hold a group's place in this, so a new group goes at the end.
GROUPS = (
    Group(msg_in("group of rules", "Limits"), ("min_bet", "max_bet", "seats", "tables")),
    Group(msg_in("group of rules", "Pace"), ("pace", "bet_seconds", "turn_seconds")),
    Group(
        msg_in("group of rules", "Dealer"),
        ("decks", "penetration", "blackjack_pays", "hit_soft_17", "peek"),
    ),
    Group(
        msg_in("group of rules", "Moves"),
        ("double_on", "max_hands", "double_after_split", "resplit_aces", "hit_split_aces"),
    ),
    Group(msg_in("group of rules", "Extras"), ("surrender", "side_bets", "hints")),
)


def said(rules: Rules, key: str) -> Message:
    """Say how one rule stands, such as "Dealer hits soft 17"."""
    return DESCRIPTIONS[key].says(getattr(rules, key))


def matters(rules: Rules, key: str) -> bool:
    """Say whether a rule can come into play. Those about splits need hands to split into."""
    hands = {"double_after_split": 2, "hit_split_aces": 2, "resplit_aces": 3}
    return rules.max_hands >= hands.get(key, 1)


def differences(old: Rules, new: Rules) -> list[Message]:
    """Say how each rule that differs stands in `new`. The blackjack payout comes first."""
    keys = sorted(KEYS, key=lambda key: key != "blackjack_pays")
    return [said(new, key) for key in keys if getattr(old, key) != getattr(new, key)]


def values_of(key: str) -> Sequence[Any]:
    """Return every value that a rule may have."""
    return ALLOWED.get(key, (True, False))
