"""Opening a match, its seats and antes, and every way in which it can end early."""

from functools import partial
from itertools import product

import pytest

from bot.store.audit import audit
from tests.cogs.erasing import ask_to_erase, erase
from tests.cogs.matches.playing import BOTH_PUSH, FIRST_WINS, Game
from tests.cogs.restoring import back_up, restore
from tests.simulated import buttons, private, text
from tests.store.commands import cutcard


async def balances(club):
    return await club.balance(club.bob), await club.balance(club.cy)


async def test_only_the_opener_starts_and_only_with_two_seats(club):
    game = await Game.lobby(club, club.bob)
    assert list(buttons(game.message)) == ["Join", "Coach", "Leave"]
    assert "needs two players" in private(await game.press(club.bob, "Start"))
    assert "already have a seat" in private(await game.press(club.bob, "Join"))
    await game.press(club.cy, "Join")
    for label in ("Start", "Coach"):
        assert "Only the player who opened" in private(await game.press(club.cy, label))
    late = buttons(game.message)["Join"]
    await game.press(club.bob, "Start")
    assert "hand 1 of 5" in game.shows
    assert "started already" in private(await club.press_id(club.ann, game, late))


async def test_the_next_seat_takes_over_from_an_opener_who_leaves(club):
    game = await Game.lobby(club, club.bob, club.cy, club.ann, ante="100")
    await game.press(club.bob, "Leave")
    assert await balances(club) == (1000, 900)
    await game.press(club.cy, "Start")
    assert "pot 200" in game.shows


async def test_an_eighth_seat_is_refused(club):
    friends = [club.member(f"Friend {number}") for number in range(6)]
    game = await Game.lobby(club, club.bob, *friends)
    assert "is full" in private(await game.press(club.cy, "Join"))
    assert "is full" in private(await game.press(club.bob, "Coach"))


async def test_an_opponent_is_pinged_once_and_starts_it_by_joining(club):
    game = await Game.lobby(club, club.bob, opponent=club.cy)
    assert game.message.content == f"<@{club.cy.id}>, **Bob** challenges you to a match."
    await game.press(club.ann, "Join")
    await game.press(club.cy, "Join")
    assert "hand 1 of 5" in game.shows
    assert not game.message.content
    assert len(club.channel.history()) == 1
    sent = [
        (r.json.get("data") or r.json) for r in club.env.http_requests if "/interactions/" in r.path
    ]
    pinged = [message["allowed_mentions"].get("users") for message in sent]
    assert pinged == [[club.cy.id], None, None]


async def test_an_opponent_on_a_break_is_left_out(club):
    await club.manage("ban", member=club.cy)
    game = await Game.lobby(club, club.bob, opponent=club.cy)
    assert str(club.cy.id) not in game.shows
    assert "banned" in private(await game.press(club.cy, "Join"))
    assert "own opponent" in private(await club.ask(club.ann, "match", opponent=club.ann))


async def test_an_ante_is_read_like_any_amount_and_must_be_paid(club):
    assert "ante is 2,000 and you have 1,000" in private(
        await club.ask(club.bob, "match", ante="2k")
    )
    assert "negative" in private(await club.ask(club.bob, "match", ante="-5"))
    await club.manage("grant", member=club.bob, amount="2000")
    game = await Game.lobby(club, club.bob, ante="half")
    assert list(buttons(game.message)) == ["Join for 1,500", "Leave"]
    assert "ante is 1,500 and you have 1,000" in private(await game.press(club.cy, "Join"))
    assert await balances(club) == (1500, 1000)
    await club.manage("settings", gifts=False)
    assert "Gifts are off" in private(await game.press(club.cy, "Join"))


async def test_a_lowered_balance_is_shown_before_an_ante_is_taken(club):
    game = await Game.lobby(club, club.bob, ante="100")
    await club.manage("grant", member=club.cy, amount="1")
    await club.manage("take", member=club.cy, amount="501")
    assert "lowered your balance" in private(await game.press(club.cy, "Join"))
    await game.press(club.cy, "Join")
    assert await balances(club) == (900, 400)


async def test_the_command_brings_down_a_match_that_the_asker_is_in(club):
    old = await Game.started(club)
    new = await Game.lobby(club, club.cy)
    assert "hand 1 of 5" in new.shows
    assert old.shows.startswith("Match 1 has moved down.")
    assert not old.message.embeds
    assert "You are in a match here" in private(await club.ask(club.cy, "leave"))


async def test_other_screens_lead_to_a_match(club):
    for who, command in zip(club.members, ("table", "help", "stats"), strict=True):
        screen = (await club.ask(who, command)).response
        lobby = (await club.press(who, screen, "Match")).response
        assert not lobby.ephemeral
        assert "Match · 5 hands" in text(lobby)


async def test_a_lost_ante_is_a_gift_that_no_rescue_replaces(club):
    await club.ask(club.cy, "daily")
    await club.manage("grant", member=club.bob, amount="500")
    game = await Game.started(club, ante="1500")
    await game.forfeit(club.cy)
    assert "spent 1,500 on" in private(await club.ask(club.cy, "daily"))


