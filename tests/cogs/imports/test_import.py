"""`import` and `status`, as a manager uses them."""

import re

import discord

from bot.store.faults import Fault
from tests.cogs.panel import Panel, upload
from tests.cogs.rounds import DAY, LOSS, WIN, finish
from tests.simulated import buttons, private, text

STRANGER = 261674810914897931


async def awaiting(club):
    return await club.database.read(lambda tx: tx.value("SELECT COUNT(*) FROM import_rows"))


async def test_a_file_is_previewed_and_then_sets_balances_once(club):
    table = await club.play(club.bob, cards=WIN)
    rows = f"{club.bob.id},50,x\n{club.cy.id},7.5,@everyone\n{STRANGER},9000,\nTotal,1\n"
    preview = await upload(club, f"user_id,balance,name\n{rows}")
    for fact in ("Set 3 balances?", "9,057.5 chips in all", "No Discord user id: row 5"):
        assert fact in preview.text
    assert "@everyone" not in preview.text
    assert await club.balance(club.bob) == 900

    await club.restart()
    message = preview.message
    await preview.press("Import")
    assert "✅ 3 balances are set." in preview.text
    await club.press(club.bob, table, "Stand")
    assert "only once" in private(
        await club.press_id(club.ann, message, buttons(message)["Import"])
    )
    assert "only once" in private(
        await club.press_id(club.ann, message, buttons(message)["Cancel"])
    )
    assert (await club.balance(club.bob), await club.balance(club.cy)) == (250, 7.5)
    assert "imported by Ann" in private(await club.manage("ledger", member=club.cy))
    assert "3 members, 9,057.5 chips in all" in private(await club.manage("ledger"))
    board = (await club.ask(club.bob, "leaderboard", by="chips")).response
    assert f"<@{STRANGER}> · 9,000" in text(board)


async def test_the_manager_answers_questions_and_chooses_columns(club):
    ids = f"<@{club.bob.id}>;<@{club.cy.id}>"
    preview = await upload(club, f"server;user;inviter;cash;vault\n{STRANGER};{ids};1.500;20")
    assert "Which server" in preview.text
    await preview.choose("server", str(STRANGER))
    assert "Row 2 has 1.500 under cash. Is that 1.5 or 1500?" in preview.text
    assert "Import" not in buttons(preview.message)
    await preview.choose("numbers", ",")
    assert "could be money too: vault" in preview.text
    earlier = preview.message
    await preview.choose("balance columns", "3", "4")
    await preview.choose("id column", "2")
    assert "1,520 chips in all, from cash + vault" in preview.text
    assert "closed" in private(await club.press_id(club.ann, earlier, buttons(earlier)["Import"]))
    await club.restart()
    assert "Upload the file again" in private(await preview.choose("id column", "1"))
    await preview.press("Import")
    assert (await club.balance(club.bob), await club.balance(club.cy)) == (1000, 1520)
    assert await awaiting(club) == 0


async def test_an_import_is_undone_from_its_result_or_from_status(club):
    await finish(club, club.bob, LOSS)
    content = f"id,chips\n<@{club.bob.id}>,5000\n<@{club.cy.id}>,70"
    result = await upload(club, content)
    await result.press("Import")
    await result.press("Undo")
    assert result.text == "✅ The import is undone, in 2 wallets."
    assert (await club.balance(club.bob), await club.balance(club.cy)) == (900, 1000)
    assert "-70 · import undone by Ann" in private(await club.manage("ledger", member=club.cy))
    assert "Undid an import" in private(await club.manage("ledger"))

    await (await upload(club, content)).press("Import")
    await club.env.advance_time(6 * DAY)
    status = Panel(club, await club.manage("status"))
    staff = club.guild.id, club.ann.id, club.guild.roles["Staff"].id
    club.env.backend.remove_member_role(*staff)
    assert "lost a role" in await status.refusal("Undo the last import")
    club.env.backend.add_member_role(*staff)
    question = Panel(club, await status.press("Undo the last import"))
    assert "It set 2 balances, 5,070 chips in all" in question.text
    await question.press("Undo the import")
    assert await club.balance(club.bob) == 900
    assert "only once" in await status.refusal("Undo the last import")
    assert list(buttons(Panel(club, await club.manage("status")).message)) == ["Download balances"]


