"""The shop and the welcome, where they need a gateway, hidden channels or a sudden stop."""

import asyncio

import pytest

from bot.store.places import PERSONAL
from bot.ui.images import card_emojis
from tests.loopback import payloads
from tests.loopback.payloads import APPLICATION_ID, MANAGE_GUILD, MANAGE_ROLES
from tests.process.in_process import venue_in_process
from tests.process.unhurried import PATIENCE
from tests.process.venue import said

GIVE, UPLOAD = "PUT /guilds/*/members/*/roles/*", "POST /applications/*/emojis"


async def stocked(venue):
    """Put a role on sale. Return it, a way to offer it again, and a way to press its Buy."""
    discord, channel = venue.discord, venue.discord.add_channel()
    manager, ann = discord.add_user("Manager", permissions=MANAGE_GUILD), discord.add_user()
    role = channel.guild.add_role("Regular")
    channel.guild.add_role("Keepers", MANAGE_ROLES, [APPLICATION_ID, manager.id])
    await venue.restart()  # to hear of the roles

    def offer():
        return manager.command(channel, "blackjack-admin shop", role=role, price="300")

    await offer()
    shop = await ann.command(channel, "blackjack shop").answer(PATIENCE)
    await ann.choose(shop, f"role:{role.id}")
    return role, offer, lambda: ann.press(shop, "Buy for 300")


@pytest.mark.parametrize(
    ("was_given", "gains_powers", "balance"),
    [(False, False, 700), (True, True, 700), (False, True, 1000)],
)
async def test_a_stop_after_paying_ends_with_the_role_or_the_chips(
    tmp_path, was_given, gains_powers, balance
):
    async with venue_in_process(tmp_path) as venue:
        role, _, buy = await stocked(venue)
        hung = venue.network.hang(GIVE, after_effect=was_given)
        buyer = buy().user
        await venue.until(lambda: hung.hits)
        await asyncio.sleep(2.5)  # until the press has been acknowledged
        assert venue.sql("SELECT state FROM purchases") == [("waiting",)]
        role.permissions = MANAGE_GUILD * gains_powers
        await venue.restart()
        await venue.until(lambda: not venue.sql("SELECT 1 FROM jobs WHERE kind LIKE 'shop%'"))
        assert role.holders == ({buyer.id} if balance == 700 else set())
        assert venue.sql("SELECT balance FROM players WHERE has_wallet = 1") == [(balance * 100,)]


async def test_a_newly_hidden_channel_stops_sales_until_a_manager_vouches_for_it(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        role, offer, buy = await stocked(venue)
        staff = venue.discord.add_channel("staff")
        staff.revoke_access()
        await asyncio.sleep(2)
        assert f"permissions of <@&{role.id}> in <#{staff.id}>" in await said(buy())
        assert not venue.sql("SELECT 1 FROM purchases")
        asked = offer()
        question = await asked.answer(PATIENCE)
        await asyncio.sleep(2)
        await asked.user.press(question, "Use this role")
        buy()
        await venue.until(lambda: role.holders)


async def test_a_personal_wallet_buys_a_back_but_sees_no_servers_roles(tmp_path):
    async with venue_in_process(tmp_path) as venue:
        chat, ann = venue.discord.add_chat(with_bot=True), venue.discord.add_user()
        venue.sql(
            "INSERT INTO servers (guild, settings) VALUES (?, ?)", PERSONAL, '{"daily_chips": 100}'
        )
        await stocked(venue)
        shop = await ann.command(chat, "blackjack shop").answer(PATIENCE)
        assert "<@&" not in shop.text
        await ann.choose(shop, "back:1")
        await ann.press(shop, "Buy for 7")
        table = await ann.command(chat, "blackjack play", bet="100").answer(PATIENCE)
        assert "<:back1:" in table.text


async def test_an_upgrade_keeps_its_cards_while_the_new_backs_go_up(tmp_path, monkeypatch):
    monkeypatch.setattr(card_emojis, "_draw", lambda _: b"\x89PNG\r\n\x1a\n")
    async with venue_in_process(tmp_path) as venue:
        fake = venue.discord
        for key in list(fake.emojis)[53:]:
            del fake.emojis[key]
        fake.rate_limits.buckets[UPLOAD] = 1, 20
        await venue.restart()
        user, table = await venue.dealt()
        venue.sql("UPDATE players SET card_back = 5")
        await user.command(fake.add_channel(), "blackjack play", bet="100").answer(PATIENCE)
        assert ("<:back:" in table.text, len(fake.emojis) < 58) == (True, True)
        await asyncio.sleep(120)
        shown = await user.command(fake.add_channel(), "blackjack play", bet="100").answer(PATIENCE)
        assert "<:back5:" in shown.text


@pytest.fixture
def system_channels(monkeypatch):
    """Make each server's first channel its system channel."""
    plain = payloads.guild

    def with_one(server):
        first = [str(channel.id) for channel in server.channels[:1]]
        return plain(server) | {"system_channel_id": next(iter(first), None)}

    monkeypatch.setattr(payloads, "guild", with_one)


def without_the_bot(discord):
    guild = discord.add_guild()
    guild.remove_bot()
    return guild.add_channel("general")


async def test_one_welcome_when_added_and_none_ever_after(tmp_path, system_channels, monkeypatch):
    async with venue_in_process(tmp_path) as venue:
        discord, old = venue.discord, venue.discord.add_channel()
        new, shut = without_the_bot(discord), without_the_bot(discord)
        shut.revoke_access(payloads.SEND_MESSAGES)
        await asyncio.sleep(5)
        for channel in (new, shut):
            channel.guild.add_bot()
        (welcome,) = await venue.until(lambda: new.messages)

        async def outage():
            for guild in (old.guild, new.guild):
                guild.publish("GUILD_DELETE", {"id": str(guild.id), "unavailable": True})
                guild.publish("GUILD_CREATE", payloads.guild(guild))
            await asyncio.sleep(5)

        await outage()
        monkeypatch.setattr("tests.loopback.routes_channels.NONCE_SECONDS", 0)
        await venue.restart()
        discord.gateway.drop(resumable=False)
        await asyncio.sleep(130)
        await outage()
        assert (old.messages, new.messages, discord.count(status=403)) == ([], [welcome], 0)

        ann, bob = discord.add_user("Ann", permissions=MANAGE_GUILD), discord.add_user()
        assert "Only a manager" in await said(bob.press(welcome, "Setup"))
        assert "Settings" in await said(ann.press(welcome, "Setup"))
        assert "Blackjack is here" in welcome.text
        assert "Match" in (await discord.add_user().press(welcome, "Match").answer(PATIENCE)).text
        assert "Dealer" in (await discord.add_user().press(welcome, "Play").answer(PATIENCE)).text
