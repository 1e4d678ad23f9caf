"""The options of `cutcard play`, and how they differ from a saved game's."""

import argparse
import re

from bot.cli._options import read_chips, read_rules
from bot.cli.play.game import Setup
from bot.engine import CHIP, Refusal, Rules, chips
from bot.engine.money import MAX_BET
from bot.engine.rules import PACE, keys_in, read_key
from bot.store.servers import Settings

_LONGEST_NAME = 20


def read_setup(args: argparse.Namespace) -> Setup:
    """Return the new game that the options describe."""
    rules = read_rules(args)
    if args.decks is not None:
        by_rule, rules = rules.decks, rules.changed({"decks": args.decks})
        if "decks" in _rules_given(args) and by_rule != rules.decks:
            raise Refusal(f"--decks {rules.decks} and --rule decks={by_rule} disagree. Give one.")
    names = _read_names("1" if args.players is None else args.players)
    if len(names) > rules.seats:
        raise Refusal(f"There are {len(names)} players, but the rules say seats={rules.seats}.")
    start = Settings().starting_chips if args.chips is None else read_chips("--chips", args.chips)
    if not rules.min_bet * CHIP <= start <= MAX_BET:
        raise Refusal(
            f"--chips must be from the minimum bet, {rules.min_bet:,}, to {chips(MAX_BET)}, "
            f"not {chips(start)}."
        )
    return Setup(names, start, rules.changed({"pace": "turns"}))


def rules_without_effect(args: argparse.Namespace) -> list[str]:
    """Return the rules that were given but mean nothing at a keyboard."""
    return [key for key in _rules_given(args) if key in ("tables", *keys_in(PACE))]


def conflicts(args: argparse.Namespace, wanted: Setup, saved: Setup) -> list[str]:
    """Name each setting that an option asks for and that the saved game does not have."""
    asked, kept = (
        {"players": ", ".join(setup.names), "chips": chips(setup.chips)}
        | {key: str(value).lower() for key, value in setup.rules.as_dict().items()}
        for setup in (wanted, saved)
    )
    given = {key for key in ("players", "chips", "decks") if getattr(args, key)}
    given.update(_rules_given(args), wanted.rules.of_play() if args.preset else ())
    differing = [key for key in asked if key in given and asked[key] != kept[key]]
    return [f"{key}: {asked[key]} (it has {kept[key]})" for key in differing]


def _rules_given(args: argparse.Namespace) -> list[str]:
    return [read_key(pair.partition("=")[0]) for pair in args.rule]


def _read_names(text: str) -> tuple[str, ...]:
    most = Rules().seats
    if re.fullmatch(r"\s*\d{1,3}\s*", text) and 1 <= int(text) <= most:
        return tuple(f"Player {number}" for number in range(1, int(text) + 1))
    names = tuple(" ".join(name.split()) for name in text.split(",") if name.strip())
    # Or `--players two` would seat one player, called two.
    is_count = re.fullmatch(
        r"(?i)\W*(\d.*|one|two|three|four|five|six|seven|eight|nine|ten)\s*", text
    )
    if (is_count and "," not in text) or not 1 <= len(names) <= most:
        raise Refusal(
            f"--players takes a number from 1 to {most}, or as many names with commas "
            f"(Ann,Bob), not {text[:40]!r}."
        )
    for name in names:
        if len(name) > _LONGEST_NAME or not name.isprintable():
            raise Refusal(f"A name is at most {_LONGEST_NAME} plain characters, not {name[:40]!r}.")
    if len({"dealer", *map(str.casefold, names)}) <= len(names):
        raise Refusal("Each player needs a name of their own, and Dealer is taken.")
    return names
