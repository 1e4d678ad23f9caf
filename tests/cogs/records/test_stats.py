"""`stats`."""

import asyncio

import pytest

from tests.cogs.rounds import (
    LOSS,
    NATURAL,
    PUSH,
    SIXTEEN,
    figure,
    finish,
    open_record,
    record,
)
from tests.simulated import open_club, private


async def test_hinted_and_timed_out_moves_do_not_count_towards_accuracy(club):
    await finish(club, club.ann, SIXTEEN, moves="Hint Hit Stand")
    table = await club.play(club.ann, cards="2S TH 3S KC")
    await club.env.advance_time(601)
    review = private(await club.press(club.ann, table, "Review"))
    assert "out of time" in review
    assert "You made no mistakes" in review
    assert "❌" not in review
    stats = await record(club, club.ann)
    assert "100.0% of 1 move." in stats
    assert "Most common" not in stats
    assert figure("Automatic moves", stats) < -20


async def test_stats_tell_the_record_and_split_the_result(database_url):
    async with open_club(database_url, workers=False) as club:
        await finish(club, club.ann, NATURAL, moves="")
        costs = []
        for _ in range(2):
            table = await finish(club, club.ann, SIXTEEN, moves="Hit Stand")
            costs.append(figure("Cost", private(await club.press(club.ann, table, "Review"))))
        await finish(club, club.ann, PUSH)
        await finish(club, club.ann, LOSS, perfect_pairs="10")
        answer = await open_record(club, club.bob, member=club.ann)
        stats = private(answer)
        assert club.download(answer)[1].startswith(b"\x89PNG")
    counts = ["Wins", "Even", "Losses", "Blackjacks", "Biggest win", "won", "lost"]
    assert [figure(label, stats) for label in counts] == [3, 1, 1, 1, 150, 3, 1]
    assert "+240 after 5 rounds" in stats
    assert "66.6% of 6 moves" in stats
    assert "Hit on hard 16 against 6, where Stand was better (2 times)" in stats
    luck, mistakes, edge = (figure(part, stats) for part in ("Luck", "Mistakes", "House edge"))
    assert luck + mistakes + edge == pytest.approx(240)
    assert mistakes == pytest.approx(-sum(costs), abs=0.02)
    assert edge == pytest.approx(-500 * 0.0033 - 10 * 19 / 311, abs=0.05)


async def test_a_mistake_made_once_is_not_the_commonest(club):
    await finish(club, club.ann, SIXTEEN, moves="Hit Stand")
    stats = await record(club, club.ann)
    assert "50.0% of 2" in stats
    assert "Most common" not in stats


async def test_the_figures_go_first_and_a_slow_chart_follows(club, monkeypatch):
    async def run(job, *args):
        if job.__name__ == "result_png":
            await asyncio.sleep(0.05)
            told_first.append(len(club.channel.history(viewer=club.ann)) == 3)
        return job(*args)

    told_first, club.bot.casino.slow_worker.run = [], run
    monkeypatch.setattr("cogs.records.cog._CHART_SECONDS", 0)
    await finish(club, club.ann)
    shown = club.now((await open_record(club, club.ann)).response, club.ann)
    assert (told_first, len(shown.attachments)) == ([True], 1)
