"""Basic strategy played through the real table engine, committed shoe included."""

import multiprocessing
import os
import signal
from collections import Counter
from collections.abc import Generator
from functools import partial
from math import sqrt
from multiprocessing.pool import Pool
from random import Random

from bot.coach.strategy import Chart, basic_strategy
from bot.engine import CHIP, Bet, Chance, Move, Round, Rules, Table
from bot.engine.commands import PlaceBet, Play
from bot.engine.decide import decide
from bot.engine.fairness import SECRET_BYTES
from bot.engine.hands import least_value
from bot.engine.round import legal_moves

# Rounds are dealt in batches, each at its own table with its own secrets, so that the figures do
# not depend on how many cores share them. A batch is some dozens of shoes.
BATCH_ROUNDS = 2_000
_PLAYER = 1


def simulate(
    rules: Rules, rounds: int, seed: int, workers: int
) -> Generator[Counter[int], None, None]:
    """Yield each batch's results, as the number of rounds for each net in hundredths of a chip."""
    play = partial(_play_batch, rules, basic_strategy(rules), rounds, seed)
    starts = range(0, rounds, BATCH_ROUNDS)
    workers = min(workers, len(starts))
    if workers == 1:
        yield from map(play, starts)
        return
    # Leaving the block ends the workers, however it is left.
    with _start_pool(workers) as pool:
        yield from pool.imap_unordered(play, starts)


def estimate(rules: Rules, nets: Counter[int]) -> tuple[float, float | None]:
    """Return the house edge and its standard error, of which one round gives none."""
    rounds, bet = nets.total(), rules.min_bet * CHIP
    total = sum(net * count for net, count in nets.items())
    squares = sum(net * net * count for net, count in nets.items())
    if rounds == 1:
        return -total / bet, None
    variance = (squares * rounds - total * total) / (rounds * (rounds - 1))
    return -total / (rounds * bet), sqrt(variance / rounds) / bet


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_pool(workers: int) -> Pool:
    """Start workers that leave Ctrl+C to this process, even while they are still importing."""
    ignore = (signal.SIGINT, signal.SIG_IGN)
    usual = signal.signal(*ignore)
    try:
        # Windows does not pass an ignored signal on, so each worker also ignores it for itself.
        return multiprocessing.get_context("spawn").Pool(workers, signal.signal, ignore)
    finally:
        signal.signal(signal.SIGINT, usual)


def _play_batch(rules: Rules, chart: Chart, rounds: int, seed: int, start: int) -> Counter[int]:
    chance = Chance(partial(Random(f"{seed}/{start}").randbytes, SECRET_BYTES))
    bet = PlaceBet(Bet(_PLAYER, rules.min_bet * CHIP), rules, alone=True)
    table = Table(channel=0, number=1)
    nets: Counter[int] = Counter()
    for _ in range(min(BATCH_ROUNDS, rounds - start)):
        table = decide(table, bet, 0, chance).table
        while round_ := table.live:
            play = Play(_PLAYER, _move(chart, round_), round_.number, table.version)
            table = decide(table, play, 0, chance).table
        assert table.round
        nets[table.round.boxes[0].net] += 1
    return nets


def _move(chart: Chart, round_: Round) -> Move:
    box = round_.boxes[0]
    legal = legal_moves(round_, box)
    if Move.DECLINE in legal or box.active is None:
        return Move.DECLINE
    hand = box.hands[box.active]
    card, upcard = least_value(hand.cards[0]), least_value(round_.dealer[0])
    return Move(chart.move(*hand.score, card, upcard, legal))
