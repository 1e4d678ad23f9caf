"""Who is a manager, and their `rules` and `settings`."""

import pytest

from bot.engine.presets import PRESETS
from bot.engine.rules import FIRST_KEYS
from tests.cogs.rounds import NATURAL, WIN, finish, offered, told
from tests.simulated import private, text

PLAYERS = (
    "match shop play table leave rules help balance daily give leaderboard stats history"
    " verify break mydata train puzzle tournament"
)
MANAGERS = (
    "shop setup status import rules settings grant take ledger ban unban close reset tournament"
)


@pytest.fixture(autouse=True)
def quick_edge(request, monkeypatch):
    """Each new set of rules takes the coach most of a second."""
    if "edge" not in request.node.name:
        monkeypatch.setattr("bot.casino.casino.fresh_edge", lambda _: 0.005)


async def test_managers_commands_need_manage_server_unless_discord_is_told_otherwise(club):
    def commands(who):
        return set(who.available_commands(club.channel))

    players = {f"blackjack {name}" for name in PLAYERS.split()}
    everything = players | {f"blackjack-admin {name}" for name in MANAGERS.split()}
    assert (commands(club.bob), commands(club.ann)) == (players, everything)
    (admin,) = [c for c in await club.bot.tree.fetch_commands() if c.name == "blackjack-admin"]
    (rules,) = [option for option in admin.options if option.name == "rules"]
    assert {option.name for option in rules.options} >= {*FIRST_KEYS, "solo_seconds"}
    club.guild.set_command_permissions(admin.id, {club.bob: True})
    await club.bob.slash(club.channel, "blackjack-admin grant", member=club.cy, amount="1")
    assert await club.balance(club.cy) == 1001


async def test_turn_seconds_sets_a_lone_players_time_too_unless_that_is_given(club):
    both = await club.manage("rules", turn_seconds=30)
    assert "Saved: 30 s to move · 30 s to move when alone" in private(both)
    await club.manage("rules", turn_seconds=20, solo_seconds=90)
    assert "20 s to move · 90 s to move when alone" in private(await club.ask(club.bob, "rules"))
    assert "90-second turn" in club.shows(await club.play(club.bob, cards="TS 6H 8S AC"))


async def test_new_rules_apply_from_the_next_round(club):
    table = await club.play(club.bob, cards="TS 6H 8S AC")
    assert "next round" in private(await club.manage("rules", hit_soft_17=True))
    await club.press(club.bob, table, "Stand")
    assert "balance 1,100" in club.shows(table)
    assert "changed the rules" in private(await club.press(club.bob, table, "Again"))
    club.cards.next("TS 6H 8S AC 4D")
    for label in ("Again", "Stand"):
        await club.press(club.bob, table, label)
    assert "balance 1,000" in club.shows(table)


async def test_a_rounds_rules_freeze_at_its_first_bet(club):
    table = (await club.ask(club.bob, "table")).response
    club.cards.next(NATURAL)
    await club.bet(club.bob, table)
    assert "no bets yet" in private(await club.manage("rules", blackjack_pays="1:1"))
    await club.env.advance_time(16)
    assert await club.balance(club.bob) == 1150
    assert "changed the rules" in private(await club.ask(club.bob, "play", bet="100"))
    await finish(club, club.bob, NATURAL, moves="")
    assert await club.balance(club.bob) == 1250


async def test_rules_show_the_new_edge_and_warn_when_it_favours_players(club):
    usual = private(await club.manage("rules"))
    assert "House edge: 0.33%" in usual
    assert "Saved" not in usual
    assert "favour the players" in private(await club.manage("rules", decks=1))


