"""What tables and players are told of a manager's doings: new rules, a closing, a reset, chips."""

import re

import pytest

from bot.store import servers
from bot.store.ledger.wallets import Wallets
from bot.store.servers import Settings
from tests.cogs.panel import upload
from tests.cogs.rounds import DAY, LOSS, NATURAL, WIN, finish, offered, told
from tests.simulated import buttons, open_club, private, text
from tests.store.commands import cutcard

ELEVEN = "6S 9H 5S 8C TD"  # against 17, with a ten to come


async def leave_memory(club):
    await club.env.advance_time(700)
    assert not club.bot.casino.tables.memory.places


async def reset(club):
    return await club.press(club.ann, (await club.manage("reset")).response, "Reset permanently")


async def test_a_change_of_rules_is_on_the_table_before_it_binds_a_bet(club):
    table = await club.play(club.bob, cards=WIN, perfect_pairs="5")
    await club.manage("rules", blackjack_pays="1:1")
    shown = club.shows(table)
    assert "From the next round: Blackjack pays 1:1" in shown
    assert "pays 3:2 ·" in shown
    assert len(shown.splitlines()) <= 6
    rules = await told(club, club.bob, "rules")
    assert re.search("your round.*later rounds: Blackjack pays 1:1.*pays 3:2", rules, re.DOTALL)
    assert "3:2" not in await told(club, club.cy, "rules")
    await club.press(club.bob, table, "Stand")
    assert "pays 3:2 ·" in club.shows(table)  # a finished round keeps its odds
    await club.restart()
    assert "pays 1:1. Nothing was bet" in private(await club.press(club.bob, table, "Again"))
    await club.restart()
    club.cards.next(NATURAL)
    await club.press(club.bob, table, "Again")
    assert "Won 95" in club.shows(table)
    assert "📜" not in club.shows(table)


async def test_a_threads_table_follows_its_channel_and_closes_with_it(club):
    parent, thread = club.channel, club.new_thread()
    club.channel = thread
    table = await club.play(club.bob, cards=WIN)
    await club.bet(club.cy, table)
    await club.ann.slash(parent, "blackjack-admin rules", decks=2)
    assert "After the next round: 2 decks" in club.shows(table)
    await club.restart()
    answer = private(await club.ann.slash(parent, "blackjack-admin close"))
    assert "Closed 1 table in this channel's threads" in answer
    assert "A manager closed this table" in club.shows(table)


async def test_close_lets_hands_finish_and_tells_those_refunded(club):
    assert "Nobody" in private(await club.manage("close"))
    other, table = await club.play(club.ann, cards=WIN), await club.play(club.bob, "500", ELEVEN)
    await club.bet(club.cy, table)
    join = buttons(club.now(table))["Join"]
    assert "Closed table 2. Hands" in private(await club.manage("close", table=2))
    assert "Already closed" in private(await club.manage("close", table=2))
    note = club.channel.history()[-1]
    assert f"<@{club.cy.id}>, your 100 is back" in note.content
    await club.restart()
    assert "A manager closed this table" in club.shows(table)
    assert "Cy got 100 back" in club.shows(table)
    assert "bet there" in private(await club.press_id(club.cy, table, join))
    assert "bet there" in await told(club, club.bob, "play", bet="5")
    await club.press(club.bob, table, "Double")
    assert [await club.balance(who) for who in (club.bob, club.cy)] == [2000, 1000]
    assert offered(club, table) == {"Review"}
    assert "has closed table 2" in private(await club.press_id(club.cy, table, join))
    assert "closed" not in club.shows(other)
    assert "closed" not in text(await club.play(club.bob, cards=WIN))


async def test_after_a_reset_each_player_is_told_once_before_staking_anything(database_url):
    async with open_club(database_url, workers=False) as club:
        old = await finish(club, club.cy, bet="1000")
        await leave_memory(club)
        club.channel, first = club.guild.create_text_channel("other"), club.channel
        table = await finish(club, club.bob, bet="1000")
        await reset(club)
        when = club.bot.casino.clock.now() // 1000
        assert "reset all balances" in club.shows(table)
        assert "2,000" not in club.shows(table)
        board = text((await club.ask(club.ann, "leaderboard", by="chips")).response)
        assert board.count("1,000") == 2
        await club.restart()
        assert "You now have 1,000" in private(await club.press(club.bob, table, "Again"))
        assert await club.balance(club.bob) == 1000
        await club.restart()
        assert "reset" not in text(await club.play(club.bob, cards=WIN))
        club.channel = first
        await club.env.advance_time(5)
        assert f"<t:{when}:f>" in private(await club.press(club.cy, old, "Again"))
        assert "2,000" not in club.shows(old)
        await finish(club, club.cy)
        await finish(club, club.member("Newcomer"))


