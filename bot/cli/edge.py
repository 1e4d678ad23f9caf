"""`cutcard edge`: the house edge of a set of rules."""

import argparse
import json

from bot.cli._cards import add_removed, check_supply, read_cards, values_of
from bot.cli._options import add_json, add_rules, read_rules
from bot.coach.edge import LEAST_TOTAL, chart_edge, house_edge, side_bet_edge
from bot.coach.position import Counts, full_shoe, points_in, without
from bot.engine import Refusal
from bot.engine.side_bets import SIDE_BETS


def configure(parser: argparse.ArgumentParser) -> None:
    add_removed(parser)
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules = read_rules(args)
    shoe = _cards_left(rules.decks, args.removed)
    edges = [
        ("house_edge_pct", "House edge, with perfect play", house_edge(rules, shoe)),
        ("chart_edge_pct", "With the basic-strategy chart", chart_edge(rules, shoe)),
    ]
    if rules.side_bets and not shoe:  # they depend on suits, which the coach does not follow
        for key, side in SIDE_BETS.items():
            edges.append((f"{side.option}_pct", str(side.name), side_bet_edge(key, rules.decks)))
    if args.json:
        print(json.dumps({key: 100 * edge for key, _, edge in edges}))
        return 0
    for _, label, edge in edges:
        print(f"{label:<30}{edge:>9.4%}" + ("  in the player's favour" if edge < 0 else ""))
    dealt_from = f"the {sum(shoe)} cards left" if shoe else "a fresh shoe"
    print(f"Each is how much of a bet the house keeps on average, dealing from {dealt_from}.")
    return 0


def _cards_left(decks: int, typed: list[str]) -> Counts | None:
    removed = read_cards(" ".join(typed))
    if not removed:
        return None
    check_supply(decks, removed)
    shoe = without(full_shoe(decks), *values_of(removed))
    total = points_in(shoe)
    if total < LEAST_TOTAL:
        raise Refusal(
            f"The {sum(shoe)} cards left add up to {total}, and could run out in one round. "
            f"Leave cards that add up to {LEAST_TOTAL} or more."
        )
    return shoe
