"""The options of `cutcard play`, and how they differ from a saved game's."""

import argparse
import re
from collections.abc import Iterator

from bot.casino.parsing.amounts import needs_balance, parse_amount
from bot.cli._options import read_rules, without_suggestions
from bot.cli.play.save import Setup
from bot.engine import CHIP, Refusal, Rules, chips
from bot.engine.money import MAX_BET
from bot.engine.rule import PACE
from bot.engine.rules import KEYS, keys_in, read_key
from bot.store.servers import Settings

_LONGEST_NAME = 20
_DISCORD_ONLY = ("tables", *keys_in(PACE))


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
    start = Settings().starting_chips if args.chips is None else _read_chips(args.chips)
    if not rules.min_bet * CHIP <= start <= MAX_BET:
        raise Refusal(
            f"--chips must be from the minimum bet, {rules.min_bet:,}, to {chips(MAX_BET)}, "
            f"not {chips(start)}."
        )
    return Setup(names, start, rules.changed({"pace": "turns"}))


def rules_without_effect(args: argparse.Namespace) -> list[str]:
    """Return the rules that were given but mean nothing at a keyboard."""
    return [key for key in _rules_given(args) if key in _DISCORD_ONLY]


def conflicts(args: argparse.Namespace, wanted: Setup, saved: Setup) -> Iterator[str]:
    """Name each option that was given and that the saved game does not have."""
    if args.players is not None and wanted.names != saved.names:
        if "," in args.players:
            yield f"--players {','.join(wanted.names)} (it has {', '.join(saved.names)})"
        elif len(wanted.names) != len(saved.names):
            yield f"--players {len(wanted.names)} (it has {len(saved.names)})"
    if args.chips is not None and wanted.chips != saved.chips:
        yield f"--chips {chips(wanted.chips)} (it began with {chips(saved.chips)})"
    differing = [
        k for k, value in wanted.rules.of_play().items() if value != getattr(saved.rules, k)
    ]
    named = [*_rules_given(args), *["decks"] * (args.decks is not None)]
    if args.preset is not None and (kept_keys := [k for k in differing if k not in named]):
        has = ", ".join(f"{key}={getattr(saved.rules, key)}".lower() for key in kept_keys)
        yield f"--preset {args.preset} (it has {has})"
    options = {key: f"--rule {key}=" for key in _rules_given(args) if key not in _DISCORD_ONLY}
    if args.decks is not None:
        options["decks"] = "--decks "
    for key, option in options.items():
        if (given := getattr(wanted.rules, key)) != (kept := getattr(saved.rules, key)):
            yield f"{option}{given} (it has {kept})".lower()


def _rules_given(args: argparse.Namespace) -> list[str]:
    given = {read_key(pair.partition("=")[0]) for pair in args.rule}
    return [key for key in KEYS if key in given]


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


def _read_chips(text: str) -> int:
    try:
        if not needs_balance(text):
            return parse_amount(text, balance=0)
    except Refusal as refusal:
        why = without_suggestions(refusal)
        raise Refusal(f"--chips takes a whole number, such as 500 or 2k. {why}") from None
    raise Refusal("--chips takes a whole number, such as 500 or 2k, not a share of a balance.")
