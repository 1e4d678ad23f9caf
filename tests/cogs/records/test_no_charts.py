"""A machine on which no chart can be drawn."""

from bot.store.faults import Fault
from tests.cogs.rounds import finish, record, told


async def test_rules_and_stats_send_their_figures(club):
    async def run(job, *args):
        if job.__name__.endswith("_png"):
            raise Fault("The job failed.", "a read-only filesystem")
        return job(*args)

    club.bot.casino.slow_worker.run = run
    await finish(club, club.ann)
    assert "0.33%" in await told(club, club.ann, "rules")
    assert "+100" in await record(club, club.ann)
