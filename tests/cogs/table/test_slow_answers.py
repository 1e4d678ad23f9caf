"""An answer that comes after its acknowledgement goes by another route, with the same buttons."""

from bot.ui.routing.dispatcher import Dispatcher
from tests.cogs.rounds import TWO_WIN, together
from tests.simulated import buttons


async def test_late_answers_keep_their_buttons(club, monkeypatch):
    table = await together(club, TWO_WIN, club.ann, club.bob)
    first_step = Dispatcher._use_servers_language

    async def slowly(dispatcher, ctx):
        await ctx.acknowledge()
        await first_step(dispatcher, ctx)

    monkeypatch.setattr(Dispatcher, "_use_servers_language", slowly)
    for who in club.ann, club.bob:
        await club.press(who, table, "Stand")
    assert "Again" in buttons(club.now(table))

    (review,) = (await club.press(club.ann, table, "Review")).followups
    assert review.ephemeral
    assert "Verify" in buttons(review.message)

    await club.ask(club.ann, "history")
    assert "#1" in buttons(club.channel.history(viewer=club.ann)[-1])
