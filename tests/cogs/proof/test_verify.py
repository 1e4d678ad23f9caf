"""Verify and seeds, as players use them."""

import json

import pytest

from bot.cli import main
from bot.engine.fairness import hash_seed
from tests.cogs.erasing import erase
from tests.cogs.rounds import WIN, finish, offered, told
from tests.cogs.seeding import last_seal, play_out, set_seed
from tests.simulated import buttons, open_club, private


@pytest.fixture
def check(tmp_path):
    def run(club, answer, seal, seed):
        (tmp_path / "round.json").write_bytes(club.download(answer)[1])
        return main(["verify", str(tmp_path / "round.json"), "--seal", seal, "--seed", seed])

    return run


async def stored(club):
    return await club.database.read(
        lambda tx: tx.run("SELECT seed FROM seeds UNION SELECT seed FROM used_seeds")
    )


async def test_a_seed_pins_one_round(database_url, check, caplog):
    async with open_club(database_url, workers=False) as club:
        table = await club.play(club.ann, seed="too soon")
        await play_out(club, table, club.ann)
        first = await club.ask(club.ann, "verify")
        assert "your seed was set before the seal" in private(first)
        assert "order proved" not in private(first)
        seal = last_seal(first)
        assert "can't be blank" in private(await set_seed(club, club.ann, " "))
        assert seal in private(await set_seed(club, club.ann, " lucky socks "))
        club.bot.casino.start_over()  # so the seed is read back from the database
        assert "Your seed is set" in await told(club, club.ann, "verify")

        await club.press(club.ann, table, "Again")
        await play_out(club, table, club.ann)
        second = await club.ask(club.ann, "verify")
        assert "Table 1, round 2: order proved" in private(second)
        assert f"This round's seal\n{seal}" in private(second)
        assert check(club, second, seal, "lucky socks") == 0
        assert check(club, second, seal, "other socks") == 1
        assert b"socks" not in club.download(second)[1]
        assert "dealt or got a new seal" in private(
            await club.press(club.ann, first.response, "Set seed")
        )

        others = await club.ask(club.bob, "verify", round=2)
        assert ("not your round" in private(others), "order proved" in private(others)) == (
            True,
            False,
        )
        assert "Ann" in private(others)
        assert "Play a round" in private(await club.press(club.bob, others.response, "Set seed"))
        assert "`round`" in (await club.ask(club.bob, "verify")).response.content
        assert "no finished round" in await told(club, club.bob, "verify", round=2**53 - 1)

        await club.press(club.ann, table, "Again")
        await play_out(club, table, club.ann)
        assert "you set no seed" in await told(club, club.ann, "verify")

        await club.env.advance_time(60)
        await set_seed(club, club.ann, "more socks")
        data = json.loads(club.download(await download_data(club))[1])
        assert hash_seed("more socks") in json.dumps(data)
        await erase(club, club.ann)
        assert not await stored(club)
    assert "socks" not in caplog.text


async def download_data(club):
    return await club.press(club.ann, (await club.ask(club.ann, "mydata")).response, "Download")


async def test_play_returns_to_the_seeded_table_and_new_rules_reseal(club, check):
    await club.play(club.bob)
    await play_out(club, await club.play(club.ann), club.ann)
    await club.env.advance_time(700)  # both tables are empty again
    old = last_seal(await set_seed(club, club.ann, "first"))
    await club.manage("rules", hit_soft_17=True)
    shown = await club.ask(club.ann, "verify")
    assert "New seal for round 2, because the rules changed" in private(shown)
    assert "Your seed is set" not in private(shown)
    seal = last_seal(await set_seed(club, club.ann, "second"))
    assert old != seal == last_seal(shown)
    assert "Nothing was bet" in await told(club, club.ann, "play", bet="100")
    await play_out(club, await club.play(club.ann), club.ann)
    answer = await club.ask(club.ann, "verify")
    assert "Table 2, round 2: order proved" in private(answer)
    assert "renewed when the rules changed" in private(answer)
    assert (check(club, answer, seal, "second"), check(club, answer, old, "first")) == (0, 1)

    await club.env.advance_time(70)
    await play_out(club, await club.play(club.ann, seed="third"), club.ann)
    assert check(club, await club.ask(club.ann, "verify"), last_seal(answer), "third") == 0


