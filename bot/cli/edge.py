"""`cutcard edge`: the house edge of a set of rules."""

import argparse
import json

from bot.cli._options import add_json, add_rules, read_rules
from bot.coach.edge import chart_edge, house_edge, side_bet_edges


def configure(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules = read_rules(args.rule)
    edges = [
        ("house_edge_pct", "House edge, with perfect play", house_edge(rules)),
        ("chart_edge_pct", "With the basic-strategy chart", chart_edge(rules)),
    ]
    if rules.side_bets:
        pairs, trio = side_bet_edges(rules.decks)
        edges += [("perfect_pairs_pct", "Perfect Pairs", pairs), ("21plus3_pct", "21+3", trio)]
    if args.json:
        print(json.dumps({key: 100 * edge for key, _, edge in edges}))
        return 0
    for _, label, edge in edges:
        print(f"{label:<30}{edge:>9.4%}" + ("  in the player's favour" if edge < 0 else ""))
    print("Each is a share of the initial bet, off the top of a fresh shoe.")
    return 0
