"""`cutcard simulate`: basic strategy through the real engine, beside the computed edge."""

import argparse
import json
import re
import secrets
import time
from collections import Counter
from contextlib import closing
from fractions import Fraction

from bot.cli._options import add_json, add_rules, read_rules
from bot.cli._progress import progress_bar
from bot.coach.edge import chart_edge
from bot.coach.simulation import cores, estimate, simulate
from bot.engine import Refusal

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
    spread = "" if error is None else f" ± {error:.3%} (one standard error)"
    print(f"Rounds      {rounds:,} of basic strategy, with seed {seed}, at {rate:,.0f} a second")
    print(f"House edge  {edge:.3%}{spread}")
    print(f"Computed    {computed:.3%} for the same chart, off the top of a fresh shoe")
    if rules.penetration:
        print("A cut card adds a little to the edge. Compare with --rule penetration=0.")
    return 0


def _read_rounds(typed: str) -> int:
    """Read `1000000`, `1,000,000`, `1e6` or `1m`."""
    text = typed.strip().lower()
    if re.fullmatch(r"\d{1,3}([, _]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    text = text.replace("k", "e3").replace("m", "e6")
    readable = re.fullmatch(r"\d{1,20}(\.\d{1,2})?(e\d{1,2})?", text)
    rounds = Fraction(text if readable else 0)
    if rounds.denominator != 1 or not 1 <= rounds <= _MOST_ROUNDS:
        raise Refusal(
            f"--rounds takes a whole number from 1 to {_MOST_ROUNDS:,}, not {typed[:40]!r}."
        )
    return int(rounds)
