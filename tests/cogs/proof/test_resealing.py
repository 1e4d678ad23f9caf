"""A database can come back from any copy, so no secret from before a start deals a new round."""

import json
import shutil

import pytest

from bot.cli import main
from tests.cogs.direct import in_dm
from tests.cogs.rounds import told
from tests.cogs.seeding import last_seal, play_out, set_seed
from tests.cogs.tournaments.holding import Entrant, start
from tests.simulated import private
from tests.store.commands import cutcard

DROPPED = "Your seed for round 2 was dropped"


async def snapshot(club, folder):
    """Copy the database's files as a provider would. Return a way to put them back."""
    live = club.database.path
    folder.mkdir()
    for file in live.parent.glob(f"{live.name}*"):
        shutil.copy(file, folder)

    async def put_back():
        await club.bot.casino.close()
        await club.database.close()
        shutil.copytree(folder, live.parent, dirs_exist_ok=True)
        await club.restart()

    return put_back


async def secret_of_last_round(club):
    transcript = json.loads(club.download(await club.ask(club.ann, "verify"))[1])
    return transcript["round"], transcript["events"][-1]["secret"]


async def shared_table_with_anns_bet(club, **options):
    table = (await club.ask(club.ann, "table")).response
    for player in (club.ann, club.bob):
        await club.bet(player, table)
    await club.env.advance_time(16)
    await play_out(club, table, club.ann, club.bob)
    return await club.play(club.ann, **options)


@pytest.mark.parametrize("copied", ["between rounds", "during a hand", "with a bet waiting"])
async def test_a_published_secret_never_deals_again_from_a_copy(club, tmp_path, copied):
    if copied == "with a bet waiting":
        table = await shared_table_with_anns_bet(club)
    else:
        table = await club.play(club.ann)
    if copied == "between rounds":
        await play_out(club, table, club.ann)
    put_back = await snapshot(club, tmp_path / "copy")

    async def play_round_two():
        if copied == "with a bet waiting":
            await club.env.advance_time(16)
        else:
            if copied == "during a hand":
                await play_out(club, (await club.ask(club.ann, "table")).response, club.ann)
            await club.play(club.ann)
        await play_out(club, (await club.ask(club.ann, "table")).response, club.ann)
        return await secret_of_last_round(club)

    _, published = await play_round_two()
    await put_back()
    number, secret = await play_round_two()
    assert (number, secret == published) == (2, False)


async def test_a_player_is_told_once_of_a_dropped_seed_and_can_set_another(club, tmp_path, capsys):
    table = await club.play(club.ann)
    await play_out(club, table, club.ann)
    old = last_seal(await set_seed(club, club.ann, "first"))
    await club.restart()
    shown = await told(club, club.ann, "verify")
    assert DROPPED in shown
    assert "New seal for round 2, because the bot restarted" in shown
    assert "Your seed is set" not in shown

    new = last_seal(await set_seed(club, club.ann, "second"))
    await club.env.advance_time(700)  # the table leaves memory, and keeps its seal and seed
    await play_out(club, await club.play(club.ann), club.ann)
    answer = await club.ask(club.ann, "verify")
    assert "order proved" in private(answer)
    assert f"renewed when the bot restarted\n{new}" in private(answer)
    assert DROPPED not in private(answer)

    (file := tmp_path / "round.json").write_bytes(club.download(answer)[1])
    assert main(["verify", str(file), "--seal", new, "--seed", "second"]) == 0
    assert main(["verify", str(file), "--seal", old, "--seed", "first"]) == 1
    assert "your seal was replaced when the bot restarted" in capsys.readouterr().out


async def test_a_waiting_bet_is_dealt_without_its_seed_and_the_log_says_why(club, tmp_path, capsys):
    table = await shared_table_with_anns_bet(club, seed="lucky")
    await club.restart()
    assert not (await club.press(club.bob, table, "Again")).followups
    await club.env.advance_time(1)
    assert DROPPED in private(await club.press(club.ann, table, "Stand"))
    await play_out(club, table, club.bob)
    assert "you set no seed" in await told(club, club.ann, "verify")

    exported = await cutcard(club.url, "export", "--channel", club.channel.id)
    (file := tmp_path / "log").write_text(exported.out)
    assert main(["verify", str(file)]) == 0
    assert "was replaced when the bot restarted: 2\n" in capsys.readouterr().out


async def test_a_seed_sent_with_the_bet_that_reseals_pins_nothing(club):
    await play_out(club, await club.play(club.ann), club.ann)
    await club.restart()
    await play_out(club, await club.play(club.ann, seed="for the old seal"), club.ann)
    assert "your seed was set before the seal" in await told(club, club.ann, "verify")


async def test_a_tournaments_table_is_resealed_too(club):
    ann = await Entrant.enter(club, club.ann, await start(club))
    await ann.play("")
    review = await ann.press("Review")
    form = await club.press(
        club.ann, (await club.press(club.ann, review.response, "Verify")).response, "Set seed"
    )
    await club.ann.submit_modal(form, {"seed": "lucky"})
    await club.restart()
    assert DROPPED in private(await ann.press("Deal"))


async def test_a_personal_table_is_resealed_too(club):
    dm, ann = in_dm(club, club.ann)
    await play_out(dm, await dm.play(ann), ann)
    old = last_seal(await dm.ask(ann, "verify"))
    await club.restart()
    await play_out(dm, await dm.play(ann), ann)
    shown = await told(dm, ann, "verify")
    assert ("renewed when the bot restarted" in shown, old in shown) == (True, False)
