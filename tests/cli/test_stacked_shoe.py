"""A host who stacks the shoe before sealing it passes the check, so the check must show it."""

import json

from bot.cli import main
from bot.engine import dealer, events
from bot.engine.bets import Bet
from bot.engine.fairness import Seal, commit_to, committed_draws, hash_seed
from bot.engine.hands import Move
from bot.engine.round import evolve_round, start_round
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe
from bot.engine.transcript import Line, transcript


def test_the_ranks_of_a_sealed_shoe_are_counted(tmp_path, capsys):
    rules, bet, secret = Rules(), Bet(1, 1000, seed=hash_seed("lucky")), bytes(32)
    tens = Shoe(((0,) * 9 + (6,) * 4) * 4)
    seal = commit_to(5, 1, Seal(9, "", secret), rules, tens)
    draw = committed_draws(Seal(9, seal, secret), rules, tens, [bet])
    dealt = dealer.deal(9, 1, rules, tens, (bet,), draw)
    log = [events.TableOpened(rules), events.Committed(9, seal, scheme=2)]
    log += [events.BetPlaced(bet, 1), dealt]
    round_ = start_round(dealt, rules)
    event = dealer.judge(round_, round_.boxes[0], Move.STAND, draw, 1)
    while event:
        log.append(event)
        round_ = evolve_round(round_, event)
        event = dealer.next_duty(round_, draw, 1, secret)
    lines = [Line(*numbered) for numbered in enumerate(log, start=50)]
    (file := tmp_path / "round.json").write_text(json.dumps(transcript(5, 1, lines)))

    assert main(["verify", str(file), "--seal", seal, "--seed", "lucky"]) == 0
    ranks = "A:0 2:0 3:0 4:0 5:0 6:0 7:0 8:0 9:0 T:24 J:24 Q:24 K:24"
    assert f"The sealed shoe held 96 cards. By rank: {ranks}\n" in capsys.readouterr().out
