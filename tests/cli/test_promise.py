"""The promise: once a player has noted the seal and then chosen a seed, only one deal verifies.

The forger here changes one field, and then deals the whole round again to suit it.
"""

import json
import random

import pytest

from bot.cli import main
from bot.engine import codec, dealer, events
from bot.engine.bets import Bet
from bot.engine.decide import restart
from bot.engine.fairness import SEALED_KEYS, Seal, commit_to, committed_draws, hash_seed
from bot.engine.hands import Move
from bot.engine.round import evolve_round, legal_moves, start_round
from bot.engine.rules import KEYS, RULES, Rules
from bot.engine.shoe import Shoe
from bot.engine.table import evolve
from bot.engine.transcript import Line, public
from tests.engine.game import CHANNEL, Game

MINE, THEIRS = hash_seed("mine"), hash_seed("theirs")
DECIDE_NO_CARD = {"blackjack_pays", "penetration", "side_bets", "hints", "min_bet", "max_bet"}
DECIDE_NO_CARD |= {"seats", "tables", "bet_seconds", "turn_seconds", "solo_seconds"}


@pytest.fixture
def check(tmp_path, capsys):
    def run(records, *options):
        (tmp_path / "file").write_text(json.dumps(records))
        status = main(["verify", str(tmp_path / "file"), *options])
        return status, "".join(capsys.readouterr())

    return run


def seeded_round(*seeds, luck=4):
    """Play a round, note the next seal, and play that round with a seat for each seed."""
    game = Game(seed=luck).deal(len(seeds))
    game.stand_all()
    seal = game.table.next_seal.commitment
    for player, seed in enumerate(seeds, 1):
        game.bet(player, seed=seed)
    game.stand_all()
    return game, seal


def inputs(document):
    """Return all of a transcript that a host could choose, as JSON. The rest follows from it."""
    by_type = {event["type"]: event for event in document["events"]}
    bets = [{"interaction": "1", "seed": "", **bet} for bet in by_type["dealt"]["bets"]]
    return {
        **{key: document[key] for key in ("channel", "table", "round")},
        **{key: by_type["dealt"][key] for key in ("shoe", "at")},
        **{key: by_type["committed"][key] for key in ("commitment", "scheme")},
        "secret": by_type["round_ended"]["secret"],
        "rules": by_type["table_opened"]["rules"],
        "bets": bets,
    }


def deal_from(given, reseal):
    """Write the transcript that these inputs lead to. Return it, and its cards in order."""
    number, at, secret = given["round"], given["at"], bytes.fromhex(given["secret"])
    rules, shoe = codec.read_rules(given["rules"]), Shoe(tuple(map(int, given["shoe"])))
    bets = tuple(Bet(**bet) for bet in given["bets"])
    seal = Seal(number, given["commitment"], secret, scheme=given["scheme"])
    if reseal:
        commitment = commit_to(int(given["channel"]), given["table"], seal, rules, shoe)
        seal = seal._replace(commitment=commitment)
    draw = committed_draws(seal, rules, shoe, bets)
    log = [events.TableOpened(rules), events.Committed(number, seal.commitment, b"", seal.scheme)]
    log += [events.BetPlaced(bet, at) for bet in bets]
    log.append(dealer.deal(number, at, rules, shoe, bets, draw))
    round_ = start_round(log[-1], rules)
    while not isinstance(log[-1], events.RoundEnded):
        if not (event := dealer.next_duty(round_, draw, at, secret)):
            box = round_.awaited[0]
            move = Move.STAND if Move.STAND in legal_moves(round_, box) else Move.DECLINE
            event = dealer.judge(round_, box, move, draw, at)
        log.append(event)
        round_ = evolve_round(round_, event)
    head = {"format": "cutcard-round-1", **{k: given[k] for k in ("channel", "table", "round")}}
    return head | {"events": [public(Line(*line)) for line in enumerate(log, 10)]}, round_.drawn


def other(key, value, rng):
    if isinstance(value, bool):
        return not value
    if key in RULES and key not in ("min_bet", "max_bet"):
        return rng.choice([choice for choice in RULES[key].values if choice != value])
    if isinstance(value, int):
        return {"scheme": 1, "main": value + 100}.get(key, value + 1)
    place = rng.randrange(len(value))
    return value[:place] + ("2" if value[place] == "1" else "1") + value[place + 1 :]


@pytest.mark.parametrize("luck", [4, 7])
def test_no_field_changes_a_card_unnoticed(check, luck):
    game, seal = seeded_round(MINE, luck=luck)
    given, rng = inputs(game.transcript(2)), random.Random(luck)
    noted = "--seal", seal, "--seed", "mine"
    honest, cards = deal_from(given, reseal=False)
    assert (cards, check(honest, *noted)[0]) == (game.round.drawn, 0)
    moved_cards, harmless = set(), set()
    for part in (given, given["rules"], *given["bets"]):
        for key, value in list(part.items()):
            if isinstance(value, dict | list):
                continue
            part[key] = other(key, value, rng)
            for reseal in (False, True):
                forged, dealt = deal_from(given, reseal)
                status, said = check(forged, *noted)
                assert status == 1 or (status, dealt) == (0, cards), (key, said)
                moved_cards |= {key} if dealt != cards else set()
                harmless |= set() if status else {key}
            part[key] = value
    assert moved_cards >= {"shoe", "secret", "seed", "scheme", "round", *SEALED_KEYS}
    assert harmless >= {"interaction", "bet_seconds", "at"}