async def test_wallets_that_a_kill_left_behind_are_dated_at_the_reset_and_reach_the_board(club):
    now = club.bot.casino.clock.now()

    async def reset_and_die(tx):
        wallets = Wallets(tx, now)
        for user in (club.bob.id, *range(1, 250)):
            await wallets.enter(club.guild.id, user, "Someone")
        await wallets.save()
        await servers.start_season(tx, club.guild.id, Settings(starting_chips=700), now)

    await club.database.write(reset_and_die)
    await club.env.advance_time(3 * DAY)
    ledger = private(await club.manage("ledger", member=club.bob))
    assert f"balances reset\nBalance 7 · <t:{now // 1000}:f>" in ledger
    await club.ask(club.bob, "leaderboard", by="chips")
    assert "1 of 250" in text((await club.ask(club.bob, "leaderboard", by="chips")).response)


async def test_a_reset_applies_only_the_figure_that_it_showed(club):
    table = await club.play(club.bob, cards=WIN)
    question = (await club.manage("reset")).response
    await club.manage("settings", starting_chips=5)
    assert "nothing was reset" in private(await club.press(club.ann, question, "Reset permanently"))
    assert "Stand" in offered(club, table)
    assert await club.balance(club.bob) == 900


async def test_a_grant_a_take_and_an_import_all_reach_the_table(club):
    async def import_(amount):
        preview = await upload(club, f"user_id,balance\n{club.bob.id},{amount}\n")
        await preview.press("Import")

    table = await club.play(club.bob, "1000", LOSS)
    await club.manage("grant", member=club.bob, amount="7")
    assert "balance 7" in club.shows(table)
    await import_(3000)
    assert "Double" in offered(club, table)
    await club.manage("take", member=club.bob, amount="all")
    assert "Double" not in offered(club, table)
    await club.press(club.bob, table, "Stand")
    assert "daily" in club.shows(table)
    await import_(50)
    assert "daily" not in club.shows(table)


async def test_the_first_gift_after_a_reset_is_not_made_and_tells_of_the_reset(club):
    await finish(club, club.bob)
    await reset(club)
    news = await told(club, club.bob, "give", member=club.cy, amount="all")
    assert "You now have 1,000. Nothing was given" in news
    assert await club.balance(club.bob) == 1000
    await club.ask(club.bob, "give", member=club.cy, amount="all")
    assert [await club.balance(who) for who in (club.bob, club.cy)] == [0, 2000]


@pytest.mark.parametrize("route", ["Again", "Bet", "play", "an open form", "another table"])
async def test_new_rules_are_shown_once_in_place_of_a_bet(club, route):
    table = await finish(club, club.bob)
    other = await finish(club, club.ann)
    form = await club.press(club.bob, table, "Bet")
    await leave_memory(club)
    await club.manage("rules", blackjack_pays="6:5")
    if route == "play":
        answer = await club.ask(club.bob, "play", bet="100")
    elif route == "an open form":
        answer = await club.bob.submit_modal(form, {"main": "100"})
    elif route == "another table":
        answer = await club.press(club.bob, other, "Join")
    else:
        answer = await club.press(club.bob, table, route)
    assert "Blackjack pays 6:5. Nothing was bet" in private(answer)
    assert await club.balance(club.bob) == 1100
    assert "Won 120" in text(await club.play(club.bob, cards=NATURAL))


async def test_rules_are_compared_with_the_players_own_last_round(club):
    await finish(club, club.bob)
    await leave_memory(club)
    await club.manage("rules", decks=2)
    table = await finish(club, club.cy)  # a newcomer, at the table that Bob left
    assert "2 decks. Nothing was bet" in await told(club, club.bob, "play", bet="100")
    await club.manage("rules", max_bet=500)
    assert "Maximum bet 500. Nothing" in await told(club, club.bob, "play", bet="100")
    await club.press(club.cy, table, "Again")
    await club.manage("rules", bet_seconds=20)  # which puts no chip at risk
    club.cards.next(NATURAL)
    await club.press(club.cy, table, "Again")
    assert "Won 150" in club.shows(table)


