"""Playing a match: secret bets, who is out, the result, the rematch and the review."""

import json

from cogs.matches import Record, ended_between, record_of
from tests.cogs.matches.playing import BOTH_LOSE, BOTH_PUSH, BOTH_WIN, FIRST_WINS, SECOND_WINS, Game
from tests.simulated import buttons, private, text
from tests.store.commands import cutcard


async def test_the_largest_stack_takes_the_pot_and_no_stack_touches_a_wallet(club):
    game = await Game.started(club, hands=2, ante="100")
    await game.hand(FIRST_WINS, 100, 50)
    assert "This is the last hand.\nHand 1: 10♦ 8♣ Dealer 18" in game.shows
    assert "🥈 Cy 950 · 👉\n10♥ 7♥ 17 · lost 50 · 150 behind" in game.shows
    await game.hand(BOTH_WIN, 50, 250)
    assert "Cy wins by 50\nThe last hand turned it around!\nCy takes the pot of 200." in game.shows
    assert "Head to head: Cy 1 · Bob 0" in game.shows
    await club.restart()
    bob, cy = [await club.bot.casino.bank.find(club.guild.id, who.id) for who in game.players]
    assert (bob.balance, cy.balance, cy.staked) == (90000, 110000, 0)
    assert (cy.profit, cy.rounds) == (None, 0)
    (result,) = await club.database.read(lambda tx: ended_between(tx, club.guild.id, 0, 2**62))
    assert (result.margin, result.turned, result.is_won_from_last) == (5000, True, True)
    assert [(one.name, one.place, one.prize) for one in result.finishers] == [
        ("Cy", 1, 20000),
        ("Bob", 2, 0),
    ]
    assert await club.database.read(lambda tx: record_of(tx, bob.id)) == Record(played=1, won=0)


async def test_nothing_tells_one_bet_from_another_before_the_deal(club):
    game = await Game.started(club)
    await game.hand(BOTH_PUSH, 50, 50)

    async def all_that_shows():
        exported = await cutcard(club.url, "export", "--channel", str(club.channel.id))
        assert '"dealt"' in exported.out
        return game.shows, buttons(game.message, enabled_only=False), exported.out

    before = await all_that_shows()
    await game.press(club.bob, "50")
    small = await all_that_shows()
    assert small == (before[0].replace("Bob 1,000 · 👉", "Bob 1,000 · ✅"), *before[1:])
    assert private(await game.press(club.bob, "500")) == "Your secret bet is now 500."
    await club.restart()
    assert (await all_that_shows())[1:] == small[1:]
    assert "500" not in game.shows
    club.cards.next(BOTH_PUSH)
    await game.press(club.cy, "100")
    assert "Bob\n👉 Bet 500 · stack 500" in game.shows
    assert "Hint" not in buttons(game.message, enabled_only=False)


async def test_a_bet_from_an_old_picture_is_not_made(club):
    game = await Game.started(club)
    old = buttons(game.message)["500"]
    await game.hand(BOTH_PUSH, 50, 50)
    await club.press_id(club.bob, game, old)
    assert "✅" not in game.shows.partition("✅ has bet.")[0]
    assert "not in this match" in private(await game.press(club.ann, "50"))
    ordinary_join = old.replace("m-500", "join")
    assert "table is gone" in private(await club.press_id(club.ann, game, ordinary_join))


async def test_a_short_stack_bets_it_all_and_the_last_stack_left_wins(club):
    game = await Game.started(club)
    await game.hand(FIRST_WINS, 50, 500)
    await game.hand(FIRST_WINS, 50, 100)
    await game.bet(FIRST_WINS, 50, 500)
    assert "Bet 400 · stack 0" in game.shows
    assert "You need 400 and you have 0" in private(await game.press(club.cy, "Double"))
    for who in game.players:
        await game.press(who, "Stand")
    assert "Bob wins by 1,150" in game.shows
    assert "out: broke" in game.shows


async def test_a_tie_shares_the_pot_to_the_last_hundredth(club):
    players = club.ann, club.bob, club.cy, club.member("Dee")
    game = await Game.started(club, *players, hands=1, ante="1")
    await game.hand("TS TH TD TC 9S QS QH QD 7C 9C", 50, 50, 50, 50)
    assert "Ann, Bob and Cy share the win" in game.shows
    assert [await club.balance(who) for who in players] == [1000.34, 1000.33, 1000.33, 999]


async def test_antes_go_back_if_every_stack_is_lost(club):
    game = await Game.started(club, ante="100")
    await game.hand(BOTH_LOSE, 500, 500)
    await game.hand(BOTH_LOSE, 500, 500)
    assert "Nobody is left" in game.shows
    assert await club.balance(club.bob) == 1000


async def test_an_idle_player_bets_50_and_stands_and_is_out_after_two_hands(club):
    game = await Game.started(club)
    for hand in (1, 2):
        await game.bet(SECOND_WINS, 100)
        await club.env.advance_time(28)
        assert f"hand {hand} of 5\n" in game.shows
        assert "to bet" in game.shows
        await club.env.advance_time(3)
        assert "Cy\n👉 Bet 50" in game.shows
        await game.press(club.bob, "Stand")
        await club.env.advance_time(46)
    assert "Bob wins: nobody else is left" in game.shows
    assert "Cy 1,100\n10♥ Q♥ 20 · won 50 · out: missed two turns" in game.shows


