"""Roles for sale: listing them, buying them, and their end."""

import discord
import pytest

from bot.casino.server_erasure import erase_everyone
from bot.store.audit import audit
from bot.store.database import unchanged
from cogs.shop import logic
from tests.cogs.erasing import erase
from tests.cogs.panel import Panel, setup
from tests.cogs.restoring import back_up, restore
from tests.cogs.rounds import DAY
from tests.cogs.shop.shopping import Visit, buy, on_sale
from tests.cogs.tournaments.holding import holders, prize_role
from tests.simulated import buttons, open_club, private

ROLES = "/guilds/*/roles/*"


@pytest.fixture(autouse=True)
def few_retries(monkeypatch):
    monkeypatch.setattr("bot.casino.scheduler.RETRY_SECONDS", (DAY // 2 + 1,))


async def listed(club):
    return Panel(club, await (await setup(club)).press("Shop"))


async def state(club, role):
    return holders(club, role), await club.balance(club.bob)


async def test_a_role_is_bought_once_and_outlasts_its_listing(club):
    role = await on_sale(club)
    visit = await Visit.to(club, club.bob, role)
    press = visit.buy_id
    await visit.buy(press)
    assert ("You now have" in visit.text, buttons(visit.message)) == (True, {})
    await visit.buy(press)
    late, panel = await Visit.to(club, club.cy, role), await listed(club)
    assert f"<@&{role.id}> · 300" in panel.text
    await panel.choose("Stop selling", str(role.id))
    await late.buy()
    assert ("No roles" in panel.text, "offer has changed" in late.text) == (True, True)
    assert await state(club, role) == (["Bob"], 700)
    assert "no longer for sale" in private(await club.manage("ledger"))


@pytest.mark.parametrize("terms", [{"price": "301", "days": 7}, {"price": "300", "days": 6}])
async def test_terms_that_have_changed_are_never_charged(club, terms):
    role = await on_sale(club, days=7)
    visit = await Visit.to(club, club.bob, role)
    await club.manage("shop", role=role, **terms)
    await visit.buy()
    assert ("offer has changed" in visit.text, await state(club, role)) == (True, ([], 1000))


async def test_a_bad_offer_is_refused_with_its_cause(club, monkeypatch):
    role = prize_role(club)
    for price, cause in (("0", "works out to 0"), ("half", "Enter a number"), ("1e15", "at most")):
        assert cause in private(await club.manage("shop", role=role, price=price))
    mods = club.guild.create_role("Mods", permissions=discord.Permissions(kick_members=True))
    assert "moderator permissions" in private(await club.manage("shop", role=mods, price="5"))
    monkeypatch.setattr(logic, "MOST_ROLES", 1)
    await on_sale(club)
    assert "at most 1 roles" in private(await club.manage("shop", role=role, price="5"))


async def test_a_role_that_has_gained_powers_is_not_sold(club):
    role = await on_sale(club)
    visit = await Visit.to(club, club.bob, role)
    club.env.backend.edit_role(club.guild.id, role.id, {"permissions": 2})
    assert "moderator permissions" in private(await visit.buy())
    assert "⚠️" in (await listed(club)).text
    assert await state(club, role) == ([], 1000)


async def test_someone_who_had_the_role_anyway_neither_pays_nor_loses_it(club):
    role = await on_sale(club, days=1)
    visit = await Visit.to(club, club.bob, role)
    club.env.backend.add_member_role(club.guild.id, club.bob.id, role.id)
    await visit.buy()
    await club.env.advance_time(2 * DAY)
    assert await state(club, role) == (["Bob"], 1000)


async def test_a_refusal_by_discord_is_refunded_and_can_be_tried_again(club):
    role = await on_sale(club)
    club.env.inject_error("PUT", ROLES, status=403, code=50013)
    visit = await buy(club, club.bob, role)
    assert ("got a refund" in visit.text, "Manage Roles" in visit.text) == (True, True)
    assert await state(club, role) == ([], 1000)
    await visit.buy()
    assert await state(club, role) == (["Bob"], 700)


@pytest.mark.parametrize(("errors", "end"), [(2, (["Bob"], 700)), (None, ([], 1000))])
async def test_discords_own_trouble_ends_in_the_role_or_the_chips(club, errors, end):
    role = await on_sale(club)
    club.env.inject_error("PUT", ROLES, status=503, times=errors)
    visit = await buy(club, club.bob, role)
    assert ("keep trying" in visit.text, buttons(visit.message)) == (True, {})
    await club.env.advance_time(DAY + 60)
    assert await state(club, role) == end
    assert ("got a refund" in (await Visit.to(club, club.bob)).text) == (errors is None)


async def test_a_failure_after_paying_does_not_say_that_nothing_changed(club, monkeypatch):
    async def away(*_, **__):
        raise unchanged("is away", "on cue")

    role = await on_sale(club)
    visit = await Visit.to(club, club.bob, role)
    with monkeypatch.context() as patch:
        patch.setattr(logic, "settle", away)
        assert "may have counted" in private(await visit.buy())
    await club.env.advance_time(60)
    assert await state(club, role) == (["Bob"], 700)


async def test_a_reset_keeps_a_role_and_lets_no_old_chips_back_in(club):
    kept, lost = await on_sale(club, days=3), await on_sale(club)
    await buy(club, club.bob, kept)
    club.env.inject_error("PUT", ROLES, status=503, times=None)
    await buy(club, club.bob, lost)
    asked = Panel(club, await club.manage("reset"))
    await asked.press(next(label for label in buttons(asked.message) if label.startswith("Reset")))
    await club.env.advance_time(DAY + 60)
    assert (holders(club, lost), await state(club, kept)) == ([], (["Bob"], 1000))


async def test_buying_again_adds_days_and_neither_a_ban_nor_downtime_keeps_the_role(club):
    role = await on_sale(club, days=1)
    assert "is yours until" in (await buy(club, club.bob, role)).text
    visit = await Visit.to(club, club.bob, role)
    press = visit.buy_id
    await visit.buy(press)
    await visit.buy(press)
    await club.manage("ban", member=club.bob)
    await club.env.advance_time(2 * DAY - 60)
    assert await state(club, role) == (["Bob"], 400)
    await club.bot.casino.close()
    await club.env.advance_time(DAY)
    assert holders(club, role) == ["Bob"]
    await club.restart()
    assert holders(club, role) == []


async def test_a_timed_role_ends_though_a_restore_has_undone_its_purchase(club):
    role = await on_sale(club, days=1)
    await buy(club, club.bob, role)
    file = await back_up(club)
    await buy(club, club.bob, role)
    await buy(club, club.cy, role)  # whom the backup does not know
    await restore(club, file)
    assert await state(club, role) == (["Bob", "Cy"], 700)
    await club.env.advance_time(DAY + 60)
    assert holders(club, role) == []
    await buy(club, club.bob, role)
    await club.env.advance_time(DAY - 30)  # past the end of the renewal that was undone
    assert holders(club, role) == ["Bob"]


async def test_a_timed_role_is_taken_even_after_days_of_refusals(club):
    role = await on_sale(club, days=1)
    await buy(club, club.bob, role)
    club.env.inject_error("DELETE", ROLES, status=403, code=50013, times=5)
    await club.env.advance_time(2 * DAY + 60)
    assert holders(club, role) == ["Bob"]
    await club.env.advance_time(2 * DAY)
    assert holders(club, role) == []


async def test_erasure_ends_a_timed_role_but_not_one_that_was_bought_for_ever_since(club):
    timed, kept = await on_sale(club, days=5), await on_sale(club, days=1)
    await buy(club, club.bob, timed)
    await buy(club, club.bob, kept)
    await club.manage("shop", role=kept, price="100")
    await buy(club, club.bob, kept)
    await erase(club, club.bob)
    assert (holders(club, timed), holders(club, kept)) == ([], ["Bob"])
    assert not await club.database.read(
        lambda tx: tx.run("SELECT 1 FROM jobs WHERE kind LIKE 'shop%'")
    )


async def test_on_postgresql_a_sale_a_refund_and_a_servers_erasure_add_up(postgres):
    async with open_club(postgres.new_database(), workers=False) as club:
        role = await on_sale(club, days=1)
        club.env.inject_error("PUT", ROLES, status=403, code=50013)
        await (await buy(club, club.bob, role)).buy()
        assert await state(club, role) == (["Bob"], 700)
        assert (await club.database.read(audit)).problems == []
        await erase_everyone(club.database, club.guild.id, club.bot.casino.clock.now())
        for table in ("purchases", "shop_roles", "jobs"):
            assert not await club.database.read(lambda tx, t=table: tx.run(f"SELECT 1 FROM {t}"))
