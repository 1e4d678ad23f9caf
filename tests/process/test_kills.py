"""The real `cutcard run`, killed with -9."""

import shutil

import pytest

from tests.process.crowd import PATIENCE, bet_button, cutcard_run, deal, patient_discord, press
from tests.process.kills import MOMENTS, ordeal
from tests.process.match_kills import MatchOrdeal
from tests.process.recovery import STALE, TWINS, check_recovery, screens
from tests.process.sight import read
from tests.process.witness import Lost, Witness


async def test_a_hand_outlives_the_bot(tmp_path):
    async with patient_discord() as discord:
        channel = discord.add_channel()
        ann, friend, stranger = map(discord.add_user, ("Ann", "Bob", "Cy"))
        async with cutcard_run(discord, tmp_path, "sqlite:///cutcard.db") as bot:
            # One command, and its answer holds Ann's two cards and the dealer's.
            table = await deal(discord, ann, channel, bet="100")
            first = read(table.history[0])
            assert len(first.cards) >= 3
            assert read(table.picture).stakes == ["100"]

            # A friend joins her table with Bet, for the next round.
            await friend.submit(await friend.press(table, bet_button(table)), "50")
            await table.until(lambda _: read(table.picture).bets == {"Bob": "50"}, PATIENCE)

            # A stranger waits for neither of them.
            own = await deal(discord, stranger, channel, bet="20")
            assert (read(table.picture).table, read(own.picture).table) == (1, 2)
            assert read(own.picture).awaited == ["Cy"]

            hand, stand = read(table.picture), table.button("Stand")
            await bot.kill()
            await bot.start()

            # The same button on the same message finishes the same hand.
            await ann.press(table, stand)
            await table.until(lambda _: "Again" in table.labels, PATIENCE)
            result = read(table.picture)
            assert result.round == hand.round
            assert (result.cards[0], *result.cards[-2:]) == tuple(hand.cards)
            assert list(result.nets) == ["Ann"]

            # The friend's bet is still there, and they play the next round together.
            await press(ann, table, "Again")
            assert read(table.picture).round == hand.round + 1
            assert "Bob" in table.text
        assert discord.violations == []


async def test_kills_under_load_lose_nothing(database_url, tmp_path):
    async with ordeal(database_url, tmp_path, seed=1, channels=1) as trial:
        # The long run kills both databases at every moment.
        for moment in (
            (*MOMENTS[:3], *MOMENTS[5::3]) if database_url.startswith("sqlite") else MOMENTS[3:4]
        ):
            await trial.kill(moment)
            await trial.restart()
        audit, verdict = await trial.conclude()
    assert audit.startswith("Every chip is in place")
    assert verdict.startswith("Verified")
    assert trial.tally["hands in play"]
    assert trial.tally["personal hands"]
    assert trial.tally[STALE] == trial.tally[TWINS] == 0


async def test_matches_outlive_kills_and_pay_once(tmp_path):
    url = f"sqlite:///{tmp_path / 'cutcard.db'}"
    async with ordeal(url, tmp_path, seed=1, channels=1, kind=MatchOrdeal) as trial:
        await trial.kill(MatchOrdeal.moments[0])
        await trial.restart()
        audit, verdict = await trial.conclude()
    assert audit.startswith("Every chip is in place")
    assert verdict.startswith("Verified")
    assert trial.tally["pots paid"]


async def test_the_check_notices_a_database_that_forgot(tmp_path):
    data, older = tmp_path / "data", tmp_path / "older"
    url = f"sqlite:///{data / 'cutcard.db'}"
    async with patient_discord() as discord, cutcard_run(discord, tmp_path, url) as bot:
        ann = discord.add_user("Ann")
        table = await deal(discord, ann, discord.add_channel())
        shutil.copytree(data, older)
        await press(ann, table, "Hit")
        await bot.kill()
        await Witness(discord, url).compare()

        shutil.rmtree(data)
        older.rename(data)
        before = screens(discord)
        await bot.start()
        with pytest.raises(Lost):
            await check_recovery(discord, Witness(discord, url), before)
