"""A server's own name for its chips."""

import re

from tests.cogs.panel import setup
from tests.cogs.rounds import WIN, told
from tests.simulated import private
from tests.words.template import marked


async def test_the_currency_can_be_one_of_the_servers_emojis_and_no_other(club):
    coin, gem = (f"<:{n}:{club.guild.create_emoji(n).id}>" for n in ("coin2", "gem"))
    for foreign in (f"<:coin2:{10**18}>", ":gold:"):
        assert "not from this server" in private(await club.manage("settings", chips_name=foreign))
    assert "no digits" in private(await club.manage("settings", chips_name=f"{coin} @everyone"))
    assert f"Currency: {coin}" in private(await club.manage("settings", chips_name=coin))
    assert f"You have 1,000 {coin}." in await told(club, club.bob, "balance")
    await club.play(club.bob, f"100 {coin}", WIN)
    await club.play(club.cy, "50 :coin2:", WIN)
    assert [await club.balance(who) for who in (club.bob, club.cy)] == [900, 950]
    panel = await setup(club)
    await panel.fill("Currency", daily_chips="5")
    assert f"Currency: {coin}" in panel.text
    await panel.fill("Currency", chips_name=":gem:")
    assert f"Currency: {gem}" in panel.text


async def test_a_name_that_contains_all_is_not_taken_for_a_share(club):
    await club.manage("settings", chips_name="medallions")
    granted = await club.manage("grant", member=club.bob, amount="100 medallions")
    assert "who now has 1,100" in private(granted)
    for wrong in ("all medallions", "lots"):
        refusal = private(await club.manage("grant", member=club.bob, amount=wrong))
        assert refusal == "Enter a number, like 100 or 2.5k."
    panel = await setup(club)
    await panel.fill("Currency", daily_chips="50 medallions")
    assert "Saved: Daily gift 50" in panel.text


def test_no_sentence_says_chips_whatever_the_server_calls_them():
    default_name = str(("chip", "chips"))  # shown only where a server has not renamed them
    said = [re.sub("`.*?`", "", str(message.id)) for message in marked()]  # less names of columns
    assert [text for text in said if "chip" in text.lower()] == [default_name]