@pytest.mark.parametrize("how", ["take", "import"])
async def test_a_lowered_balance_is_shown_once_and_a_grant_holds_nobody_up(club, how):
    table = await finish(club, club.bob)
    if how == "take":
        await club.manage("take", member=club.bob, amount="1000")
    else:
        await (await upload(club, f"user_id,balance\n{club.bob.id},100\n")).press("Import")
    assert "balance now 100" in club.shows(table)
    news = private(await club.press(club.bob, table, "Again"))
    assert "lowered your balance by 1,000. You now have 100. Nothing was bet" in news
    await club.manage("grant", member=club.bob, amount="50")
    club.cards.next(NATURAL)
    await club.press(club.bob, table, "Again")
    assert "Won 150 · balance 300" in club.shows(table)


async def test_again_at_an_old_table_compares_with_a_later_round_at_another(club):
    await club.manage("rules", blackjack_pays="6:5")
    first, second = await finish(club, club.bob), await finish(club, club.ann)
    await club.manage("rules", blackjack_pays="3:2")
    await club.press(club.bob, second, "Join")
    club.cards.next(NATURAL)
    await club.press(club.bob, second, "Join")
    await club.env.advance_time(16)
    await club.manage("rules", blackjack_pays="6:5")
    assert "pays 6:5. Nothing was bet" in private(await club.press(club.bob, first, "Again"))


async def test_a_reset_voids_hands_and_bets_and_counts_nothing_for_last_season(database_url):
    async with open_club(database_url, workers=False) as club:
        await finish(club, club.bob)
        table = await club.play(club.bob, "500", LOSS)
        stand = buttons(table)["Stand"]
        await club.bet(club.cy, table, "60")
        await reset(club)
        for fact in "reset all balances", "Bob got 500 back", "Cy got 60 back":
            assert fact in club.shows(table)
        board = (await club.ask(club.ann, "leaderboard", period="last season")).response
        assert "Bob · +100" in text(board)
        await club.press(club.ann, board, "Balance")
        assert "Bob · 1,100" in club.shows(board)
        await club.press(club.ann, board, "This season")
        await club.press(club.ann, board, "Profit")
        assert "Table profit, this season" in club.shows(board)

        await club.restart()
        await club.press_id(club.bob, table, stand)
        assert "Bob got 500 back" in club.shows(table)
        assert "You now have 1,000" in private(await club.press(club.bob, table, "Join"))
        assert "Round 3" in text(await finish(club, club.bob))


async def test_verify_holds_a_reset_to_returning_every_stake(tmp_path):
    url, log = f"sqlite:///{tmp_path / 'cutcard.db'}", tmp_path / "log.jsonl"
    async with open_club(url, workers=False) as club:
        table = await club.play(club.bob)
        while "Again" not in offered(club, table):
            moves = offered(club, table)
            await club.press(club.bob, table, "Stand" if "Stand" in moves else "No insurance")
        while "Again" in offered(club, table):
            await club.press(club.bob, table, "Again")
        await reset(club)
        exported = (await cutcard(url, "export", "--channel", club.channel.id)).out
    log.write_text(exported)
    checked = await cutcard(url, "verify", log)
    assert (checked.status, "A manager reset" in checked.out) == (0, True)
    log.write_text(exported.replace('"amount": 10000', '"amount": 5000'))
    assert (await cutcard(url, "verify", log)).status == 1


async def test_a_ban_tells_the_table_and_the_player_of_a_removed_bet_but_not_why(club):
    table = await club.play(club.ann, cards=WIN)
    await club.bet(club.bob, table, "60")
    await club.manage("ban", member=club.bob)
    assert "Bob · left · bet of 60 returned" in club.shows(table)
    note = club.channel.history()[-1]
    assert ("your 60 is back" in note.content, "ban" in note.content) == (True, False)
    assert [user.id for user in note.mentions] == [club.bob.id]
    await club.manage("ban", member=club.ann)  # who has only a hand, and can finish it
    assert len(club.channel.history()) == 2