async def test_a_hand_in_play_shows_the_imported_balance(club):
    table = await club.play(club.bob, cards=WIN)
    await (await upload(club, f"id,chips\n{club.bob.id},40")).press("Import")
    assert "balance 40" in club.shows(table)
    assert "Double" not in buttons(club.now(table))


async def test_a_file_with_no_usable_row_offers_no_import(club):
    preview = await upload(club, "user_id,total\n" + "1.23457E+17,5\n" * 5)
    for fact in ("Nothing to import", "5 rows are skipped", "has rounded ids"):
        assert fact in preview.text
    assert list(buttons(preview.message)) == ["Cancel"]
    (listing,) = preview.message.attachments
    assert b"2, 3, 4, 5, 6" in club.env.backend.cdn.get(listing.url)
    assert "column of Discord user ids" in (await upload(club, "a,b\n1,2")).text


async def test_a_preview_ends_with_cancel_a_reset_a_lost_role_or_five_minutes(club):
    content = f"id,chips\n{STRANGER},1"
    cancelled = await upload(club, content)
    await cancelled.press("Cancel")
    assert (cancelled.text, await awaiting(club)) == ("Nothing was imported.", 0)

    preview = await upload(club, content)
    await Panel(club, await club.manage("reset")).press("Reset permanently")
    assert "has reset all balances" in await preview.refusal("Import")
    club.env.backend.remove_member_role(club.guild.id, club.ann.id, club.guild.roles["Staff"].id)
    assert "lost a role" in await preview.refusal("Import")
    await club.env.advance_time(303)
    assert "five minutes" in await preview.refusal("Import")
    assert not club.bot.get_cog("AdminImport")._uploads
    assert await awaiting(club) == 0
    assert not await club.bot.casino.bank.find(club.guild.id, STRANGER)


async def test_status_tells_the_figures_and_its_download_imports_again(club):
    eve = club.member("=Eve;1")
    await finish(club, club.bob, LOSS)
    await finish(club, eve, "AS 9H KS 8C", bet="5", moves="")
    await club.ask(club.bob, "daily")
    await club.manage("ban", member=club.cy)
    await club.play(club.bob, cards=WIN)
    status = Panel(club, await club.manage("status"))
    for fact in (
        "Today: 2 players · 2 rounds",
        "2,407.5 chips in total, in 2 wallets",
        "Starting balances +2,000 · Daily gifts +500 · Lost at the tables -92.5",
        "100 of it is at stake",
        f"Open tables: 2, in {club.channel.mention}",
        "Banned: Cy",
        "all the permissions",
    ):
        assert fact in status.text.replace("\xa0", " ")
    assert status.message.embeds[0].image.url

    _, file = club.download(await status.press("Download balances"))
    assert f"{eve.id},1007.5,0,'=Eve 1" in file.decode()
    await club.manage("take", member=eve, amount="all")
    saved = re.sub(r"(?m)^\d+", lambda id_: f"{int(id_[0]):.5E}", file.decode())  # as Excel does
    await (await upload(club, saved)).press("Import")
    assert (await club.balance(club.bob), await club.balance(eve)) == (1300, 1007.5)
    await Panel(club, await club.manage("reset")).press("Reset permanently")
    await (await upload(club, saved)).press("Import")
    assert await club.balance(club.bob) == 1400  # the stake is no longer on a table


async def test_status_names_a_missing_permission_and_a_failed_worker_is_explained(club):
    async def broken(*_):
        raise Fault("no chart", None)

    await finish(club, club.bob)
    club.bot.casino.slow_worker.run = club.bot.get_cog("AdminImport").worker.run = broken
    overwrites = {club.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    bare = club.guild.create_text_channel("bare", overwrites=overwrites)
    answer = (await club.ann.slash(bare, "blackjack-admin status")).response
    assert "I am missing Embed Links" in text(answer)
    assert "Today: 1 player · 1 round" in text(answer)
    assert "not finish reading that file" in (await upload(club, f"id,chips\n{STRANGER},1")).text
