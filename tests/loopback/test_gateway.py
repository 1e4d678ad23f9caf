import asyncio

import pytest


@pytest.fixture
def identify(fake, http):
    """Send an IDENTIFY on a socket of its own, and give the answer's opcode or close code."""

    async def identify(shard=0, count=1, token=fake.token):
        async with http.session.ws_connect(fake.gateway.url) as socket:
            await socket.receive_json()
            await socket.send_json({"op": 2, "d": {"token": token, "shard": [shard, count]}})
            frame = await socket.receive()
            return socket.close_code if socket.closed else frame.json()["op"]

    return identify


async def test_a_resume_replays_what_was_missed_once_and_in_order(fake, bot, table, ann):
    ann.press(table, custom_id="seen")
    await bot.receive()
    ann.press(table, custom_id="in flight")
    fake.gateway.drop()
    ann.press(table, custom_id="while away")
    await fake.until(lambda: fake.gateway.resumes)
    ann.press(table, custom_id="after")
    got = [(await bot.receive()).data["custom_id"] for _ in range(3)]
    assert got == ["in flight", "while away", "after"]
    assert len(fake.gateway.identifies) == 1


async def test_a_lost_session_needs_a_new_login_and_loses_events(fake, bot, table, ann):
    fake.gateway.drop(resumable=False)
    ann.press(table, custom_id="lost")
    await fake.until(lambda: len(fake.gateway.identifies) == 2)
    ann.press(table, custom_id="after")
    assert (await bot.receive()).data["custom_id"] == "after"


async def test_heartbeats_are_acknowledged(fake, http):
    async with http.session.ws_connect(fake.gateway.url) as socket:
        assert (await socket.receive_json())["d"] == {"heartbeat_interval": 41250}
        await socket.send_json({"op": 1, "d": None})
        assert (await socket.receive_json())["op"] == 11


async def test_delayed_events_keep_their_order(fake, bot, table, ann):
    fake.network.event_latency, fake.network.event_jitter = 0.1, 0.05
    sent = [ann.press(table, "Hit") for _ in range(8)]
    await asyncio.sleep(0.02)
    assert bot.inbox.empty()
    assert [(await bot.receive()).id for _ in sent] == [press.id for press in sent]


async def test_events_go_to_the_shard_of_their_server(fake, http):
    guilds = [fake.add_guild() for _ in range(2)]
    sockets = [await http.session.ws_connect(fake.gateway.url) for _ in guilds]
    for shard, socket in enumerate(sockets):
        await socket.send_json({"op": 2, "d": {"token": fake.token, "shard": [shard, 2]}})
    await fake.until(lambda: fake.gateway.shards == [0, 1])
    channels = [guild.add_channel() for guild in guilds]
    for socket, channel in zip(sockets, channels, strict=True):
        _, ready, _, created = [(await socket.receive_json())["d"] for _ in range(4)]
        assert [guild["id"] for guild in ready["guilds"]] == [str(channel.guild.id)]
        assert created["id"] == str(channel.id)
    fake.gateway.drop(0)
    assert fake.gateway.shards == [1]


async def test_bad_logins_are_closed(identify):
    assert (await identify(token="wrong"), await identify(2, 2)) == (4004, 4010)


async def test_logins_run_out_and_come_back(fake, http, identify, kinds):
    async def limit():
        return (await http("GET", "/gateway/bot")).data["session_start_limit"]

    fake.gateway.set_logins(1, reset_after=60, max_concurrency=16)
    assert await identify() == 0
    now = await limit()
    assert (now["remaining"], now["max_concurrency"]) == (0, 16)
    assert 1000 < now["reset_after"] <= 60_000
    assert (await identify(), kinds()) == (4004, ["no logins left"])
    fake.gateway.set_logins(0, reset_after=0)
    assert (await limit())["remaining"] == 1000


async def test_logins_can_be_made_to_keep_their_distance(fake, identify, kinds):
    fake.gateway.identify_seconds = 5
    fake.gateway.set_logins(1000, max_concurrency=2)
    assert [await identify(shard, 4) for shard in range(3)] == [0, 0, 9]
    assert kinds() == ["identify too soon"]
