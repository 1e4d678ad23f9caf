from dataclasses import replace

import pytest

from bot.coach import grading
from bot.coach.edge import house_edge
from bot.coach.grading import Mistake
from bot.coach.strategy import basic_strategy
from bot.engine.events import Forced
from bot.engine.hands import Move, least_value, score
from bot.engine.money import CHIP
from bot.engine.round import legal_moves
from bot.engine.transcript import round_lines
from tests.engine.game import Game


def played(cards, moves="", **rules):
    return Game(cards, **rules).deal().play(moves)


def seen(game):
    return grading.situation(game.round, game.round.box(1))


def review(game, **options):
    return grading.review(round_lines(game.log, 1), 1, **options)


def test_the_hole_card_is_one_of_the_unseen_cards():
    low, ten = (seen(played(f"TS 9H 6S {hole}", decks=1)) for hole in ("2C", "KC"))
    assert low == ten
    assert low.position.unseen == (4, 4, 4, 4, 4, 3, 4, 4, 3, 15)


def test_insurance_is_worth_its_share_of_tens():
    advice = grading.advise(seen(played("2S AH 3S KC", decks=1)))
    assert advice.values.best is Move.DECLINE
    assert advice.values[Move.INSURE] == pytest.approx(5 * CHIP * (2 * 16 - 33) / 49)


@pytest.mark.parametrize(
    ("cards", "facts"),
    [
        ("TS 9H 6S", ("hard", 16, 9)),
        ("AS KH 6S 2C", ("soft", 17, 10)),
        ("KS 5H TS", ("pair", 10, 5)),
        ("AS 5H AD", ("pair", 1, 5)),
        ("TS AH 6S", ("insurance", 0, 1)),
    ],
)
def test_a_mistake_keeps_the_facts_of_its_situation(cards, facts):
    situation = seen(played(cards))
    move, best, *_ = situation.position.moves
    assert Mistake.made(move, situation, best) == (move, *facts, best)


def test_a_mistake_costs_the_gap_to_the_best_move():
    wrong, right = review(played("TS 6H 6S TC 4D TD", "hit stand"))
    values = wrong.advice.values
    assert wrong.cost == values[Move.STAND] - values[Move.HIT] > 2 * CHIP
    assert (right.cost, wrong.counts, right.counts) == (0, True, True)


def test_a_move_counts_only_if_the_player_could_pay_for_it_then():
    game = played("8S 6H 8D TC 3C TD 9S 9H", "split hit stand")
    split, hit, _ = review(game, spare=10 * CHIP - 1)
    assert (split.advice.values.best, split.cost) == (Move.SPLIT, 0)
    assert (hit.advice.unaffordable, hit.cost) == (Move.DOUBLE, 0)
    assert review(game, spare=10 * CHIP)[1].cost > 0


def test_declining_insurance_that_one_cannot_pay_for_is_no_decision():
    game = played("TS AH KS 8C", "decline stand")
    assert [decision.counts for decision in review(game, spare=0)] == [False, True]
    assert [decision.counts for decision in review(game, spare=5 * CHIP)] == [True, True]


@pytest.mark.parametrize(("tens", "judged"), [(10, False), (11, True)])
def test_a_pair_is_not_graded_with_ten_or_fewer_cards_unseen(tens, judged):
    pair = seen(played("8S 6H 8D TC", decks=1))
    short = pair._replace(position=replace(pair.position, unseen=(0,) * 9 + (tens,)))
    decision = grading.Graded(grading.advise(short), Move.HIT, False, None)
    assert decision.counts is (decision.cost > 0) is judged


def test_the_edge_is_charged_on_every_bet_and_a_lost_log_costs_nothing():
    game = Game("AS 9H KS 8C")
    game.bet(main=100, pairs=10, trio=20, alone=True)
    natural, lost = grading.grade([(round_lines(game.log, 1), 0), ([], 0)], 1)
    due = 100 * house_edge(game.rules) + 10 * 19 / 311 + 20 * 28958 / 626665
    assert natural[:2] == ([], pytest.approx(due * CHIP))
    assert lost == ([], 0, None)


def test_the_chart_scores_full_marks_though_the_cards_left_often_favour_another_move():
    rules = {"decks": 1, "penetration": 80, "hit_soft_17": True}
    game, decisions = Game(**rules), []
    chart = basic_strategy(game.rules)
    for number in range(1, 81):
        game.bet()
        while live := game.table.live:
            box = live.awaited[0]
            cards, legal = box.hands[box.active or 0].cards, legal_moves(live, box)
            values = least_value(cards[0]), least_value(live.dealer[0])
            game.play(
                "decline" if "decline" in legal else chart.move(*score(cards), *values, legal)
            )
        decisions += grading.review(round_lines(game.log, number), 1)
    assert not any(decision.cost for decision in decisions)
    assert sum(decision.advice.gain(decision.advice.values.best) > 0 for decision in decisions) > 3


@pytest.mark.parametrize("forced", Forced)
def test_a_move_that_the_table_made_is_never_the_players_mistake(forced):
    stood = grading.Graded(grading.advise(seen(played("5S 6H 6S TC"))), Move.STAND, False, forced)
    assert (stood.cost, stood.counts) == (0, False)
    assert stood.lost > 5 * CHIP


@pytest.mark.parametrize(("running", "is_right"), [(12, True), (11, False)])
def test_an_index_play_is_right_from_its_count_though_the_very_cards_disagree(running, is_right):
    """Four decks are unseen. The count is high because no ace has gone, and not for its tens."""
    offered = seen(played("TS AH 6S 9C"))
    unseen = (24, 15, 15, 15, 15, 28 - running, 10, 10, 12 + running, 64)
    offered = offered._replace(position=replace(offered.position, unseen=unseen))
    advice = grading.advise(offered)
    assert (offered.true_count, advice.cost(Move.INSURE) > 0) == (3 if is_right else 2, True)
    assert (grading.judge(advice, Move.INSURE).cost == 0) is is_right
    assert grading.judge(advice, Move.DECLINE).cost == 0
