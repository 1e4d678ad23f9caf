import asyncio
import errno

import discord
import pytest

from tests.loopback.network import CALLBACK, EDIT_BY_ID, POST_MESSAGE, Network
from tests.loopback.payloads import APPLICATION_ID


@pytest.fixture
def post(channel, http):
    def post(text="x", place=channel):
        return http("POST", f"/channels/{place.id}/messages", {"content": text})

    return post


async def test_a_wrong_token_gets_401(fake):
    async with discord.Client(intents=discord.Intents.none()) as client:
        with pytest.raises(discord.LoginFailure):
            await client.login("wrong")
    assert fake.count("GET /users/@me", status=401) == 1


async def test_an_unknown_route_is_a_violation(http, kinds):
    assert (await http("GET", "/guilds/1/stickers")).status == 404
    assert kinds() == ["unknown route"]


async def test_each_channel_has_its_bucket(fake, post):
    fake.rate_limits.enabled = True
    replies = [await post() for _ in range(6)]
    assert [reply.headers["X-RateLimit-Remaining"] for reply in replies] == list("432100")
    assert [reply.status for reply in replies] == [200] * 5 + [429]
    assert replies[-1].headers["Via"]
    assert 0 < replies[-1].data["retry_after"] <= 5.001
    assert (await post(place=fake.add_channel())).status == 200
    fake.rate_limits.enabled = False
    assert (await post()).status == 200


async def test_discord_py_keeps_to_a_bucket_by_its_headers(fake, bot, channel):
    fake.rate_limits.enabled = True
    fake.rate_limits.buckets[POST_MESSAGE] = (2, 0.05)
    for _ in range(5):
        await bot.at(channel).send("x")
    assert fake.count(POST_MESSAGE) == len(channel.messages) == 5


async def test_the_global_limit_spares_interactions(fake, bot, table, ann, http):
    assert fake.rate_limits.global_per_second == 50
    fake.rate_limits.enabled, fake.rate_limits.global_per_second = True, 2
    replies = await asyncio.gather(*(http("GET", "/users/@me") for _ in range(3)))
    (refused,) = (reply for reply in replies if reply.status == 429)
    assert (refused.data["global"], refused.headers["X-RateLimit-Scope"]) == (True, "global")
    fake.rate_limits.global_per_second = 0
    sent = ann.press(table, "Hit")
    await (await bot.receive()).response.defer()
    original = f"/webhooks/{APPLICATION_ID}/{sent.token}/messages/@original"
    replies = await asyncio.gather(*(http("GET", original) for _ in range(6)))
    assert sorted(reply.status for reply in replies) == [200] * 5 + [429]


async def test_a_fault_meets_only_so_many_matching_requests(fake, channel, post):
    fake.network.fail(EDIT_BY_ID, 500)
    before = fake.network.fail(POST_MESSAGE, 503, times=2)
    fake.network.fail(POST_MESSAGE, 502, after_effect=True)
    assert [(await post(text)).status for text in "abcd"] == [503, 503, 502, 200]
    assert [message.text for message in channel.messages] == ["c", "d"]
    assert [request.body["content"] for request in before.requests] == ["a", "b"]


async def test_discord_py_retries_an_injected_429(fake, bot, table, ann):
    fake.network.rate_limit(CALLBACK, 0.01, times=2)
    ann.press(table, "Hit")
    await (await bot.receive()).response.edit_message(content="at last")
    assert (fake.count(CALLBACK, status=429), table.edits) == (2, 1)


@pytest.mark.parametrize("after_effect", [False, True])
async def test_a_reset_reaches_the_bot_as_one(fake, bot, channel, after_effect):
    fake.network.reset(POST_MESSAGE, after_effect=after_effect)
    with pytest.raises(OSError, match="reset") as caught:
        await bot.at(channel).send("x")
    assert caught.value.errno == errno.ECONNRESET
    assert (len(channel.messages), fake.count(status=0)) == (after_effect, 1)


@pytest.mark.parametrize(("after_effect", "order"), [(False, "ba"), (True, "ab")])
async def test_a_hanging_request_is_overtaken(fake, channel, post, after_effect, order):
    fault = fake.network.hang(POST_MESSAGE, after_effect=after_effect)
    slow = asyncio.create_task(post("a"))
    await fake.until(lambda: fault.hits)
    await post("b")
    assert not slow.done()
    with pytest.raises(TimeoutError):
        await fake.settle(quiet=0, within=0.02)
    fake.network.release()
    await slow
    assert "".join(message.text for message in channel.messages) == order


async def test_a_hook_runs_before_the_effect(fake, channel, post):
    seen = []
    fake.network.on_request(POST_MESSAGE, lambda: seen.append(len(channel.messages)), times=2)
    for _ in range(3):
        await post()
    assert (seen, len(channel.messages)) == ([0, 1], 3)


async def test_jitter_reorders_effects_and_replies(fake, channel, post):
    fake.network.jitter = 0.1
    posts = [asyncio.create_task(post(text)) for text in "abcdefghijkl"]
    replies = [(await reply).data["content"] for reply in asyncio.as_completed(posts)]
    arrivals = [request.body["content"] for request in fake.requests]
    assert arrivals != [message.text for message in channel.messages] != replies


def test_delays_follow_the_seed():
    def delays(seed):
        network = Network(seed, latency=1, jitter=0.5)
        return [network.request_delay() for _ in range(20)]

    assert delays(1) == delays(1) != delays(2)
    assert all(1 <= delay <= 1.5 for delay in delays(1))
