"""`cutcard chart`: basic strategy for a set of rules."""

import argparse
import json
from textwrap import fill

from bot.cli._options import add_json, add_rules, read_rules
from bot.coach.strategy import UPCARDS, Rows, basic_strategy, code
from bot.engine.rules import said

_WIDTH = 72
_NAMES = dict(zip(UPCARDS, "23456789TA", strict=True))


def configure(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules = read_rules(args)
    chart = basic_strategy(rules)
    blocks = {
        "hard": _codes(chart.hard),
        "soft": _codes(chart.soft),
        "pairs": {_NAMES[c]: _codes(chart.pairs)[str(c)] for c in UPCARDS if c in chart.pairs},
    }
    if args.json:
        print(json.dumps({"upcards": list(_NAMES.values()), **blocks}))
        return 0
    terms = ". ".join(str(said(rules, key)) for key in rules.of_play() if key != "penetration")
    print(fill(f"{terms}.", _WIDTH))
    for title, rows in blocks.items():
        if rows:
            print(f"\n{_line(title.capitalize(), list(_NAMES.values()))}")
        for name, codes in rows.items():
            print(_line(f"{name},{name}" if title == "pairs" else name, codes))
    used = {cell[:2] for rows in chart for cells in rows.values() for cell in cells}
    print("\nEach column is the dealer's face-up card. A soft hand counts an ace as 11.")
    for cell in sorted(used, key=lambda cell: (len(cell), cell)):
        print(f"  {code(cell):<4}{', else '.join(cell)}")
    print("Decline insurance.")
    return 0


def _codes(rows: Rows) -> dict[str, list[str]]:
    return {str(key): [code(cells[up - 1]) for up in UPCARDS] for key, cells in rows.items()}


def _line(label: str, cells: list[str]) -> str:
    return f"{label:<7}{''.join(f'{cell:<4}' for cell in cells)}".rstrip()
