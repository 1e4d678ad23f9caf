"""A seed is shown back, counts only once, and is never lost in silence."""

import pytest

from bot.cli import main
from tests.cogs.rounds import DAY, told
from tests.cogs.seeding import last_seal, play_out, set_seed
from tests.cogs.tournaments.holding import Entrant, start
from tests.simulated import open_club, private

DROPPED = "Your seed for round 2 was dropped at table 1."


async def a_round(club, who, **options):
    """Play a round from `play`. Return what came in private with its cards."""
    answer = await club.ask(who, "play", bet="100", **options)
    await play_out(club, answer.response, who)
    return "\n".join(note.content for note in answer.followups)


async def test_a_seed_is_shown_back_as_it_was_typed(club):
    early = await a_round(club, club.ann, seed="too soon")
    assert "`too soon` is in **round 1 at table 1**. Your seed proves nothing" in early
    shown = await set_seed(club, club.ann, " two  *stars*: @everyone ")
    assert "Your seed `two  *stars*: @everyone` is set" in shown.response.content
    typed = await a_round(club, club.ann, seed="a `tick`")
    assert "a \\`tick\\` is in **round 2" in typed
    assert last_seal(shown) in typed


async def test_a_reused_seed_proves_nothing_in_discord_or_from_its_file(
    database_url, tmp_path, capsys
):
    async with open_club(database_url, workers=False) as club:
        await a_round(club, club.ann)
        for _ in range(2):  # twice for one seal is no reuse
            assert "is set" in private(await set_seed(club, club.ann, "lucky"))
        assert "proves nothing" not in await a_round(club, club.ann, seed="lucky")
        assert "used before" in private(await set_seed(club, club.ann, "lucky"))
        await set_seed(club, club.ann, "never dealt")
        await club.restart()
        assert "used before" in private(await set_seed(club, club.ann, "never dealt"))

        seal = last_seal(await club.ask(club.ann, "verify"))
        assert "Your seed proves nothing" in await a_round(club, club.ann, seed="lucky")
        answer = await club.ask(club.ann, "verify")
        assert "or used before" in private(answer)
        assert "order proved" not in private(answer)
        (file := tmp_path / "round.json").write_bytes(club.download(answer)[1])
        assert main(["verify", str(file), "--seal", seal, "--seed", "lucky"]) == 0
        assert "before the seal or used before" in capsys.readouterr().out


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_player_is_told_once_that_someone_else_took_their_round(club, restarts):
    await a_round(club, club.ann)
    await set_seed(club, club.ann, "mine")
    await club.env.advance_time(70)
    await a_round(club, club.bob)
    if restarts:
        await club.restart()
    assert f"{DROPPED} That round was dealt without your seed." in await a_round(club, club.ann)
    assert not await a_round(club, club.ann)


async def test_new_rules_that_drop_a_seed_say_so_before_anything_is_bet(club):
    await a_round(club, club.ann)
    await set_seed(club, club.ann, "mine")
    await club.manage("rules", hit_soft_17=True)
    stopped = await told(club, club.ann, "play", bet="100")
    assert "Nothing was bet" in stopped
    assert f"{DROPPED} The rules changed" in stopped


async def test_a_seed_that_is_dealt_or_still_waits_brings_no_news(club):
    await a_round(club, club.ann)
    await set_seed(club, club.ann, "mine")
    await club.manage("rules", seats=3)
    assert "dropped" not in await told(club, club.ann, "verify")
    assert not await a_round(club, club.ann)
    await club.restart()
    assert not await a_round(club, club.ann)


async def test_a_seed_left_at_a_tournament_that_has_ended_is_told_of_at_another_table(club):
    ann = await Entrant.enter(club, club.ann, await start(club))
    await ann.play("")
    await set_seed(club, club.ann, "mine")
    await club.env.advance_time(2 * DAY)
    await club.restart()
    assert "was dropped at tournament 1" in await a_round(club, club.ann)
