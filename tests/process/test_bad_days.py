"""A Discord that is slow, silent, away or strict with uploads."""

import asyncio
import math

import pytest

from bot.casino import scheduler
from bot.host import gateway
from bot.ui.delivery.patience import Patience
from bot.ui.images import card_emojis
from tests.loopback.world import DISCORD_EPOCH_MS
from tests.process.in_process import venue_in_process
from tests.process.venue import said

UPLOAD = "POST /applications/*/emojis"


@pytest.fixture
async def venue(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        yield venue


def test_patience_allows_for_a_slow_discord_and_a_late_event():
    now = 1_800_000_000_000
    patience = Patience(lambda: now)

    def made(ms_ago):
        return (now - ms_ago - 3_600_000 - DISCORD_EPOCH_MS) << 22  # our clock is an hour fast

    assert patience.seconds(made(0)) == 1.5
    assert patience.seconds(made(2000)) == 0.5
    patience.note_request(2)
    patience.note_request(0.1)
    assert patience.seconds(made(0)) == 0.5
    assert patience.seconds(made(1000)) == 0.2
    now += 30_000
    assert patience.seconds(made(0)) == 1.5


async def test_presses_that_queue_behind_a_slow_one_are_acknowledged_in_time(venue):
    users, table = await venue.full_table()
    venue.network.hang("POST /interactions/*", 2, times=7)
    await asyncio.gather(*(user.press(table, "Stand") for user in users))
    await table.until(lambda _: "Again" in table.labels)


async def test_a_file_is_uploaded_after_the_acknowledgement(venue):
    user, table = await venue.dealt()
    await user.command(table.channel, "blackjack mydata")
    download = user.press(user.ephemeral[-1], "Download")
    await said(download)
    assert download.callback_type == 5
    assert download.original.picture.files[0].data

    download = user.press(user.ephemeral[0], "Download")
    venue.network.fail(f"PATCH /webhooks/*/{download.token}/*", 413, code=40005)
    assert "did not accept the file" in await said(download)
    assert not any(request.uploads for request in venue.discord.requests if "callb" in request.line)


async def test_nobody_times_out_on_a_silent_gateway(venue, monkeypatch):
    monkeypatch.setattr(gateway, "_RECENT_SECONDS", 0.1)
    fake, channel = venue.discord, venue.discord.add_channel()
    await venue.set_rules(channel, turn_seconds=1)
    await venue.dealt(channel)
    await venue.until(lambda: venue.events(channel, "moved"))  # a quiet gateway is not a dead one
    assert (fake.gateway.resumes, venue.events(channel, "paused")) == (0, 0)

    monkeypatch.setattr(gateway, "_SILENT_SECONDS", 0.2)
    user, table = await venue.dealt(channel)
    fake.gateway.silence()
    await user.press(table, "Hit")  # which Discord replays to the next connection
    assert (fake.gateway.resumes, venue.events(channel, "paused")) == (1, 1)
    assert venue.events(channel, "moved") == 2


def test_the_wait_between_reconnections_stays_short():
    backoff = gateway.ShortBackoff()
    waits = [backoff.delay() for _ in range(200)]
    assert waits[0] <= 2
    assert 10 < sum(waits) / 200 < max(waits) <= 20


async def test_an_outage_costs_one_login_and_none_of_the_last_hundred(venue, monkeypatch):
    monkeypatch.setattr(gateway, "_LONGEST_BACKOFF_SECONDS", 0.01)
    fake = venue.discord
    for logins, how in enumerate(["503", "hang up"], 2):
        with fake.gateway.outage(how):
            fake.gateway.turned_away = 0
            await venue.until(lambda: fake.gateway.turned_away > 12)
        await venue.until(lambda: venue.bot.online_shards)
        assert len(fake.gateway.identifies) == logins

    fake.gateway.set_logins(99, reset_after=0.5)
    fake.gateway.drop(resumable=False)
    await venue.until(lambda: len(fake.gateway.identifies) == 4)
    assert fake.gateway.describe()["session_start_limit"]["remaining"] == 999


async def test_a_connection_that_hangs_or_never_greets_is_given_up(venue, monkeypatch):
    monkeypatch.setattr(gateway, "_HANDSHAKE_SECONDS", 0.2)
    monkeypatch.setattr(gateway, "_LONGEST_BACKOFF_SECONDS", 0.01)
    with venue.discord.gateway.outage(), pytest.raises(TimeoutError):
        await venue.bot.http.ws_connect(venue.discord.gateway.url)
    await venue.until(lambda: venue.bot.online_shards)
    with venue.discord.gateway.outage("mute"):
        await venue.until(lambda: venue.discord.gateway.turned_away > 1)
    await venue.until(lambda: venue.bot.online_shards)


async def test_all_the_card_art_goes_up_however_long_discord_asks_to_wait(venue, monkeypatch):
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", (0.01,))
    monkeypatch.setattr(card_emojis, "_draw", lambda _: b"\x89PNG\r\n\x1a\n")
    fake, cards = venue.discord, card_emojis.CardEmojis()
    venue.bot.cards = cards
    fake.emojis.clear()
    fake.rate_limits.global_per_second = math.inf
    fake.rate_limits.buckets[UPLOAD] = 40, 35  # longer than the bot's own client would wait
    venue.network.fail(UPLOAD, 503, times=6, after_effect=True)
    limit = venue.network.rate_limit(UPLOAD, 0.3)
    venue.bot._publish()
    await venue.until(lambda: len(fake.emojis) == 58)
    assert (cards.ready, len(fake.emojis)) == (True, 58)
    uploads = [request for request in fake.requests if request.route == UPLOAD]
    refused = uploads.index(limit.requests[0])
    assert uploads[refused + 1].at - uploads[refused].at >= 0.3
    assert len(uploads) == 59
