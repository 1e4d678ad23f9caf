"""`cutcard indices`: the Hi-Lo index plays for a set of rules."""

import argparse
import json

from bot.cli._options import add_json, add_rules, read_rules
from bot.cli._progress import progress_bar
from bot.coach.counting import Play
from bot.coach.indices import by_worth, plays_against
from bot.coach.position import VALUES

_NAMES = dict(zip(VALUES, "A23456789T", strict=True))


def configure(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules = read_rules(args)
    with progress_bar(len(VALUES), "dealer cards") as advance:
        for upcard in VALUES:
            plays_against(rules, upcard)
            advance(1)
    plays = by_worth(rules)
    if args.json:
        rows = [
            {"hand": _hand(p), "dealer": _NAMES[p.upcard], "move": p.move, "index": p.from_count}
            for p in plays
        ]
        print(json.dumps({"plays": rows}))
        return 0
    print(f"{'Hand':<9}{'Dealer':<8}{'Move':<11}{'From':>4}  Below that")
    for play in plays:
        index = f"{play.from_count:+}" if play.from_count else "0"
        print(
            f"{_hand(play) or 'any':<9}{_NAMES[play.upcard]:<8}{play.move:<11}{index:>4}"
            f"  {play.otherwise}"
        )
    print("\nMake the move when the Hi-Lo true count, rounded down, is at least that number.")
    print("Check for surrender first. The most valuable plays are at the top.")
    return 0


def _hand(play: Play) -> str | None:
    if play.kind == "pair":
        return f"{_NAMES[play.row]} {_NAMES[play.row]}"
    return {"hard": str(play.row), "soft": f"soft {play.row}"}.get(play.kind)
