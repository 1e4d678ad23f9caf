"""The real bot, started on what each release left behind."""

import json
import time

import pytest

from bot.engine.money import CHIP
from bot.store import connect, schema
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.fixtures.released import SCHEMAS, post_again, restore
from tests.loopback.fake import FakeDiscord
from tests.process.crowd import PATIENCE, cutcard_run
from tests.store.commands import cutcard

PLAYERS = {"split": "Splitter", "insurance": "Insurer", "shared": "Host"}
DAY_MS = 86_400_000


def old_button(messages, action):
    """Return the message that the release posted this action's button on, and the button."""
    return next(
        (message, button)
        for message in messages
        for button in message.history[0].buttons
        if button.custom_id.startswith(f"bj:{action}:")
    )


def standing(channel):
    """Return a message and its button that declines insurance or stands, if a round is on."""
    buttons = [(m, button) for m in reversed(channel.messages) for button in m.buttons]
    ending = ("bj:decline:", "bj:stand:")
    return next((found for found in buttons if found[1].custom_id.startswith(ending)), None)


def holds(new, old):
    """Say whether JSON still has all that it had."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("release", SCHEMAS)
async def test_old_buttons_finish_old_hands_and_old_rounds_verify(database_url, tmp_path, release):
    kept = await restore(database_url, release)
    async with (
        FakeDiscord(emojis=EMOJI_NAMES, rate_limits=False, acknowledge_seconds=PATIENCE) as discord,
        connect.existing(database_url, or_older=True) as database,
    ):
        channels, users = post_again(discord, kept)
        manager = users["Manager"]
        posted = {name: channel.messages for name, channel in channels.items()}
        posted |= {name: list(user.ephemeral) for name, user in users.items()}

        async def value(sql, *parameters):
            return await database.read(lambda tx: tx.value(sql, *parameters))

        async def history():
            log = "SELECT channel, table_no, seq, events, crc FROM log"
            ledger = "SELECT id, player, at, reason, wallet, escrow, house, mint FROM ledger"
            rows = await database.read(lambda tx: tx.run(log))
            return {*rows, *await database.read(lambda tx: tx.run(ledger))}

        def played(name):
            return value("SELECT played FROM players WHERE name = ?", name)

        def moves(channel):
            sql = "SELECT COUNT(*) FROM log WHERE channel = ? AND events LIKE ?"
            return value(sql, channel.id, '%"moved"%')

        async def finish(user, channel, rounds):
            """Stand until the user has played this many rounds."""
            for _ in range(PATIENCE * 10):
                if await played(user.name) == rounds:
                    return
                if found := standing(channel):
                    await user.press(*found)
                await discord.settle(0.1, PATIENCE)
            raise AssertionError(f"{user.name} could not finish")

        async def download(place, action):
            answer = await manager.press(*old_button(posted[place], action)).answer(PATIENCE)
            return answer.picture.files[0].data

        async def verifies(data):
            (tmp_path / "proof.json").write_bytes(data)
            return (await cutcard(database_url, "verify", tmp_path / "proof.json")).status == 0

        async def press(name, place, action):
            return await users[name].press(*old_button(posted[place], action)).answer(PATIENCE)

        async def play_on_in_schema_12():
            await press("Loner", "chat", "stand")
            await press("Entrant", "Entrant", "t-stand")
            await press("Learner", "Learner", "train")
            assert await value("SELECT answered FROM training") == 6

        before, staked = await history(), 20 + 10 + 10 + 50
        if release == 12:
            staked += 10 + 10  # at a personal table, and in the tournament
            tomorrow = int(time.time() * 1000) + DAY_MS  # so that it is still on, in any year
            await database.write(lambda tx: tx.run("UPDATE tournaments SET ends_at = ?", tomorrow))
        assert await value("SELECT SUM(staked) FROM players") == staked * CHIP
        async with cutcard_run(discord, tmp_path, database_url) as bot:
            await discord.until(lambda: "Connected" in bot.output, PATIENCE)
            assert await database.read(schema.version) == schema.latest()
            mine, before_upgrade = json.loads(await download("Manager", "mydata")), kept["download"]
            assert len(mine["mistakes"]) == len(before_upgrade["grades"].pop("mistakes"))
            for action in before_upgrade["manager_actions"]:
                del action["detail"]  # which has become `facts`
            assert holds(mine, before_upgrade)
            if release == 1:
                review = await press("Manager", "finished", "review")
                proof = await manager.press(review, "Verify").answer(PATIENCE)
                assert await verifies(proof.picture.files[0].data)
            else:
                await play_on_in_schema_12()
            past = await press("Manager", "Manager", "past")
            assert any(button.custom_id.startswith("bj:past-") for button in past.buttons)

            for place, name in PLAYERS.items():
                user, channel = users[name], channels[place]
                rounds, made = await played(name), await moves(channel)
                action = "insure" if place == "insurance" else "stand"
                await press(name, place, action)
                assert await moves(channel) == made + 1, f"the old button in {place} made no move"
                await finish(user, channel, rounds + 1)
            await finish(users["Friend"], channels["shared"], 1)  # whose bet was waiting

            rounds = await played("Manager")
            await press("Manager", "finished", "again")
            await finish(manager, channels["finished"], rounds + 1)
            assert await bot.terminate() == 0
        assert "Traceback" not in bot.output
        assert discord.violations == []

        assert await value("SELECT SUM(staked) FROM players") == 0
        assert before < await history()

    assert (await cutcard(database_url, "audit")).status == 0
    for place in (*PLAYERS, "finished"):
        exported = await cutcard(database_url, "export", "--channel", channels[place].id)
        assert await verifies(exported.out.encode())
