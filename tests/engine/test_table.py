"""Seats, bets and clocks."""

from dataclasses import replace

import pytest

from bot.engine.commands import Close, Leave, Pause, Resume
from bot.engine.decide import reopen, turn_away
from bot.engine.events import BetRefunded, Forced, Left, Moved, Paused, Resumed
from bot.engine.hands import Move
from bot.engine.refusal import Refusal, Stale
from bot.engine.round import Phase
from bot.engine.rules import Rules
from bot.engine.table import Table
from tests.engine.game import Game, kinds

SOLO = "K♠ 9♥ Q♦ 10♣"
PAIR = "K♠ 5♠ 9♥ Q♦ 4♦ 10♣"
END = "DealerPlayed Settled Settled RoundEnded Committed"


def finished_pair(**rules):
    return Game(PAIR, PAIR, **rules).deal(2).play("stand stand")


def test_a_first_bet_opens_the_table_and_deals_at_once():
    game = Game(SOLO)
    assert kinds(game.bet(alone=True)) == "TableOpened Committed BetPlaced Dealt"
    assert (game.table.seal.round, game.table.next_seal.round) == (1, 2)
    assert game.table.stakes == {1: 1000}


def test_a_lone_natural_settles_at_once_and_the_next_bet_is_taken():
    game = Game("A♠ 9♥ K♦ 10♣", SOLO)
    assert kinds(game.bet()).endswith("DealerPlayed Settled RoundEnded Committed")
    assert (game.table.phase, game.table.deadline, game.table.stakes) == (Phase.ENDED, None, {})
    assert kinds(game.again()) == "BetPlaced Dealt"


@pytest.mark.parametrize("main", [0, -1, 4, 55.5, 10_001])
def test_a_bet_outside_the_limits_is_refused_with_them(main):
    with pytest.raises(Refusal, match="whole numbers from 5 to 10,000"):
        Game().bet(main=main)


def test_the_limits_themselves_are_taken():
    assert Game(SOLO, min_bet=20, max_bet=20).deal(main=20).table.stakes == {1: 2000}


def test_a_gathered_table_waits_for_friends_from_its_first_bet():
    game = Game(PAIR, bet_seconds=20)
    game.gather()
    assert game.wait(30) == ()
    assert kinds(game.bet(1, alone=True)) == "BetPlaced"
    assert game.wait(19.999) == ()
    assert kinds(game.bet(2)) == "BetPlaced"
    assert game.table.phase is Phase.BETTING
    assert kinds(game.wait(0.001)) == "Dealt"


def test_a_full_table_deals_at_once_and_refuses_another():
    game = Game(PAIR, seats=2)
    game.gather()
    game.bet(1)
    assert kinds(game.bet(2)) == "BetPlaced Dealt"
    with pytest.raises(Refusal, match="Table 1 is full"):
        game.bet(3)
    with pytest.raises(Refusal, match="Table 1 is in use"):
        game.gather(3)


def test_cards_come_when_everyone_seated_has_bet():
    game = finished_pair()
    assert kinds(game.again(2)) == "BetPlaced"
    with pytest.raises(Refusal, match="already have 10 on the next round"):
        game.bet(2)
    assert kinds(game.again(1)) == "BetPlaced Dealt"
    assert [box.player for box in game.round.boxes] == [1, 2]


def test_a_seat_lapses_when_it_misses_a_round():
    game = finished_pair()
    game.again(2)
    assert game.table.deadline == game.now + 15_000
    assert kinds(game.wait(15)) == "Dealt"
    assert game.seated() == [2]


def test_a_seat_that_was_about_to_lapse_still_has_the_full_time_to_bet():
    game = finished_pair()
    game.wait(55)
    game.again(2)
    assert (game.wait(14.999), game.seated()) == ((), [1, 2])
    assert kinds(game.wait(0.001)) == "Dealt"


def test_again_takes_a_seat_however_late_and_repeats_the_stakes_but_not_the_seed():
    game = Game(SOLO, SOLO).deal(pairs=2, trio=3, seed="ab", unannounced=True).play("stand")
    first = game.round.bets[0]
    game.wait(86_400)
    assert game.seated() == []
    bet = game.again()[0].bet
    assert bet == replace(first, seed="", unannounced=False)


def test_again_bets_once_and_only_on_the_round_after_the_one_it_names():
    game = finished_pair()
    with pytest.raises(Refusal, match="no bet to repeat"):
        game.again(3)
    game.again(1)
    with pytest.raises(Stale):
        game.again(1)
    game.again(2)
    for after in (1, 2):
        with pytest.raises(Stale):
            game.again(1, after)
    with pytest.raises(Stale):
        game.play("stand stand").again(1, after=1)


