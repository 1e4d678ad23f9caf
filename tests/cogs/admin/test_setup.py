"""The setup panel, who may press a manager's buttons, and channels of every kind."""

from dataclasses import fields
from unittest.mock import AsyncMock

import discord
import pytest

from bot.engine.rules import KEYS, RULES, Rules
from bot.store.servers import Settings
from cogs.admin.screens.forms import RULE_FORMS
from tests.cogs.panel import Panel, setup
from tests.cogs.rounds import finish, told
from tests.simulated import private


@pytest.fixture(autouse=True)
def quick_edge(monkeypatch):
    monkeypatch.setattr("bot.casino.casino.fresh_edge", lambda rules: (rules.decks - 2) / 1000)


async def stored(club):
    return await club.bot.casino.servers.get(club.guild.id)


async def test_a_new_manager_sets_up_without_the_manual(club):
    panel = await setup(club)
    for fact in ("whole server", "Standard", "House edge: 0.40%", "every channel"):
        assert fact in panel.text
    await panel.choose("preset", "Vegas Strip")
    assert "Saved: 4 decks · No surrender\n" in panel.text
    assert "Vegas Strip · House edge: 0.20%" in panel.text

    await panel.fill("Limits", min_bet="2.5k", max_bet="50,000")
    assert "Saved: Minimum bet 2,500 · Maximum bet 50,000\n" in panel.text
    assert "they get 1,000, and the minimum is 2,500" in panel.text
    await panel.fill("Currency", starting_chips="10k", chips_name="gold", gifts="off")
    assert "Saved: New players get 10,000 · Gifts off · Currency: gold" in panel.text
    assert "⚠️" not in panel.text

    await club.restart()
    await panel.fill("Dealer", decks="1", penetration="50%")
    assert "Custom rules · Players' edge: 0.10%" in panel.text
    assert "favour the players" in panel.text
    await finish(club, club.bob, bet="2500")
    assert await club.balance(club.bob) == 12_500


async def test_the_panel_reaches_every_rule_and_setting(club):
    panel, usual, wanted = await setup(club), Rules().as_dict(), {}
    for name, keys in RULE_FORMS:
        other = {k: next(v for v in RULES[k].values if v != usual[k]) for k in keys}
        await panel.fill(str(name), **{key: str(value) for key, value in other.items()})
        wanted |= other
    assert sorted(wanted) == sorted(KEYS)
    await panel.fill(
        "Currency", starting_chips="0", daily_chips="0", chips_name="gold", gifts="off"
    )
    await panel.press("Daily post")
    await panel.fill("Time zone", time_zone="new york")
    await panel.press("Channels")
    await panel.choose("where", club.channel)
    await panel.press("Back")
    await panel.press("Daily post")
    await panel.choose("where to post", club.channel)
    await panel.press("Back")
    await panel.choose("Choose a language", "de")
    server = await stored(club)
    assert server.rules() == Rules(**wanted)
    for field in fields(Settings):
        assert getattr(server.settings, field.name) != field.default


async def test_a_form_with_a_wrong_answer_names_it_and_saves_nothing(club):
    for label, answers, says in (
        ("Limits", {"min_bet": "lots", "seats": "2"}, "Minimum bet must be a whole number from 1"),
        ("Limits", {"max_bet": "50%"}, "Maximum bet must be"),
        ("Limits", {"min_bet": "20k"}, "cannot be above"),
        ("Pace", {"turn_seconds": "601 s"}, "from 1 to 600"),
        ("Currency", {"daily_chips": "all"}, "Daily gift must be"),
        ("Currency", {"chips_name": "7s", "daily_chips": "1"}, "no digits"),
    ):
        panel = await setup(club)
        await panel.fill(label, **answers)
        assert says in panel.text
    assert "Nothing yet" in private(await club.manage("ledger"))


async def test_a_refused_form_keeps_its_answers_until_the_panel_next_changes(club):
    panel = await setup(club)
    await panel.fill("Limits", min_bet="lots", max_bet="900", seats="2")
    await panel.fill("Limits", min_bet="50")
    assert "Saved: Minimum bet 50 · Maximum bet 900 · 2 seats" in panel.text
    await panel.fill("Dealer", decks="1", penetration="deep")
    await panel.choose("preset", "Vegas Strip")
    await panel.fill("Dealer")
    assert "Nothing changed" in panel.text


