"""Card backs and table colours."""

import json

import pytest

from bot.store.audit import audit
from bot.ui.embeds import FELT, TABLE_COLOURS, WON
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.cogs.erasing import ask_to_erase, erase
from tests.cogs.restoring import back_up, restore
from tests.cogs.rounds import TWO_WIN, WIN, together
from tests.cogs.shop.shopping import BLUE, RUBY, Visit, buy, grant
from tests.cogs.tournaments.holding import Entrant, start
from tests.simulated import buttons, private


@pytest.fixture(autouse=True)
async def rich_bob(club):
    await grant(club, club.bob)


def looks(club, message):
    (embed,) = message.embeds
    return "back1" in embed.description, embed.colour.value


def draw_cards(club):
    backend = club.env.backend
    for name in EMOJI_NAMES.keys() - {emoji.name for emoji in backend.application_emojis.values()}:
        backend.create_application_emoji(name)
    club.bot.cards.adopt(
        {e.name: f"<:{e.name}:{n}>" for n, e in backend.application_emojis.items()}
    )


async def test_they_show_on_the_buyers_tables_and_no_other(club):
    await buy(club, club.bob, RUBY)
    assert "You have 4,000 chips" in (await buy(club, club.bob, BLUE)).text
    table = await club.play(club.bob, cards=WIN)
    await club.restart()
    draw_cards(club)
    assert looks(club, (await club.ask(club.bob, "table")).response) == (True, TABLE_COLOURS[1])
    table = club.channel.history()[-1]
    await club.press(club.bob, table, "Stand")
    assert looks(club, club.now(table)) == (False, WON)
    assert looks(club, await club.play(club.cy, cards=WIN)) == (False, FELT)
    entrant = await Entrant.enter(club, club.bob, await start(club))
    await entrant.deal(WIN)
    assert looks(club, entrant.message) == (True, TABLE_COLOURS[1])


async def test_friends_see_the_first_seat_that_has_one(club):
    draw_cards(club)
    await buy(club, club.bob, RUBY)
    assert looks(club, await together(club, TWO_WIN, club.cy, club.bob)) == (True, FELT)


async def test_the_plain_one_and_a_bought_one_can_be_chosen_again_for_nothing(club):
    visit = await buy(club, club.bob, BLUE)
    for item, colour in (("colour:0", FELT), (BLUE, TABLE_COLOURS[1])):
        await visit.choose("Choose", item)
        await visit.press("Use this")
        table = await club.play(club.bob, cards="TS TH KS KC")
        assert looks(club, table) == (False, colour)
        await club.press(club.bob, table, "Stand")
    assert "don't own that" in private(await visit.buy("bj:use-colour:2"))
    assert await club.balance(club.bob) == 7500


async def test_a_double_press_buys_once_and_status_shows_it(club):
    visit = await Visit.to(club, club.bob, RUBY)
    press = visit.buy_id
    await visit.buy(press)
    await visit.buy(press)
    assert "not charged again" in visit.text
    status = private(await club.manage("status"))
    assert ("7,500 chips in total" in status, "shop\u00a0-3,500" in status) == (True, True)
    assert "-3,500 · bought in the shop" in private(await club.manage("ledger", member=club.bob))


async def test_a_price_that_has_changed_is_shown_and_not_charged(club):
    visit = await Visit.to(club, club.bob, RUBY)
    await club.manage("settings", daily_chips=100)
    await visit.buy()
    assert ("offer has changed" in visit.text, await club.balance(club.bob)) == (True, 11000)
    await visit.press("Buy for 700")
    assert await club.balance(club.bob) == 10300


async def test_someone_short_of_chips_banned_or_on_a_break_cannot_buy(club):
    visit = await Visit.to(club, club.cy, RUBY)
    assert buttons(visit.message) == {}
    await visit.buy()
    assert "You need 3,500 and you have 1,000" in visit.text
    assert not await club.bot.casino.bank.find(club.guild.id, club.cy.id)
    await club.manage("ban", member=club.cy)
    assert "banned" in private(await visit.buy())
    await club.ask(club.bob, "break", duration="1 day")
    assert "on a break" in private(await (await Visit.to(club, club.bob, RUBY)).buy())


async def test_a_restore_undoes_a_purchase_together_with_its_price(club):
    await buy(club, club.bob, RUBY)
    file = await back_up(club)
    await buy(club, club.bob, BLUE)
    await restore(club, file)
    assert "In use" in (await Visit.to(club, club.bob, RUBY)).text
    assert "Price: 3,500\n\nYou have 7,500" in (await Visit.to(club, club.bob, BLUE)).text


async def test_purchases_are_downloaded_and_erased(club):
    await buy(club, club.bob, RUBY)
    mine = (await club.ask(club.bob, "mydata")).response
    data = json.loads(club.download(await club.press(club.bob, mine, "Download"))[1])
    assert (data["account"]["card_back"], data["purchases"][0]["kind"]) == (1, "back")
    assert (
        "also lose the card backs" in club.now(await ask_to_erase(club, club.bob), club.bob).content
    )
    await erase(club, club.bob)
    left = "SELECT player FROM purchases UNION SELECT id FROM players WHERE card_back <> 0"
    assert not await club.database.read(lambda tx: tx.run(left))


async def test_the_audit_finds_a_purchase_that_the_ledger_lacks(club):
    await buy(club, club.bob, RUBY)
    await club.database.write(lambda tx: tx.run("UPDATE purchases SET paid = paid + 100"))
    (problem,) = (await club.database.read(audit)).problems
    assert "differ from the ledger by 1" in problem
    await club.database.write(lambda tx: tx.run("UPDATE purchases SET paid = paid - 100"))