async def test_a_damaged_match_returns_its_antes(club, caplog):
    game = await Game.started(club, ante="100")
    await club.database.write(lambda tx: tx.run("UPDATE log SET crc = crc + 1"))
    await club.restart()
    await club.env.advance_time(31)
    assert "this match is damaged" in private(await game.press(club.bob, "50"))
    assert await balances(club) == (1000, 1000)
    await club.database.write(lambda tx: tx.run("UPDATE log SET crc = crc - 1"))
    caplog.clear()


async def test_the_audit_finds_a_wrong_result(club):
    game = await Game.started(club, ante="100", hands=1)
    await game.hand(FIRST_WINS, 50, 50)

    async def audit_after(damage, tx):
        await tx.run(f"UPDATE match_seats SET {damage}")
        raise LookupError((await audit(tx)).problems)

    for damage, finding in (
        ("chips = chips + 100", "but their hands give"),
        ("place = 3 - place", "did not go to the largest stack"),
        ("prize = 20000 - prize", "but their seat gives"),
    ):
        with pytest.raises(LookupError, match=finding):
            await club.database.write(partial(audit_after, damage))


async def test_a_lobby_lapses_five_minutes_after_its_last_change(club):
    game = await Game.lobby(club, club.bob, ante="100")
    await club.env.advance_time(200)
    await game.press(club.cy, "Join")
    await club.restart()
    await club.env.advance_time(290)
    assert await balances(club) == (900, 900)
    await club.env.advance_time(15)
    assert "lobby has closed.\nAll antes were refunded" in game.shows
    assert not buttons(game.message)
    assert await balances(club) == (1000, 1000)


async def close(club, game):
    assert f"Open tables: 1, in {club.channel.mention}" in private(await club.manage("status"))
    assert "Ended 1 match" in private(await club.manage("close"))
    assert "A manager ended this match" in game.shows
    assert "1 match in" in private(await club.manage("ledger"))


async def reset(club, game):
    question = (await club.manage("reset")).response
    await club.press(club.ann, question, next(iter(buttons(club.now(question, club.ann)))))
    assert "A manager ended this match" in game.shows


async def restore_a_backup(club, game):
    old = next(iter(buttons(game.message).values()))
    await restore(club, await back_up(club))
    assert "host ended this match" in text(club.channel.history()[-1])
    assert "antes were refunded" in private(await club.press_id(club.bob, game, old))


async def delete_the_channel(club, _):
    club.env.backend.delete_channel(club.channel.id)
    await club.env.settle()


async def lose_access(club, _):
    club.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await club.env.advance_time(20 * 60)


async def erase_the_server(club, _):
    ran = await cutcard(club.url, "erase", "--server", str(club.guild.id), "--everyone")
    assert ran.status == 0, ran.err


# A reset and a deleted channel end a match as `close` does, and a restore as an erasure does.
BETWEEN_HANDS = close, lose_access, erase_the_server
IN_A_HAND = close, reset, restore_a_backup, delete_the_channel, lose_access, erase_the_server


@pytest.mark.parametrize(
    ("ending", "in_a_hand"), [*product(BETWEEN_HANDS, [False]), *product(IN_A_HAND, [True])]
)
async def test_every_early_end_returns_the_antes(club, ending, in_a_hand):
    game = await Game.started(club, ante="300", hands=2)
    await game.hand(FIRST_WINS, 500, 500)
    if in_a_hand:
        await game.bet(BOTH_PUSH, 50, 50)
    await ending(club, game)
    booked = "SELECT reason, wallet FROM ledger WHERE reason LIKE 'ante%' OR reason = 'pot'"
    entries = await club.database.read(lambda tx: tx.run(f"{booked} ORDER BY id"))
    assert [tuple(row) for row in entries] == [("ante", -30000)] * 2 + [("ante_back", 30000)] * 2
    assert await balances(club) == (1000, 1000)


async def test_a_new_match_can_have_the_number_of_one_that_a_restore_undid(club):
    backup = await back_up(club)
    undone = await Game.lobby(club, club.bob)
    await restore(club, backup)
    assert "restored a backup" in private(await undone.press(club.cy, "Join"))
    assert "hand 1 of 5" in (await Game.started(club)).shows


async def test_a_ban_frees_a_seat_in_a_lobby_and_in_play(club):
    game = await Game.lobby(club, club.bob, club.cy, club.ann, ante="100")
    await club.manage("ban", member=club.cy)
    await club.env.advance_time(1)
    assert "Cy" not in game.shows
    await game.press(club.bob, "Start")
    await club.manage("ban", member=club.bob)
    await club.env.advance_time(1)
    assert "Ann wins: nobody else is left" in game.shows
    assert "left the match" in game.shows
    assert await balances(club) == (1000, 1000)


async def test_an_erased_player_is_out_and_has_no_name(club):
    game = await Game.started(club, club.bob, club.cy, club.ann)
    await game.bet("TS TH TD 9S QS 7H 7D 9C", 100, 100, 100)
    await erase(club, club.cy)
    await club.env.advance_time(1)
    assert "Cy" not in game.shows
    await game.press(club.bob, "Stand")
    await game.press(club.ann, "Stand")
    assert "A former player 900" in game.shows
    assert "left the match" in game.shows


async def test_erasure_waits_for_an_ante(club):
    await Game.lobby(club, club.bob, ante="100")
    question = await ask_to_erase(club, club.bob)
    answer = await club.press(club.bob, question, next(iter(buttons(club.now(question, club.bob)))))
    assert "100 at stake" in private(answer)
