"""The bot's time, when the host's clock is wrong or is set."""

import time
from unittest.mock import Mock

import aiohttp
import discord

from bot.host.steady_time import SteadyTime, follow_id, follow_responses
from tests.loopback.fake import FakeDiscord

HOUR_MS = 3_600_000


def test_it_ignores_the_hosts_clock_and_late_presses_but_catches_up_after_sleep(monkeypatch):
    elapsed = Mock(return_value=0)
    steady = SteadyTime(elapsed)
    steady.corrected.listen(corrected := Mock())
    began = steady.now()

    def press(at):
        follow_id(steady, (at - discord.utils.DISCORD_EPOCH) << 22)

    monkeypatch.setattr(time, "time_ns", lambda: 0)
    elapsed.return_value = 5
    press(began - HOUR_MS)
    press(began + 1500)
    assert (steady.now(), corrected.call_count) == (began + 5, 0)
    press(began + HOUR_MS)
    assert (steady.now(), corrected.call_count) == (began + HOUR_MS, 1)


async def test_a_clock_that_starts_wrong_is_set_by_discords_first_good_response(monkeypatch):
    async with FakeDiscord() as fake:
        monkeypatch.setattr(discord.http.Route, "BASE", f"{fake.url}/api/v10")
        for wrong_by in 720 * HOUR_MS, -HOUR_MS, 0:
            with monkeypatch.context() as wrong:
                wrong.setattr(time, "time_ns", Mock(return_value=time.time_ns() + wrong_by * 10**6))
                steady = SteadyTime()
            steady.corrected.listen(corrected := Mock())
            async with aiohttp.ClientSession(trace_configs=[follow_responses(steady)]) as session:
                for token, corrections in ("wrong", 0), (fake.token, bool(wrong_by)):
                    me, headers = f"{fake.url}/api/v10/users/@me", {"Authorization": f"Bot {token}"}
                    (await session.get(me, headers=headers)).release()
                    assert corrected.call_count == corrections
            assert abs(steady.now() - time.time() * 1000) < 10_000
