"""A verdict claims only what was checked, in words and in JSON alike."""

import json

import pytest

from bot.cli import main
from bot.engine import dealer, events
from bot.engine.bets import Bet
from bot.engine.commands import Void
from bot.engine.decide import restart
from bot.engine.fairness import Seal, commit_to, committed_draws, hash_seed
from bot.engine.hands import Move
from bot.engine.round import evolve_round, start_round
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe
from bot.engine.transcript import Line, public, transcript
from tests.cli.test_promise import record
from tests.cli.verify.rounds import find, transcripts
from tests.engine.game import CHANNEL, Game


@pytest.fixture
def check(tmp_path, capsys):
    """Save each document to a file of its own. Return the exit status, the text and the JSON."""

    def run(documents, *options):
        files = [tmp_path / f"{number}.json" for number in range(len(documents))]
        for file, document in zip(files, documents, strict=True):
            file.write_text(json.dumps(document))
        status = main(["verify", *map(str, files), *options])
        said = "".join(capsys.readouterr())
        assert main(["verify", *map(str, files), *options, "--json"]) == status
        answer = json.loads(capsys.readouterr().out or "{}")
        if verdict := answer.get("verdict"):
            assert verdict["fully_proved"] == ("Fully proved" in said)
            assert (verdict["order"] == "pinned") == ("nobody could pick" in said)
            assert (verdict["order"] == "pinned") != ("Not proved: that the host" in said)
            assert (verdict["shoe"] == "unproved") == (
                "Not proved: that the shoe" in said.split(" has your ")[1]
            )
        return status, said, answer

    return run


def played(*seeds, **options):
    """Play a round with each seed. Return the game, and the options that pick its last round."""
    game = Game(seed=4, **options)
    for seed in seeds:
        game.bet(seed=hash_seed(seed))
        game.stand_all()
    return game, ("--seal", game.table.seal.commitment, "--seed", seeds[-1])


def test_a_stacked_shoe_under_an_honest_seal_is_not_proved(check):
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

    status, said, answer = check([transcript(5, 1, lines)], "--seal", seal, "--seed", "lucky")
    ranks = "A:0 2:0 3:0 4:0 5:0 6:0 7:0 8:0 9:0 T:24 J:24 Q:24 K:24"
    assert f"The sealed shoe held 96 cards. By rank: {ranks}\n" in said
    assert "Partly proved." in said
    where = {"channel": "5", "table": 1, "round": 9}
    claims = {"fully_proved": False, "order": "pinned", "shoe": "unproved"}
    assert (status, answer["verdict"]) == (0, where | claims)


@pytest.mark.parametrize(
    ("given", "shoe"),
    [
        ([4], "unproved"),
        ([2, 3, 4], "unproved"),
        ([1, 2, 4], "unproved"),
        ([4, 1, 3, 2], "followed"),
    ],
)
def test_a_shoe_is_proved_only_by_every_round_since_it_was_fresh(check, given, shoe):
    game, noted = played("", "", "", "mine")
    status, _, answer = check([game.transcript(number) for number in given], *noted)
    assert (status, answer["rounds"], answer["verdict"]["shoe"]) == (0, len(given), shoe)
    assert answer["verdict"]["fully_proved"] == (shoe == "followed")


def test_a_fresh_shoe_or_a_log_proves_fully(check):
    game, noted = played("", "mine", penetration=0)
    assert "Proved: the shoe was fresh, with no" in check([game.transcript(2)], *noted)[1]
    game, noted = played("", "mine")
    assert "Proved: the shoe was fresh in round 1," in check([game.export()], *noted)[1]


def test_a_fresh_shoe_after_a_restore_is_reported_and_is_no_mismatch(check):
    game, _ = played("")
    record(game, restart(game.table, game.now, game.chance).events)
    game.bet()
    game.stand_all()
    status, said, _ = check(transcripts(game))
    assert (status, "shuffled early" in said) == (0, True)


def test_a_reset_voids_a_hand_and_its_refund_must_be_the_whole_stake(check):
    game, _ = played("")
    game.bet()
    game.do(Void())
    game.bet()
    game.stand_all()
    log = [public(line, 2) | {"channel": CHANNEL, "table": 1} for line in game.log]
    status, said, answer = check([log])
    assert (status, answer["rounds"]) == (0, 2)
    assert "A manager reset" in said
    assert "Round 2 was cancelled" in said
    find(log, "voided")["refunds"][0]["amount"] -= 100
    assert "the refunds are not what was at stake" in check([log])[1]


def test_a_reused_seed_pins_only_the_first_round_that_had_it(check):
    game, second = played("", "mine", "mine")
    first = "--seal", game.transcript(2)["events"][1]["commitment"], "--seed", "mine"
    for files in (transcripts(game), [game.export()]):
        assert "your seed was set before the seal or used before" in check(files, *second)[1]
        assert "Fully proved" in check(files, *first)[1]
    elsewhere, _ = played("mine", number=2)
    assert check([game.export(), elsewhere.export()], *first)[2]["verdict"]["order"] == "known_seed"


def test_a_round_that_is_given_twice_is_a_mismatch(check):
    game, _ = played("", "")
    one, two = transcripts(game)
    for files in ([[one, two, one]], [one, one], [game.export(), one]):
        status, said, answer = check(files)
        assert (status, answer["verified"], answer["mismatch"] in said) == (1, False, True)
        assert "table 1, round 1: it is given twice" in said


def test_the_file_at_fault_is_named_and_transcripts_have_a_limit(check, monkeypatch):
    one, two = transcripts(played("", "")[0])
    status, said, _ = check([one, []])
    assert (status, "1.json: The file is empty" in said) == (2, True)
    monkeypatch.setattr("bot.cli.verify._MOST_TRANSCRIPTS", 1)
    assert "over the limit of 1 transcripts" in check([one, two])[1]
