"""`mydata`."""

import json

from tests.cogs.erasing import ask_to_erase, erase
from tests.cogs.rounds import WIN, finish, offered, together, told
from tests.simulated import buttons, open_club, private, text


async def test_the_download_holds_everything_about_me_and_nobody_elses_name_or_id(club):
    table = await together(club, "TS TD 9H KS QD 8C", club.bob, club.cy)
    for player in (club.bob, club.cy):
        await club.press(player, table, "Stand")
    await club.ask(club.bob, "give", member=club.cy, amount="3")
    await club.manage("grant", member=club.bob, amount="9")
    await club.ask(club.bob, "stats")
    mine = (await club.ask(club.bob, "mydata")).response
    _, raw = club.download(await club.press(club.bob, mine, "Download"))
    data = json.loads(raw)
    assert (data["account"]["user_id"], data["account"]["name"]) == (str(club.bob.id), "Bob")
    assert sum(entry["amount"] for entry in data["ledger"]) == data["account"]["balance"] == 110600
    assert [round_["net"] for round_ in data["rounds"]] == [10000]
    assert data["grades"]["decisions"] == 1
    (grant,) = data["manager_actions"]
    assert (grant["action"], grant["by_me"], grant["facts"]) == ("grant", False, {"amount": 900})
    for other in ("Cy", "Ann", str(club.cy.id), str(club.ann.id)):
        assert other.encode() not in raw


async def test_erasing_needs_its_owners_confirmation_and_waits_for_live_stakes(club):
    table = await club.play(club.bob, cards=WIN)
    cancelled, question = await ask_to_erase(club, club.bob), await ask_to_erase(club, club.bob)
    assert "keyed hash" in text(question)
    await club.press(club.bob, cancelled, "Cancel")
    assert not buttons(cancelled.message)
    await club.restart()
    for custom_id in buttons(question.message).values():
        assert "someone else's" in private(await club.press_id(club.cy, question, custom_id))
    assert "at stake" in private(await club.press(club.bob, question, "Erase permanently"))
    await club.press(club.bob, table, "Stand")
    await club.press(club.bob, question, "Erase permanently")
    assert "no data" in await told(club, club.bob, "mydata")
    assert "Bob" not in club.shows(table)


async def test_erasure_keeps_the_books_and_the_proofs_and_earns_nothing(database_url):
    async with open_club(database_url, workers=False) as club:
        await club.ask(club.bob, "daily")
        await club.play(club.bob)
        await club.ask(club.bob, "leave")
        await club.ask(club.bob, "stats")
        await club.ask(club.bob, "give", member=club.cy, amount="3")
        await club.manage("ban", member=club.bob)
        await erase(club, club.bob)
        proof = private(await club.ask(club.cy, "verify", round=1))
        assert "A former player" in proof
        assert "Next seal" in proof
        seen = [await club.manage("ledger"), await club.manage("ledger", member=club.cy)]
        seen += [await club.ask(club.cy, "leaderboard", by=by) for by in ("profit", "chips")]
        assert not any("Bob" in text(answer.response) for answer in seen)
        assert "banned" in await told(club, club.bob, "play", bet="5")
        assert "banned" in await told(club, club.bob, "daily")
        await club.manage("unban", member=club.bob)
        assert "claimed today's gift" in await told(club, club.bob, "daily")
        assert await club.balance(club.bob) == 0
        assert "No rounds yet" in await told(club, club.bob, "history")


async def test_an_old_confirmation_erases_nothing_new(club, tmp_path):
    zebedee = club.member("Zebedee")
    table = await finish(club, zebedee)
    history = (await club.ask(zebedee, "history")).response
    old = await ask_to_erase(club, zebedee)
    await erase(club, zebedee)
    assert "already" in private(await club.press(zebedee, old, "Erase permanently"))
    assert "former player" in private(await club.press(zebedee, history, "#1"))
    assert "no data" in await told(club, zebedee, "mydata")
    for file in tmp_path.glob("cutcard.db*"):
        assert b"Zebedee" not in file.read_bytes()
    await club.ask(zebedee, "daily")
    assert "already" in private(await club.press(zebedee, old, "Erase permanently"))
    assert await club.balance(zebedee) == 500
    assert "Again" in offered(club, table)