def test_every_rule_is_sealed_or_known_to_decide_no_card():
    assert set(KEYS) - set(SEALED_KEYS) == DECIDE_NO_CARD


def test_at_a_shared_table_only_another_seed_changes_the_order_and_the_check_says_so(check):
    game, seal = seeded_round(MINE, "")
    given, noted = inputs(game.transcript(2)), ("--seal", seal, "--seed", "mine")
    mine, theirs = given["bets"]
    for bets in ([theirs, mine], [mine, theirs | {"seed": MINE}], [mine]):
        forged, cards = deal_from(given | {"bets": bets}, reseal=False)
        assert cards[:4] == game.round.drawn[:4]
        assert "nobody could pick" in check(forged, *noted)[1]
    forged, cards = deal_from(given | {"bets": [mine, theirs | {"seed": THEIRS}]}, reseal=False)
    assert cards[:4] != game.round.drawn[:4]
    status, said = check(forged, *noted)
    assert (status, "another player set a seed" in said, "had 2 seats" in said) == (0, True, True)
    assert "nobody could pick" in check(forged, *noted, "--seed", "theirs")[1]


def test_the_options_pick_a_round_from_a_log_and_refuse_what_cannot_be_right(check):
    game, seal = seeded_round(MINE)
    log = game.export()
    for options, status, says in [
        (["--seal", f" `{seal.upper()}`\n", "--seed", " mine "], 0, "round 2 has your seal and"),
        (["--seal", seal], 0, "give it with --seed"),
        (["--seed", "mine"], 0, "you gave no --seal"),
        (["--seal", seal, "--seed", "Mine"], 1, "dealt without your seed"),
        (["--seal", game.table.next_seal.commitment], 1, "no finished round in the file"),
        (["--seed", "other"], 1, "no finished round in the file"),
        (["--seal", seal[1:]], 2, "64 letters and digits"),
        (["--seal", ""], 2, "64 letters and digits"),
        (["--seal", seal, "--seed", " "], 2, "--seed is empty"),
    ]:
        found, said = check(log, *options)
        assert (found, says in said) == (status, True), said


@pytest.mark.parametrize(
    ("change", "reseals"),
    [({"peek": False}, True), ({"penetration": 0}, True), ({"seats": 2}, False)],
)
def test_only_rules_that_affect_cards_reseal_and_the_secret_stays(check, change, reseals):
    game, _ = seeded_round(MINE)
    before, game.rules = game.table.next_seal, Rules(**change)
    game.bet(seed=THEIRS)
    game.stand_all()
    assert (game.table.seal.secret, game.table.seal.resealed) == (before.secret, reseals)
    assert game.round.bets[0].unannounced == reseals
    for records in (game.export(), game.transcript(3)):
        status, said = check(records, "--seal", before.commitment)
        assert (status, "replaced when the rules changed" in said) == (reseals, reseals)


def commit_as_the_first_release_did(game, number):
    seal = Seal(number, "", bytes([number] * 32), scheme=1)
    commitment = commit_to(CHANNEL, 1, seal, game.rules, Shoe.fresh(6))
    record(game, [events.Committed(number, commitment, seal.secret)])
    return commitment


def record(game, happened):
    for event in happened:
        game.table = evolve(game.table, event)
        game.log.append(Line(game.table.version, event))


def test_a_first_scheme_hand_goes_on_and_the_next_round_gets_a_new_secret(check):
    game = Game()
    record(game, [events.TableOpened(game.rules)])
    commit_as_the_first_release_did(game, 1)
    game.bet()
    old = commit_as_the_first_release_did(game, 2)
    game.bet(seed=MINE)
    game.stand_all()
    assert (game.round.number, game.table.seal.scheme, game.table.overtaken.number) == (2, 2, 1)
    assert game.table.seal.secret != bytes([2] * 32)
    game.stand_all()
    for records in (game.export(), game.transcript(2)):
        assert check(records)[0] == 0
        assert "replaced when the bot restarted" in check(records, "--seal", old)[1]


def test_a_log_that_passes_from_the_first_scheme_to_the_second_verifies(check):
    game = Game()
    record(game, [events.TableOpened(game.rules)])
    shown = commit_as_the_first_release_did(game, 1)
    game.rules = Rules(hit_soft_17=True)
    game.bet(seed=MINE)
    game.stand_all()
    left, seal = game.round.shoe, game.table.next_seal.commitment
    game.bet(seed=THEIRS)
    game.stand_all()
    assert game.round.opening_shoe == left
    log = game.export()
    status, said = check(log, "--seal", shown, "--seed", "mine")
    assert (status, "an older, weaker seal" in said) == (0, True)
    assert "nobody could pick" in check(log, "--seal", seal, "--seed", "theirs")[1]
    del log[-1]["scheme"]
    assert "out of turn" in check(log)[1]


def test_a_restore_during_a_round_seals_the_next_one(check):
    game, _ = seeded_round(MINE)
    while not game.table.live:
        game.bet()
    voided = game.round.number
    record(game, restart(game.table, game.now, game.chance).events)
    seal = game.table.next_seal
    game.bet()
    game.stand_all()
    log = [public(line, voided) | {"channel": CHANNEL, "table": 1} for line in game.log]
    status, said = check(log, "--seal", seal.commitment)
    assert (status, seal.round, f"Round {voided} was cancelled" in said) == (0, voided + 1, True)
