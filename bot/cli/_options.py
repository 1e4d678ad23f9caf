"""Options that several subcommands share."""

import argparse
from collections.abc import Iterable

from bot.casino.parsing.amounts import NotAnAmount
from bot.engine.refusal import Refusal
from bot.engine.rules import KEYS, Rules


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rule",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"change a rule (repeatable): {', '.join(KEYS)}",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def read_rules(pairs: Iterable[str]) -> Rules:
    """Return the default rules, changed by each `key=value`."""
    changes = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise Refusal(f"--rule takes key=value, as in decks=2, not {pair[:40]!r}.")
        changes[key] = value
    return Rules().changed(changes)


def without_suggestions(refusal: Refusal) -> str:
    """Return why an amount was refused, less the shares of a balance that it suggests."""
    return str(refusal.reason if isinstance(refusal, NotAnAmount) else refusal)


def words(text: str) -> list[str]:
    """Split a list that was typed with spaces or commas."""
    return text.replace(",", " ").split()
