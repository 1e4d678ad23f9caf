"""`cutcard simulate`: basic strategy through the real engine, beside the computed edge."""

import argparse
import json
import secrets
import time
from collections import Counter
from contextlib import closing, suppress

from bot.casino.parsing.amounts import parse_fixed_amount
from bot.cli._options import add_json, add_rules, read_rules
from bot.cli._progress import progress_bar
from bot.coach.edge import chart_edge
from bot.coach.simulation import cores, estimate, simulate
from bot.engine import CHIP, Refusal

_MOST_ROUNDS = 10**10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", required=True, metavar="N", help="how many rounds to play")
    parser.add_argument("--seed", type=int, metavar="S", help="a whole number, to repeat a run")
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules, rounds = read_rules(args), _read_rounds(args.rounds)
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    computed = chart_edge(rules)
    nets: Counter[int] = Counter()
    began = time.perf_counter()
    with (
        progress_bar(rounds, "rounds") as advance,
        closing(simulate(rules, rounds, seed, cores())) as batches,
    ):
        for batch in batches:
            nets += batch
            advance(batch.total())
    rate = rounds / (time.perf_counter() - began)
    edge, error = estimate(rules, nets)

    if args.json:
        figures = {
            "rounds": rounds,
            "seed": seed,
            "house_edge_pct": 100 * edge,
            "standard_error_pct": None if error is None else 100 * error,
            "chart_edge_pct": 100 * computed,
            "rounds_per_second": round(rate),
        }
        print(json.dumps(figures))
        return 0
    spread = "" if error is None else f" ± {error:.3%} (luck typically moves it this far)"
    print(f"Rounds      {rounds:,} of basic strategy, with seed {seed}, at {rate:,.0f} a second")
    print(f"House edge  {edge:.3%}{spread}")
    print(f"Computed    {computed:.3%} for the same strategy, on the first hand of a shoe")
    if rules.penetration:
        print("Later hands add a little to the edge. --rule penetration=0 shuffles every round.")
    return 0


def _read_rounds(typed: str) -> int:
    with suppress(Refusal):
        if 1 <= (rounds := parse_fixed_amount(typed, "rounds") // CHIP) <= _MOST_ROUNDS:
            return rounds
    raise Refusal(f"--rounds takes a whole number from 1 to {_MOST_ROUNDS:,}, not {typed[:40]!r}.")