async def test_a_forum_has_rules_of_its_own_until_they_are_dropped(club):
    forum, panel = club.guild.create_forum_channel("tables"), await setup(club)
    club.env.backend.create_thread(forum.id, "a post", club.ann.id)

    async def least():
        return private(await club.bob.slash(forum.threads[0], "blackjack play", bet="1"))

    await panel.choose("one channel", forum)
    await panel.fill("Limits")
    assert "Nothing changed" in panel.text
    assert "channel uses the server" in panel.text
    await panel.fill("Limits", min_bet="50")
    assert "50" in await least()
    assert (await stored(club)).rules() == Rules()

    await panel.press("Channels")
    await panel.choose("where", club.channel)
    await panel.press("Back")
    await panel.press("Whole server")
    assert f"keep their own rules: {forum.mention}" in panel.text
    assert f"Nobody can bet in {forum.mention}" in panel.text

    await panel.choose("one channel", forum)
    await panel.press("Delete channel rules")
    assert "Channel rules deleted · Minimum bet 5" in panel.text
    await club.manage("settings", all_channels=True)
    await club.manage("rules", channel=forum, min_bet=70)
    assert "70" in await least()
    assert "not both" in private(await club.manage("rules", channel=forum, scope="server"))


async def test_stage_and_media_channels_can_be_allowed(club):
    stage = club.guild.create_stage_channel("stage")
    assert stage.mention in private(await club.manage("settings", allow_channel=stage))
    panel = await setup(club)
    await panel.press("Channels")
    assert discord.ChannelType.media in panel.menu("where").channel_types
    await panel.press("Allow every channel")
    assert (await stored(club)).settings.channels == ()


async def test_players_are_never_sent_to_a_deleted_channel(club):
    first, second, third = map(club.guild.create_text_channel, "abc")
    for channel in (first, second, third):
        await club.manage("settings", allow_channel=channel)
    await club.manage("rules", channel=first, min_bet=1)
    club.env.backend.delete_channel(first.id)
    await club.env.settle()
    server = await stored(club)
    assert (server.settings.channels, server.channel_rules) == ((second.id, third.id), {})

    club.bot.on_guild_channel_delete = AsyncMock()  # as if the bot were offline
    club.env.backend.delete_channel(second.id)
    await club.restart()
    assert (await told(club, club.bob, "play", bet="5")).endswith(f"Go to {third.mention}.")

    club.env.backend.delete_channel(third.id)
    await club.env.settle()
    assert "deleted" in await told(club, club.bob, "play", bet="5")
    assert "nobody can bet" in (await setup(club)).text
    await club.manage("settings", allow_channel=club.channel)
    assert (await stored(club)).settings.channels == (club.channel.id,)


async def test_a_manager_who_lost_a_role_or_a_permission_is_refused_everywhere(club):
    backend, staff = club.env.backend, club.guild.roles["Staff"]
    await club.manage("grant", member=club.bob, amount="1")
    panel = await setup(club)
    form = await panel.press("Limits")
    opened = {
        "Limits": panel,
        "Reset permanently": Panel(club, await club.manage("reset")),
        "Download CSV": Panel(club, await club.manage("ledger", member=club.bob)),
    }
    backend.edit_role(club.guild.id, staff.id, {"permissions": 0})
    answers = {"min_bet": "9", "max_bet": "9", "seats": ["1"], "tables": ["1"]}
    assert "lost a role" in private(await club.ann.submit_modal(form, answers))
    for label, message in opened.items():
        assert "lost a role" in await message.refusal(label)
    await club.restart()
    assert "Use the command again" in await opened["Reset permanently"].refusal("Reset permanently")
    server = await stored(club)
    assert (server.season, server.rules()) == (0, Rules())


async def test_a_manager_named_under_integrations_works_until_they_lose_a_role(club):
    backend, guild = club.env.backend, club.guild
    (admin,) = [c for c in await club.bot.tree.fetch_commands() if c.name == "blackjack-admin"]
    croupiers, birthday = guild.create_role("Croupiers"), guild.create_role("Birthday")
    guild.set_command_permissions(admin.id, {croupiers: True})
    dee = club.member("Dee", roles=[croupiers])
    panel = Panel(club, await dee.slash(club.channel, "blackjack-admin setup"), dee)
    backend.add_member_role(guild.id, dee.id, birthday.id)
    await panel.choose("preset", "European")
    assert "Saved" in panel.text
    backend.remove_member_role(guild.id, dee.id, croupiers.id)
    assert "lost a role" in private(await panel.choose("preset", "Standard"))
    assert not (await stored(club)).rules().peek


async def test_a_confirmation_lapses_in_five_minutes_and_the_panel_in_an_hour(club):
    panel, reset = await setup(club), Panel(club, await club.manage("reset"))
    await club.env.advance_time(301)
    assert "five minutes" in await reset.refusal("Reset permanently")
    assert (await panel.press("Limits")).modal
    await club.env.advance_time(3300)
    assert "has expired" in await panel.refusal("Limits")
    assert (await stored(club)).season == 0
