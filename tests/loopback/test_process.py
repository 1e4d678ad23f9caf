import asyncio
import json
import signal

import pytest

from tests.loopback.fake import FakeDiscord
from tests.loopback.launch import loopback_address
from tests.loopback.network import CALLBACK
from tests.loopback.process import BotExited, BotProcess

SHARD = """
import os, discord
shard = int(os.environ["SHARD_IDS"])
bot = discord.AutoShardedClient(intents=discord.Intents.none(), shard_ids=[shard], shard_count=2)

@bot.event
async def on_interaction(interaction):
    await interaction.response.send_message(str(os.getpid()))

bot.run(os.environ["DISCORD_TOKEN"])
"""


@pytest.fixture
async def fake():
    """On the real clock, as other processes are, and with time for a busy machine to answer."""
    async with FakeDiscord(rate_limits=False, acknowledge_seconds=60) as fake:
        yield fake


async def test_the_floor_survives_a_kill_before_its_answer(fake, channel, ann, tmp_path):
    async with BotProcess(fake, "benchmarks.floor", cwd=tmp_path) as bot:
        table = await ann.command(channel, "blackjack play", bet="100").answer()
        await ann.press(table, "Hit")
        fake.network.on_request(CALLBACK, bot.kill, drop=True)
        ann.press(table, "Hit")
        assert await bot.wait() == -signal.SIGKILL
        assert table.edits == 1

        button = {"type": 2, "style": 3, "label": "Again", "custom_id": "x" * 30}
        row = {"type": 1, "components": [button]}
        picture = {"embeds": [{"title": "Copied"}], "components": [row]}
        bot.env["FLOOR_PICTURES"] = json.dumps([picture])
        await bot.start()
        await ann.press(table, "Hit")
        assert (table.text, len(table.button("Again").custom_id)) == ("Copied", 30)
        assert await bot.terminate() == -signal.SIGTERM
    assert bot.output.count("has connected to Gateway") == len(fake.gateway.identifies) == 2
    assert fake.violations == []


async def test_two_processes_share_the_servers(fake, ann, tmp_path):
    (tmp_path / "shard.py").write_text(SHARD)
    messages = [ann.say(fake.add_guild().add_channel()) for _ in range(4)]
    even, odd = (
        BotProcess(fake, "shard", cwd=tmp_path, env={"SHARD_IDS": n}, ready=False) for n in "01"
    )
    async with even, odd:
        await asyncio.gather(even.ready(), odd.ready())
        answers = [await ann.press(message, custom_id="who").answer() for message in messages]
    assert [int(answer.text) for answer in answers] == [even.pid, odd.pid] * 2
    assert fake.violations == []


async def test_an_early_exit_is_reported_with_its_output(fake, tmp_path):
    (tmp_path / "quitter.py").write_text(
        "import os, sys\nprint(__name__, sys.argv[1:], os.environ['WORD'])\nsys.exit(3)"
    )
    with pytest.raises(BotExited, match=r"status 3:\n__main__ \['run'\] hello"):
        await BotProcess(fake, "quitter", "run", cwd=tmp_path, env={"WORD": "hello"}).start()


@pytest.mark.parametrize(
    "url", ["http://example.invalid", "http://127.0.0.1@example.invalid", "http://192.0.2.1", ""]
)
def test_only_a_loopback_url_is_taken(url):
    assert loopback_address("http://127.0.0.1:8000/") == "127.0.0.1:8000"
    with pytest.raises(ValueError, match="not a loopback URL"):
        loopback_address(url)
