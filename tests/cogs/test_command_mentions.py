"""A command that a message names can be tapped."""

from types import SimpleNamespace

import discord

from bot.ui.delivery.command_mentions import with_mentions
from bot.ui.text import plain

CLIENT = SimpleNamespace(command_ids={"blackjack play": "7"})
PLAY = "`/blackjack play`"


async def test_mentions_hold_discords_id_whether_or_not_this_start_synced(club):
    (players,) = [c for c in await club.bot.tree.fetch_commands() if c.name == "blackjack"]
    for _ in range(2):
        refusal = await club.ask(club.bob, "play", bet="5000")
        assert f"</blackjack daily:{players.id}>" in refusal.response.content
        await club.restart()


def test_only_known_commands_in_our_own_text_become_mentions():
    def sent(text, client=CLIENT):
        return with_mentions(client, {"content": text})["content"]

    assert sent(f"{PLAY} or `/blackjack play bet:5`") == (
        "</blackjack play:7> or </blackjack play:7> `bet:5`"
    )
    for text in (plain(PLAY), "`/blackjack gone`", PLAY.ljust(2000, "x")):
        assert sent(text) == text
    assert sent(PLAY, SimpleNamespace(command_ids={})) == PLAY


def test_an_embed_gets_mentions_where_they_show_and_fit():
    full = PLAY.ljust(1024, "x")
    embed = discord.Embed(title=PLAY, description=PLAY)
    embed.add_field(name=PLAY, value=PLAY).add_field(name="Full", value=full)
    sent = with_mentions(CLIENT, {"embed": embed})["embed"]
    assert (sent.title, sent.description) == (PLAY, "</blackjack play:7>")
    assert [(f.name, f.value) for f in sent.fields] == [(PLAY, sent.description), ("Full", full)]
    assert embed.fields[0].value == PLAY

    embed.description = "🂡" * 2000
    embed.set_footer(text="x" * (4000 - len(embed)))
    assert with_mentions(CLIENT, {"embed": embed})["embed"].fields[0].value == PLAY
