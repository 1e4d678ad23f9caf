"""The coach in 10,000 seeded matches against a flat bet: `python -m benchmarks.match_coach`.

The real engine deals five hands by the default rules. The other seat plays its cards by the chart.
The other styles of betting get a tenth as many matches.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random

from bot.coach.strategy import basic_strategy
from bot.engine import Bet, Chance, Rules, Table, commands
from bot.engine.decide import decide
from bot.engine.fairness import SECRET_BYTES
from cogs.matches.logic import coach
from cogs.matches.logic import match as game
from cogs.matches.logic.match import COACH, STAKES, USUAL_HANDS, Match, Seat, State

RULES = game.table_rules(Rules())
Style = Callable[[Random, int], int]  # from its lead over the coach, to a stake
STYLES: dict[str, Style] = {
    "always 100": lambda *_: STAKES[1],
    "always 50": lambda *_: STAKES[0],
    "always 500": lambda *_: STAKES[3],
    "at random": lambda random, _: random.choice(STAKES),
    "50 when ahead, else enough to pass": lambda _, lead: next(
        (stake for stake in STAKES if stake > -lead), STAKES[-1]
    ),
}


def play(seed: int, style: Style, seconds: list[float]) -> float:
    """Return the coach's share of a match's win. Each decision's time is added to `seconds`."""

    def timed(job, *arguments):
        began = time.process_time()
        result = job(*arguments)
        seconds.append(time.process_time() - began)
        return result

    random = Random(f"style {seed}")
    chance, table = Chance(partial(Random(seed).randbytes, SECRET_BYTES)), Table(0, 1)
    seats = Seat(1, stack=1), Seat(COACH, stack=2)
    match = Match(0, 0, 0, USUAL_HANDS, 0, 0, state=State.PLAYING, seats=seats)
    while not match.is_decided:
        rival, me = match.seats
        pick = game.stake_for(rival.chips, style(random, rival.chips - me.chips))
        left, whim = match.hands - match.played, f"{seed} {match.played}"
        bets = Bet(1, pick), Bet(2, timed(coach.bet, me.chips, (rival.chips,), left, whim))
        table = decide(
            table, commands.DealTo(((bets[0], None), (bets[1], None)), RULES), 0, chance
        ).table
        while round_ := table.live:
            stack = round_.awaited[-1].player  # the coach moves first, as it does in Discord
            stacks, is_coach = {1: rival.chips, 2: me.chips}, stack == me.stack
            seen = coach.seen_at(round_, stack, stacks, is_coach and match.is_last_hand)
            move = timed(coach.move, seen) if is_coach else coach.move(seen)
            table = decide(
                table, commands.Play(stack, move, round_.number, table.version), 0, chance
            ).table
        match = game.after_hand(match.with_seat(rival._replace(pick=pick)), table.round)
    places = [seat.place for seat in game.finished(match, 0).seats]
    return 0.5 if places[0] == places[1] else float(places[1] == 1)


def main(matches: int) -> None:
    began = time.process_time()
    basic_strategy(RULES)
    print(f"The chart, worked out once for a set of rules: {time.process_time() - began:.1f} s")
    seconds: list[float] = []
    for name, style in STYLES.items():
        count = matches if name == "always 100" else matches // 10
        won = sum(play(seed, style, seconds) for seed in range(count)) / count
        print(f"Against {name}: {won:.1%} of {count:,}", flush=True)
    print("Target: 60% against always 100")
    began = time.process_time()
    coach.bet(game.STACK, (game.STACK,) * 6, game.MOST_HANDS, "")
    seconds.append(time.process_time() - began)
    seconds.sort()
    median, most = seconds[len(seconds) // 2] * 1000, seconds[-1] * 1000
    print(f"A decision takes {median:.1f} ms of CPU, and {most:.1f} ms at most. Target: 50")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