async def test_friends_seeds_join_waiting_bets_and_a_spectator_reaches_verify(club, check):
    table = (await club.ask(club.ann, "table")).response
    for player in (club.ann, club.bob):
        await club.bet(player, table)
    await club.env.advance_time(16)
    await play_out(club, table, club.ann, club.bob)
    review = await club.press(club.cy, table, "Review")
    assert list(buttons(review.response.message)) == ["Verify"]

    await club.press(club.ann, table, "Again")
    seal = last_seal(await set_seed(club, club.ann, "ann's"))
    await club.bet(club.ann, table, "20")
    await set_seed(club, club.bob, "bob's")
    await club.press(club.bob, table, "Again")
    await play_out(club, table, club.ann, club.bob)
    answer = await club.ask(club.ann, "verify")
    assert "another player set a seed too" in private(answer)
    assert check(club, answer, seal, "ann's") == check(club, answer, seal, "bob's") == 0


async def test_a_round_with_a_refunded_bet_a_hint_and_new_rules_verifies(club, tmp_path):
    table = (await club.ask(club.ann, "table")).response
    await club.manage("rules", decks=2)
    for player in (club.cy, club.ann):
        await club.bet(player, table)
    await club.press(club.cy, table, "Leave")
    await club.env.advance_time(16)
    if "Hint" in offered(club, table):
        await club.press(club.ann, table, "Hint")
    await play_out(club, table, club.ann)
    answer = await club.ask(club.bob, "verify", round=1)
    assert "Proved:" in private(answer)
    (tmp_path / "round.json").write_bytes(club.download(answer)[1])
    assert main(["verify", str(tmp_path / "round.json")]) == 0


async def test_verify_catches_cards_that_did_not_come_from_the_secret(club):
    await finish(club, club.ann, WIN)
    assert "does not check out" in await told(club, club.ann, "verify")


async def test_verify_finds_ones_own_table_unless_another_is_named(club):
    await finish(club, club.ann)
    await finish(club, club.bob)
    assert "Table 2, round 1" in await told(club, club.bob, "verify", round=1)
    assert "Table 1, round 1" in await told(club, club.bob, "verify", round=1, table=1)


async def test_verify_and_the_command_line_prove_a_shoe_only_from_its_shuffle(
    club, tmp_path, capsys
):
    def on_the_command_line(answer):
        (file := tmp_path / "file").write_bytes(club.download(answer)[1])
        assert main(["verify", str(file), "--seal", seal, "--seed", "mine", "--json"]) == 0
        verdict = json.loads(capsys.readouterr().out)["verdict"]
        return verdict["order"], verdict["shoe"], verdict["fully_proved"]

    for _ in range(2):
        await play_out(club, await club.play(club.ann), club.ann)
    seal = last_seal(await set_seed(club, club.ann, "mine"))
    await play_out(club, await club.play(club.ann), club.ann)
    alone = await club.ask(club.ann, "verify")
    assert "round 3: order proved, shoe not proved" in private(alone)
    assert on_the_command_line(alone) == ("pinned", "unproved", False)

    followed = await club.press(club.ann, alone.response, "Check shoe")
    assert "✅ Table 1, round 3: fully proved" in private(followed)
    assert "fresh in round 1" in private(followed)
    assert club.download(followed)[0] == "cutcard-table1-rounds1-3.json"
    assert on_the_command_line(followed) == ("pinned", "followed", True)
    for proved in (followed, await club.ask(club.ann, "verify", round=1)):
        assert "Check shoe" not in buttons(proved.response.message)


async def test_historys_numbers_are_those_that_verify_takes(club):
    await finish(club, club.bob)
    await finish(club, club.bob)
    await finish(club, club.ann)  # her first round, at table 2
    await club.env.advance_time(70)
    await finish(club, club.ann)  # her second is the third of table 1
    await club.env.advance_time(70)
    history = await club.ask(club.ann, "history")
    assert list(buttons(history.response.message)) == ["#3", "#1"]
    assert "Table 1, round 3" in await told(club, club.ann, "verify", round=3)
    for suit in "SHDCSHDCSH":  # however long ago it was
        await finish(club, club.ann, f"A{suit} 7{suit} K{suit} 2{suit}", moves="")
    assert "Table 2, round 1" in await told(club, club.ann, "verify", round=1)