async def test_presets_set_the_rules_of_play_and_a_key_overrides_them(club):
    released = ["Standard", "Vegas Strip", "Atlantic City", "European", "Single deck"]
    assert list(PRESETS) == [*released, "Las Vegas"]
    await club.manage("rules", min_bet=50)
    for preset, says in zip(
        PRESETS, ("6 decks", "4 decks", "8 decks", "no hole card", "1 deck ·", "6:5"), strict=True
    ):
        assert says in private(await club.manage("rules", preset=preset))
    shown = private(await club.manage("rules", preset="European", decks=2))
    for fact in ("2 decks", "no hole card", "Minimum bet 50"):
        assert fact in shown
    assert "Surrender" not in offered(club, await club.play(club.bob, cards="TS 9H 6S"))


async def test_impossible_rules_are_refused_and_nothing_is_saved(club):
    assert "cannot be above" in private(await club.manage("rules", min_bet=20_000, decks=2))
    assert "6 decks" in private(await club.manage("rules"))
    assert "Nothing yet" in private(await club.manage("ledger"))


async def test_a_thread_follows_its_channel_and_a_channel_the_server(club):
    async def least(place):
        answer = await club.bob.slash(place, "blackjack play", bet="1")
        return private(answer).split("from ")[1].split()[0]

    thread, other = club.new_thread(), club.guild.create_text_channel("lounge")
    await club.manage("rules", min_bet=50)
    default = private(await club.manage("rules", scope="server", min_bet=20))
    assert club.channel.mention in default
    await club.restart()
    assert [await least(place) for place in (club.channel, thread, other)] == ["50", "50", "20"]
    assert club.channel.mention in private(await club.ann.slash(thread, "blackjack-admin rules"))
    assert "channel uses the server" in private(await club.manage("rules", restore=True))
    assert await least(thread) == "20"


async def test_only_allowed_channels_and_their_threads_take_bets(club):
    casino, thread = club.channel, club.new_thread()
    club.channel = club.guild.create_text_channel("lounge")
    table = await club.play(club.bob, cards=WIN)
    await club.manage("settings", allow_channel=casino)
    await club.press(club.bob, table, "Stand")
    for label in ("Again", "Bet"):
        assert casino.mention in private(await club.press(club.bob, table, label))
    assert casino.mention in await told(club, club.bob, "play", bet="5")
    assert casino.mention in await told(club, club.cy, "table")
    assert "not on the list" in private(await club.manage("settings", remove_channel=club.channel))
    assert "only allowed" in private(await club.manage("settings", remove_channel=casino))
    lounge, club.channel = club.channel, thread
    await finish(club, club.bob)
    await club.manage("settings", all_channels=True)
    club.channel = lounge
    await finish(club, club.bob)
    assert await club.balance(club.bob) == 1300


async def test_settings_change_the_chips_and_their_name(club):
    table = await club.play(club.bob, cards=WIN)
    await club.manage("settings", starting_chips=40, daily_chips=7, chips_name="  gold   coins ")
    await club.press(club.bob, table, "Stand")
    assert "balance 1,100" in club.shows(table)
    await club.restart()
    assert "7 gold coins. You now have 47" in await told(club, club.cy, "daily")
    assert "balance 67" in text(await finish(club, club.cy, bet="20 gold coins"))
    for name in ("7s", " ", "\u200b", "\u202e"):
        assert "no digits" in private(await club.manage("settings", chips_name=name))


async def test_a_time_zone_is_suggested_and_can_be_typed_as_a_city(club):
    for command in ("settings", "tournament"):
        name = f"blackjack-admin {command}"
        (choice,) = await club.ann.autocomplete(club.channel, name, "time_zone", "São P")
        assert choice["value"] == "America/Sao_Paulo"
    assert len(await club.ann.autocomplete(club.channel, name, "time_zone", "a")) == 25
    assert "Time zone: UTC" in private(await club.manage("settings"))
    for unknown in ("Mars", "EST", "Etc/GMT+2", "Central"):
        assert "don't know that" in private(await club.manage("settings", time_zone=unknown))
    saved = private(await club.manage("settings", time_zone="berlin"))
    assert "Saved: Time zone: Europe/Berlin" in saved
