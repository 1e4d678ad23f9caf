"""Options that several subcommands share."""

import argparse
import re

from bot.casino.parsing.amounts import parse_fixed_amount
from bot.engine import Refusal, Rules
from bot.engine.presets import PRESETS
from bot.engine.rules import RULES

_PRESETS = {name.lower().replace(" ", "-"): preset for name, preset in PRESETS.items()}


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--preset", metavar="NAME", help=f"start from a casino's rules: {', '.join(_PRESETS)}"
    )
    parser.add_argument(
        "--rule",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a rule (repeatable); they are listed below",
    )
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument_group("rules, with their defaults", _rules_explained())


def _rules_explained() -> str:
    lines = []
    for key, default in Rules().as_dict().items():
        values = RULES[key].values
        span = f"{values[0]}-{values[-1]}" if isinstance(values, range) else None
        lines.append(f"{key}={default} ({span or ', '.join(map(str, values))})".lower())
        lines.append(f"    {RULES[key].meaning}")
    return "\n".join(lines)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def read_rules(args: argparse.Namespace) -> Rules:
    """Return the default rules or the preset's, changed by each `--rule`."""
    changes = {}
    for pair in args.rule:
        key, equals, value = pair.partition("=")
        if not equals:
            raise Refusal(f"--rule takes key=value, as in decks=2, not {pair[:40]!r}.")
        changes[key] = value
    return (Rules() if args.preset is None else _read_preset(args.preset)).changed(changes)


def _read_preset(typed: str) -> Rules:
    """Read `Vegas Strip`, `vegas-strip`, or enough of its start to tell which it is."""
    start = re.sub(r"[\s_-]", "", typed.lower())
    found = [preset for name, preset in _PRESETS.items() if name.replace("-", "").startswith(start)]
    if len(found) != 1:
        raise Refusal(f"--preset takes one of {', '.join(_PRESETS)}, not {typed[:40]!r}.")
    return found[0].rules


def read_chips(option: str, typed: str) -> int:
    try:
        return parse_fixed_amount(typed, "chips")
    except Refusal as refusal:
        raise Refusal(f"{option} {typed[:40]!r}: {refusal}") from None


def add_channel(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--channel", required=True, metavar="ID", help="a channel or thread")


def read_channel(typed: str) -> int:
    """Read a channel's id, its mention `<#id>` or its link."""
    found = re.fullmatch(
        r"(?:<?#|https://\S+/channels/(?:\d+|@me)/)?(\d{1,19})[>/]?", typed.strip()
    )
    if not found or int(found[1]) >= 2**63:
        raise Refusal(
            f"--channel takes a channel's id, not {typed[:40]!r}. In Discord, turn on Developer "
            "Mode, right-click the channel and choose Copy Channel ID."
        )
    return int(found[1])


def words(text: str) -> list[str]:
    """Split a list that was typed with spaces or commas."""
    return text.replace(",", " ").split()
