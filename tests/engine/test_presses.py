"""Whose press counts, at both paces, and what happens when none comes."""

import pytest

from bot.engine.commands import Play, TakeHint
from bot.engine.events import Forced, Hinted, Moved
from bot.engine.hands import Move
from bot.engine.refusal import Refusal, Stale
from bot.engine.round import Phase
from tests.engine.game import Game, kinds

LOW = "2♠ 3♠ 9♥ 2♦ 3♦ 10♣ 4♦ 4♣ 4♥"
ACE = "2♠ 3♠ A♥ 2♦ 3♦ 7♣"


@pytest.mark.parametrize("move", ["hit", "stand", "double", "split", "surrender"])
@pytest.mark.parametrize(("shoe", "seats"), [("2♠ 9♥ 2♦ 10♣ 4♦", 1), (LOW, 2)])
def test_a_double_click_is_one_move(move, shoe, seats):
    game = Game(shoe).deal(seats)
    picture = game.table.version
    game.press(move, 1, picture)
    with pytest.raises(Stale):
        game.press(move, 1, picture)


def test_two_players_on_one_picture_both_count_and_the_later_missed_a_card():
    game = Game(LOW).deal(2)
    picture = game.table.version
    assert [game.press("hit", player, picture)[0].missed for player in (2, 1)] == [0, 1]
    assert game.press("hit", 2)[0].missed == 0


def test_a_bet_or_a_hint_does_not_make_a_picture_stale():
    game = Game(LOW).deal(2)
    picture = game.table.version
    game.bet(3)
    assert game.do(TakeHint(1, 1, picture)) == (Hinted(1),)
    assert kinds(game.press("hit", 1, picture)) == "Moved"


def test_a_press_from_another_round_or_a_version_to_come_is_stale():
    game = Game(LOW).deal(2)
    for round_, version in ((2, game.table.version), (1, game.table.version + 1)):
        with pytest.raises(Stale):
            game.do(Play(1, Move.HIT, round_, version))


def test_a_picture_of_the_insurance_question_cannot_play_the_hand():
    game = Game(ACE).deal(2).play("decline")
    picture = game.table.version
    with pytest.raises(Stale):
        game.play("decline").press("hit", 1, picture)


def test_someone_else_is_told_how_to_join():
    game = Game(LOW).deal(2)
    with pytest.raises(Refusal, match=r"someone else's cards. Press \*\*Join"):
        game.press("hit", 3)
    game.bet(3)
    with pytest.raises(Refusal, match="dealt in when it ends"):
        game.press("hit", 3)


def test_hints_can_be_off_and_need_a_decision():
    game = Game(LOW, hints=False).deal(2)
    with pytest.raises(Refusal, match="Hints are off"):
        game.do(TakeHint(1, 1, game.table.version))
    game = Game(LOW).deal(2).play("stand")
    with pytest.raises(Refusal, match="Your hand is finished"):
        game.do(TakeHint(1, 1, game.table.version))


@pytest.mark.parametrize("seats", range(1, 8))
@pytest.mark.parametrize("pace", ["together", "turns"])
def test_who_is_awaited(pace, seats):
    game = Game(" ".join(["10♠"] * seats + ["9♥"] + ["10♦"] * seats), decks=8, pace=pace)
    game.deal(seats)
    for player in range(1, seats + 1):
        last = seats if pace == "together" else player
        assert [box.player for box in game.round.awaited] == list(range(player, last + 1))
        game.press("stand", player)
    assert game.table.phase is Phase.ENDED


def test_in_turns_insurance_and_play_go_seat_by_seat():
    game = Game(ACE, pace="turns").deal(2)
    with pytest.raises(Refusal, match="not your turn"):
        game.press("decline", 2)
    with pytest.raises(Refusal, match="not your turn"):
        game.play("decline decline").press("hit", 2)


@pytest.mark.parametrize("turn_seconds", [10, 30, 45])
def test_a_lone_twenty_stands_and_wins_after_solo_seconds(turn_seconds):
    game = Game("K♠ 9♥ Q♦ 10♣", turn_seconds=turn_seconds, solo_seconds=30).deal()
    assert not game.table.is_unhurried
    assert game.wait(29.999) == ()
    assert game.wait(0.001)[0] == Moved(1, Move.STAND, game.now, forced=Forced.IDLE)
    assert game.nets == [10]


def test_together_each_player_has_a_clock_of_their_own():
    game = Game(LOW).deal(2)
    game.wait(30)
    game.press("hit", 2)
    assert game.wait(15) == (Moved(1, Move.STAND, game.now, forced=Forced.IDLE),)
    assert game.table.deadline == game.now + 30_000


def test_in_turns_the_next_seat_gets_a_full_turn_even_after_split_aces():
    game = Game("A♠ 3♠ 4♠ 9♥ A♦ 3♦ 4♦ 10♣ 5♦ 5♣", pace="turns").deal(3)
    game.wait(30)
    assert kinds(game.press("split")) == "Moved Drew Drew"
    assert game.table.deadline == game.now + 45_000
    assert kinds(game.wait(45)) == "Moved"
    assert game.table.deadline == game.now + 45_000


def test_whoever_times_out_on_insurance_still_has_a_full_turn():
    game = Game(ACE).deal(2)
    game.press("decline", 1)
    assert [(event.move, event.forced) for event in game.wait(45)] == [("decline", "idle")]
    assert len(game.press("stand", 1)) == 1
    assert game.wait(44.999) == ()
    assert game.wait(0.001)[0].forced == "idle"
    assert (game.table.phase, game.seated()) == (Phase.ENDED, [1])


def test_whoever_comes_back_after_timing_out_on_insurance_plays_on():
    game = Game(ACE).deal(2)
    game.press("decline", 1)
    game.wait(45)
    game.press("stand", 2)
    game.press("stand", 1)
    assert game.seated() == [1, 2]


def test_a_time_out_refunds_that_players_waiting_bet_and_frees_their_seat():
    game = Game("9♠ 9♦ 8♥ K♦ K♣ 10♣").deal(2)
    game.bet(2)
    game.press("stand", 1)
    assert kinds(game.wait(45)).startswith("BetRefunded Moved")
    assert "Dealt" in kinds(game.again(1))


def test_a_lone_hand_waits_ten_minutes_until_another_bet_starts_a_full_turn():
    game = Game("9♠ 8♥ 9♦ 10♣").deal()
    game.bet(1)
    assert game.table.deadline == game.now + 600_000
    assert not game.wait(500)
    game.bet(2)
    assert game.table.deadline == game.now + 45_000


def test_an_idle_player_stands_on_every_split_hand_at_once():
    game = Game("9♠ 8♥ 9♦ 10♣ K♦ K♣").deal().play("split")
    assert kinds(game.wait(600)) == "Moved Drew Moved DealerPlayed Settled RoundEnded Committed"
    assert game.nets == [20]