def test_a_bet_made_mid_round_is_for_the_next_and_its_clock_starts_at_the_end():
    game = Game(SOLO).deal()
    assert kinds(game.bet(2, 20)) == "BetPlaced"
    assert game.table.stakes == {1: 1000, 2: 2000}
    game.wait(40)
    game.press("stand")
    assert (game.table.phase, game.table.deadline) == (Phase.BETTING, game.now + 15_000)


def test_if_everyone_has_bet_the_next_round_follows_in_the_same_step():
    game = Game(SOLO, SOLO).deal()
    game.bet(1)
    assert kinds(game.press("stand")).endswith("RoundEnded Committed Dealt")
    assert (game.table.overtaken.number, game.round.number) == (1, 2)


def test_rules_freeze_at_a_rounds_first_bet():
    game = finished_pair()
    game.again(1)
    game.rules = Rules(min_bet=50, hit_soft_17=True)
    assert kinds(game.again(2)) == "BetPlaced Dealt"
    with pytest.raises(Refusal, match="from 50"):
        game.bet(1, 10)
    assert kinds(game.bet(1, 50)) == "RulesChanged BetPlaced"
    assert (game.round.rules, game.table.rules) == (Rules(), game.rules)


def test_leaving_refunds_an_undealt_bet_and_frees_the_rules():
    game = finished_pair()
    game.bet(1, 20, pairs=5)
    assert game.do(Leave(1)) == (BetRefunded(1, 2500), Left(1))
    assert (game.table.stakes, game.table.deadline) == ({}, None)
    with pytest.raises(Refusal, match="no seat at table 1"):
        game.do(Leave(1))
    game.rules = Rules(decks=2)
    assert kinds(game.bet(2)).startswith("RulesChanged Committed BetPlaced Dealt")


def test_leaving_stands_a_dealt_hand_unless_it_is_kept():
    game = Game(PAIR).deal(2)
    game.bet(2)
    assert game.do(Leave(2, keep_hand=True)) == (BetRefunded(2, 1000),)
    assert game.do(Leave(1)) == (Left(1), Moved(1, Move.STAND, game.now, forced=Forced.AWAY))
    assert game.play("stand").nets == [10, -10]


def test_in_turns_an_absent_player_stands_when_the_turn_comes():
    game = Game(PAIR, pace="turns").deal(2)
    assert game.do(Leave(2)) == (Left(2),)
    assert kinds(game.press("stand")) == f"Moved Moved {END}"


def test_the_others_cards_come_when_the_last_one_without_a_bet_leaves():
    game = finished_pair()
    game.again(1)
    assert kinds(game.do(Leave(2))).startswith("Left Dealt")


def test_closing_refunds_stands_and_clears_the_seats():
    game = Game("K♠ 5♠ A♥ Q♦ 4♦ 7♣").deal(2)
    game.bet(3)
    assert kinds(game.do(Close())) == f"Left Left BetRefunded Left Moved Moved Moved Moved {END}"
    assert (game.nets, game.seated(), game.table.stakes) == ([10, -10], [], {})
    assert game.do(Close()) == ()


def test_a_paused_round_waits_fifteen_minutes_and_then_stands():
    game = Game(SOLO).deal()
    assert game.do(Pause()) == (Paused(game.now),)
    assert game.do(Pause()) == game.wait(899) == ()
    assert kinds(game.wait(1)) == "Left Moved DealerPlayed Settled RoundEnded Committed"
    assert (game.nets, game.table.paused_until) == ([10], None)


def test_resuming_gives_a_full_new_timer_to_a_turn_and_to_bets():
    game = Game(PAIR).deal(2)
    game.do(Pause())
    game.wait(600)
    assert game.do(Resume()) == (Resumed(game.now),)
    assert game.table.deadline == game.now + 45_000
    game.play("stand stand").again(1)
    game.now += 3_600_000
    game.do(Resume())
    assert (game.table.deadline, game.seated()) == (game.now + 15_000, [1, 2])


def test_a_table_with_nothing_at_stake_has_no_clock_to_stop():
    game = finished_pair()
    assert game.do(Pause()) == game.do(Resume()) == game.wait(1000) == ()


def test_a_reopened_table_goes_on_from_a_later_round():
    events, table = reopen(Table(1, 1, version=40), 9, Game().chance)
    assert (kinds(events), table.version, table.next_seal.round) == ("TableOpened Committed", 42, 9)


@pytest.mark.parametrize("barred", [[1, 2], [2, 1]])
def test_freeing_one_seat_does_not_deal_in_another_barred_player(barred):
    game = Game().deal(3)
    game.stand_all()
    game.again(2)
    game.again(3)
    assert not game.table.live  # the deal waits for player 1 alone
    _, table = turn_away(game.table, barred, game.now, game.chance)
    assert table.round.number == 2
    assert [box.player for box in table.round.boxes] == [3]
