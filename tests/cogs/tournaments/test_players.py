"""A tournament as its players meet it."""

import json

from bot.engine.fairness import hash_seed
from tests.cogs.erasing import erase
from tests.cogs.restoring import back_up, restore
from tests.cogs.rounds import finish
from tests.cogs.tournaments.holding import LOSS, WIN, Entrant, holders, prize_role, start
from tests.simulated import buttons, private, text
from tests.store.commands import cutcard


async def test_a_weekly_tournament_from_play_to_podium(club):
    role = prize_role(club)
    prizes = {"first_prize": "500", "second_prize": "101", "third_prize": "50"}
    notice = await start(club, "3 minutes", hands=2, weekly=True, role=role, **prizes)
    assert "2 hands from a free stack of 1,000. Bets are 10 to 500." in text(notice)

    bob = await Entrant.enter(club, club.bob, notice)
    assert "2 hands left · place 1 of 1" in bob.text
    await bob.press("×2")
    stale_deal = bob.buttons["Deal 20"]
    await bob.deal(WIN)
    assert "Bet 20 · stack 980" in bob.text
    assert set(bob.buttons) == {"Hit", "Stand", "Double", "Split", "Surrender", "Standings"}
    await bob.press("Stand")
    await club.env.advance_time(1)
    await bob.press_id(stale_deal)
    assert "Won 20 · stack 1,020\n1 hand left" in bob.text
    assert "round 1" in private(await bob.press("Review"))
    assert "can't bet 501" in private(await bob.bet("501"))

    await club.restart()
    bob = await (await Entrant.enter(club, club.bob, notice)).play(WIN)
    assert "All hands played" in bob.text
    assert set(bob.buttons) == {"Review", "Standings"}
    cy = await Entrant.enter(club, club.cy, notice)
    await cy.press("×2")
    await cy.play(WIN, WIN)
    ann = await Entrant.enter(club, club.ann, notice)
    club.cards.next(WIN)
    await ann.bet("all")
    await ann.press("Stand")
    assert "🥇 Bob · 1,040\n🥇 Cy · 1,040\n#3 Ann · 1,500 · 1 hand left" in club.shows(notice)
    assert "Your place: 3 of 3" in private(await club.ask(club.ann, "tournament"))
    assert "Nobody is on this board" in text((await club.ask(club.bob, "leaderboard")).response)
    assert await club.balance(club.bob) == 1000
    history = private(await club.ask(club.cy, "history"))
    assert ("Tournament hands are not listed" in history, "No rounds" in history) == (True, False)
    assert "tournaments don't count" in private(await club.ask(club.cy, "stats"))

    await club.env.advance_time(180)
    podium = text(club.channel.history()[-1])
    assert "🥇 Bob · 1,040 · wins 300.5 chips" in podium
    assert "The winners now have the role" in podium
    assert [await club.balance(who) for who in club.members] == [1050, 1300.5, 1300.5]
    assert holders(club, role) == ["Bob", "Cy"]
    assert ("Final standings" in club.shows(notice), buttons(club.now(notice))) == (True, {})
    await ann.press("Deal")
    assert "The tournament is over." in ann.text
    assert "Bob and Cy · 1,040" in private(await club.ask(club.ann, "tournament"))

    await club.env.advance_time(7 * 86400 - 180)
    notice = club.channel.history()[-1]
    await (await Entrant.enter(club, club.cy, notice)).play(LOSS)
    await club.env.advance_time(180)
    assert holders(club, role) == ["Cy"]


async def test_hands_in_play_get_a_minute_and_then_stand(club):
    notice = await start(club, "1 minute", hands=1, first_prize="100")
    bob, cy = [await Entrant.enter(club, who, notice) for who in (club.bob, club.cy)]
    await bob.deal("6S 9H 5D 8C TS")
    await cy.deal(WIN)
    await club.env.advance_time(70)
    assert "Time is up" in club.shows(notice)
    await bob.press("Double")
    await club.env.advance_time(55)
    assert "Won 10 · out of time · stack 1,010" in cy.text
    assert "🥇 Bob · 1,020 · wins 100 chips\n🥈 Cy · 1,010" in text(club.channel.history()[-1])


