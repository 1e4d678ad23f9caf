"""What holds after every step of seeded random play, under random rules."""

import json
from collections import Counter
from typing import get_args

import pytest

from bot.engine import codec, events
from bot.engine.commands import Close, Expire, Play
from bot.engine.decide import decide
from bot.engine.fairness import Chance
from bot.engine.hands import Move
from bot.engine.narration import narrate
from bot.engine.refusal import Refusal
from bot.engine.round import legal_moves
from bot.engine.shoe import Shoe
from bot.engine.table import Table, evolve
from bot.engine.transcript import public, replay_round, round_lines
from bot.engine.verify import verify_round
from tests.engine.game import CHANNEL, Game, wander, wandered

seeded = pytest.mark.parametrize("seed", range(5))


def test_random_play_reaches_every_event_and_move_and_an_empty_shoe():
    games = [Game(seed=seed) for seed in range(8, 16)]
    steps = [step for game in games for step in wander(game, 400)]
    seen = [event for _, step in steps for event in step]
    assert set(map(type, seen)) == set(get_args(events.Event)) - {events.Voided, events.Restored}
    assert {event.move for event in seen if isinstance(event, events.Moved)} == set(Move)
    assert any(table.round and table.round.refilled for table, _ in steps)
    assert any(table.overtaken for table, _ in steps)


@seeded
def test_cards_are_conserved(seed):
    game = Game(seed=seed)
    for _ in wander(game, 400):
        if round_ := game.round:
            held = [card for box in round_.boxes for hand in box.hands for card in hand.cards]
            on_table = [*held, *round_.dealer, *filter(None, [round_.hole])]
            assert Counter(on_table) == Counter(round_.drawn)
            whole = Shoe.fresh(round_.rules.decks) if round_.refilled else round_.opening_shoe
            assert whole.without(*on_table) == round_.shoe


@seeded
def test_chips_are_conserved(seed):
    game, escrow = Game(seed=seed), Counter()

    def book(step):
        for event in step:
            match event:
                case events.BetPlaced(bet=bet):
                    escrow[bet.player] += bet.total
                case events.Moved():
                    escrow[event.player] += event.stake
                case events.BetRefunded():
                    escrow[event.player] -= event.amount
                case events.Settled():
                    escrow[event.player] -= event.staked
                    assert type(event.returned) is int
                    assert event.returned >= 0
        assert {player: held for player, held in escrow.items() if held} == game.table.stakes

    for _, step in wander(game, 400):
        book(step)
    book(game.do(Close()))
    assert not any(escrow.values())


@seeded
def test_replay_through_the_codec_equals_the_live_table(seed):
    game, replayed = Game(seed=seed), Table(CHANNEL, 1)
    for _, step in wander(game, 400):
        for event in step:
            replayed = evolve(replayed, codec.decode(json.loads(json.dumps(codec.encode(event)))))
        assert replayed == game.table
        assert replayed.version == len(game.log)


@seeded
def test_a_move_is_offered_exactly_when_it_is_accepted(seed):
    game = Game(seed=seed)
    for table, _ in wander(game, 150):
        for box in table.round.boxes if table.round else ():
            accepted = set()
            for move in Move:
                press = Play(box.player, move, table.round.number, table.version)
                try:
                    decide(table, press, game.now, Chance())
                except Refusal:
                    continue
                accepted.add(move)
            assert accepted == set(legal_moves(table.round, box))


@seeded
def test_chips_at_stake_always_have_a_deadline_that_moves_the_table_on(seed):
    game = Game(seed=seed)
    for table, _ in wander(game, 400):
        assert bool(table.stakes) == (table.deadline is not None)
        if table.deadline:
            assert not decide(table, Expire(), table.deadline - 1, Chance()).events
            assert decide(table, Expire(), table.deadline, Chance()).events


@seeded
def test_nothing_shows_a_secret_before_its_round_ends(seed):
    game = Game(seed=seed)
    for _, step in wander(game, 100):
        table = game.table
        shown = repr(table) + repr(step) + json.dumps(game.export())
        for seal in [table.seal if table.live else table.next_seal] if table.version else ():
            assert seal.secret.hex() not in shown
            assert repr(seal.secret) not in shown


@pytest.mark.parametrize("moves", ["", "insure", "decline hit", "decline split stand"])
def test_nothing_shown_depends_on_the_hole_card(moves):
    def shown(hole):
        game = Game(f"2♠ A♥ 2♦ {hole} 3♦ 4♦").deal().play(moves)
        told = [
            narrate(event, before, after, str) for event, before, after in replay_round(game.log)
        ]
        lines = [public(line, 1) for line in game.log]
        return repr(game.table), repr(game.log), told, lines, game.moves()

    assert shown("9♣") == shown("5♥")
    if not moves:
        assert shown("9♣") == shown("K♣")


@seeded
def test_each_rounds_own_lines_replay_narrate_and_verify(seed):
    game = wandered(seed, 200)
    table, finished = Table(CHANNEL, 1), []
    for _, event in game.log:
        before, table = table, evolve(table, event)
        if told := narrate(event, before.round, table.round, str):
            assert str(told).endswith(".")
        finished += [table] if isinstance(event, events.RoundEnded) else []
    assert finished
    for table in finished:
        lines = round_lines(game.log, table.round.number)
        assert list(replay_round(lines))[-1][2] == table.round
        checked = verify_round(CHANNEL, 1, lines)
        assert (checked.round, checked.seal.secret) == (table.round, table.seal.secret)
    assert round_lines(game.log, finished[-1].round.number + 1) is None