async def test_a_player_who_misses_the_bet_but_plays_is_not_idle(club):
    game = await Game.started(club)
    for _ in range(2):
        await game.bet(BOTH_PUSH, 100)
        await club.env.advance_time(31)
        for who in game.players:
            await game.press(who, "Stand")
    assert "hand 3 of 5" in game.shows


async def test_leaving_asks_first_and_nobody_waits_for_the_leaver(club):
    game = await Game.started(club, club.bob, club.cy, club.ann, ante="100")
    await game.bet("TS TH TD 9S QS 7H 7D 9C", 100, 100)
    assert "ante of 100 stays in the pot" in private(await game.press(club.ann, "Leave"))
    await game.forfeit(club.ann)
    assert "Dealer" in game.shows
    assert "out of this match" in private(await game.press(club.ann, "Stand"))
    await game.forfeit(club.bob)
    assert "Cy wins: nobody else is left\nCy takes the pot of 300." in game.shows
    assert await club.balance(club.cy) == 1200


async def test_the_last_hand_is_saved_at_once_and_shown_in_two_steps(club):
    game = await Game.started(club, hands=1, ante="100")
    await game.bet("TS TH 6D QS 7H TC 9C", 100, 100)
    await game.press(club.bob, "Stand")
    first, second = await game.requests_of(club.cy, "Stand")
    assert "The dealer plays" in first
    assert "306 cards left" in first
    for secret in ("9♣", "10♣", "wins", "share", "Rematch"):
        assert secret not in first
    assert "9♣" in second
    assert "share the win" in second


async def test_a_rematch_starts_when_the_same_players_have_pressed(club):
    game = await Game.started(club, hands=1, ante="100")
    await game.hand(FIRST_WINS, 100, 100)
    assert "not in this match" in private(await game.press(club.ann, "Rematch"))
    again = Game(club, (await game.press(club.cy, "Rematch for 100")).response, club.cy, club.bob)
    await game.press(club.cy, "Rematch")
    assert "Rematch · 1 hand · ante 100" in again.shows
    assert "Waiting for Bob." in again.shows
    await game.press(club.bob, "Rematch")
    await again.hand(SECOND_WINS, 50, 50)
    assert "Head to head: Bob 2 · Cy 0" in again.shows
    assert "Head to head: Bob 1 · Cy 0" in game.shows
    assert await club.balance(club.bob) == 1200


async def test_a_rematch_does_not_wait_for_a_player_who_can_no_longer_come(club):
    game = await Game.started(club, club.bob, club.cy, club.ann, hands=1)
    await game.hand("TS TH TD 9S QS 7H 7D 9C", 50, 50, 50)
    again = Game(club, (await game.press(club.bob, "Rematch")).response)
    await again.press(club.ann, "Join")
    await club.manage("ban", member=club.cy)
    assert "Rematch · hand 1 of 1" in again.shows


async def test_the_coach_plays_at_once_and_waits_for_a_lone_player(club):
    game = await Game.started(club, club.bob, hands=2)
    assert "🤖 Coach 1,000 · ✅" in game.shows
    await club.env.advance_time(500)
    await game.bet("TS 9H 6D QS 2H TC 9C 8C", 100)
    assert "20 · 🤖 Coach\nDoubled" in game.shows
    await club.env.advance_time(500)
    await game.press(club.bob, "Stand")
    await game.forfeit(club.bob)
    assert "Coach wins: nobody else is left" in game.shows
    rematch = (await game.press(club.bob, "Rematch")).response
    assert "Rematch · hand 1 of 2" in text(rematch)


async def test_every_hand_can_be_reviewed_and_verified(club):
    game = await Game.started(club, hands=2)
    for _ in range(2):  # with the real shuffle, which alone verifies
        await game.bet("", 100, 250)
        while "Stand" in (lit := buttons(game.message)) or "No insurance" in lit:
            for who in game.players:
                if label := {"Stand", "No insurance"} & buttons(game.message).keys():
                    await game.press(who, label.pop())
    await club.env.advance_time(2)
    for hand in "12":
        review = (await game.press(club.cy, "Review")).response
        assert "On the last hand, the coach would have bet" in text(review)
        assert f"Hand {hand}: bet 250" in text(review)
        moves = (await club.press(club.cy, review, hand)).response
        assert f"Review of match 1, round {hand}" in text(moves)
        verdict = private(await club.press(club.cy, moves, "Verify"))
        assert "Proved: the cards match the seal" in verdict
        assert "1000001" not in verdict.replace(",", "")


async def test_a_players_download_has_their_matches_and_no_other_pick(club):
    game = await Game.started(club)
    await game.press(club.bob, "250")
    answer = await club.press(club.cy, (await club.ask(club.cy, "mydata")).response, "Download")
    data = json.loads(club.download(answer)[1])
    assert [(match["id"], match["state"]) for match in data["matches"]] == [(1, "playing")]
    assert [seat["pick"] for seat in data["match_seats"]] == [0]


async def test_a_lone_all_in_at_an_ordinary_table_is_shown_in_two_steps(club):
    for bet, requests in (("100", 1), ("all", 2)):
        table = await club.play(club.bob, bet, "TS 6D QS TC 9C")
        *held, last = await Game(club, table).requests_of(club.bob, "Stand")
        assert len(held) + 1 == requests
        assert "Won" in last
    assert "Bet 1,100 · balance 0" in held[0]
    assert "9♣" not in held[0]