async def test_bans_breaks_erasure_and_a_reset(club):
    notice = await start(club, "3 minutes", hands=3, first_prize="100")
    ann, bob, cy = [await Entrant.enter(club, who, notice) for who in club.members]
    await bob.play(WIN)
    await bob.deal(WIN)
    await club.manage("ban", member=club.bob)
    await club.press(club.ann, (await club.manage("reset")).response, "Reset permanently")
    await bob.press("Stand")
    assert "Won 10 · stack 1,020" in bob.text
    assert "place" not in bob.text
    assert "banned" in private(await bob.press("Deal"))
    assert "place" not in (await Entrant.enter(club, club.bob, notice)).text
    await club.manage("unban", member=club.bob)
    assert "place 1 of 3" in (await Entrant.enter(club, club.bob, notice)).text
    await club.manage("ban", member=club.bob)

    await cy.play(WIN)
    assert "place 1 of 2" in cy.text
    verdict = await club.press(club.cy, (await cy.press("Review")).response, "Verify")
    form = await club.press(club.cy, verdict.response, "Set seed")
    await club.cy.submit_modal(form, {"seed": "lucky"})
    await club.env.advance_time(30)  # or it would count as a flood
    file = await club.press(club.cy, (await club.ask(club.cy, "mydata")).response, "Download")
    data = json.loads(club.download(file)[1])
    assert [row["reason"] for row in data["tournament_ledger"]] == ["settle", "bet", "stack"]
    assert [row["net"] for row in data["tournament_rounds"]] == [1000]
    assert [row["seed"] for row in data["seeds"]] == [hash_seed("lucky")]
    await erase(club, club.cy)
    assert not await club.database.read(lambda tx: tx.run("SELECT seed FROM seeds"))
    assert "erased" in private(await cy.press("Deal"))
    assert "enter only once" in private(await club.press(club.cy, notice, "Play"))

    await ann.play(LOSS)
    await club.ask(club.ann, "break", duration="1 day")
    assert "on a break" in private(await ann.press("Deal"))
    await club.env.advance_time(60)
    assert "Ann · 990 · 2 hands left\n1 player" in club.shows(notice)
    await club.env.advance_time(180)
    assert [await club.balance(who) for who in (club.ann, club.bob)] == [1100, 1000]


async def verify_real_cards(club, entrant):
    await entrant.deal("")
    while "Review" not in entrant.buttons:
        await entrant.press("Stand" if "Stand" in entrant.buttons else "No insurance")
    verdict = await club.press(entrant.who, (await entrant.press("Review")).response, "Verify")
    assert "❌" not in private(verdict)
    return verdict


async def test_the_hosts_commands_know_of_it(club):
    notice = await start(club, first_prize="100")
    bob = await (await Entrant.enter(club, club.bob, notice)).play(WIN)
    await bob.deal(LOSS)
    await restore(club, await back_up(club))
    assert "restored a backup" in private(await bob.press("Stand"))
    bob = await Entrant.enter(club, club.bob, notice)
    assert ("1,010" in bob.text, "19 hands left" in bob.text) == (True, True)
    form = await club.press(club.bob, (await verify_real_cards(club, bob)).response, "Set seed")
    await club.bob.submit_modal(form, {"seed": "lucky"})
    transcript = json.loads(club.download(await verify_real_cards(club, bob))[1])
    assert hash_seed("lucky") in json.dumps(transcript)
    await club.env.advance_time(30)  # or it would count as a flood
    assert json.loads(club.download(await club.ask(club.bob, "verify"))[1]) == transcript
    proof = await club.ask(club.bob, "verify", round=1)
    assert "Tournament 1, round 1" in private(proof)
    assert club.download(proof)[0] == "cutcard-tournament1-round1.json"
    await finish(club, club.bob)
    assert "Table 1, round 1" in private(await club.ask(club.bob, "verify"))
    await bob.deal(WIN)

    exported = await cutcard(club.url, "export", "--channel", club.channel.id)
    lines = [json.loads(line) for line in exported.out.splitlines()]
    assert {(line["channel"], line["table"]) for line in lines} == {
        ("1", 101),
        (str(club.channel.id), 1),
    }
    erased = await cutcard(club.url, "erase", "--server", club.guild.id, "--everyone")
    assert erased.status == 0
    await club.env.advance_time(60)
    assert "was cancelled" in club.shows(notice)


async def test_nobody_gets_an_extra_hand_and_whoever_played_none_wins_nothing(club):
    notice = await start(club, "1 minute", hands=1, first_prize="100", second_prize="50")
    bob = await Entrant.enter(club, club.bob, notice)
    *deal, round_, stake = bob.buttons["Deal 10"].split(":")
    await bob.play(LOSS)
    await club.env.advance_time(1)
    next_deal = ":".join([*deal, str(int(round_) + 1), stake])
    assert "played all your hands" in private(await bob.press_id(next_deal))
    await Entrant.enter(club, club.cy, notice)
    await club.env.advance_time(60)
    assert [await club.balance(who) for who in (club.bob, club.cy)] == [1100, 1000]
