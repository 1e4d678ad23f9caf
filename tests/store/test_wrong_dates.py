"""What a host's fast clock left in the database."""

from bot.store import interactions
from bot.store.account import DAY_MS, week_of
from tests.store.pit import MONDAY


async def test_dates_from_a_fast_clock_block_nothing_but_a_break_stays(pit):
    def claim(_, account):
        account.daily_day, account.daily_streak = pit.now // DAY_MS, 4
        account.rescue_after = account.break_until = pit.now + DAY_MS

    pit.now = MONDAY + 28 * DAY_MS
    claimed = await pit.change(1, claim)
    await pit.database.write(lambda tx: interactions.claim(tx, 1, pit.now))
    pit.now -= 1000  # just before midnight: another transaction, begun a moment earlier
    assert await pit.change(1) == claimed

    pit.now = MONDAY
    mended = await pit.change(1)
    assert (mended.daily_day, mended.daily_streak) == (MONDAY // DAY_MS - 1, 4)
    assert (mended.rescue_after, mended.week) == (0, week_of(MONDAY))
    assert mended.break_until == MONDAY + 29 * DAY_MS
    await pit.database.write(lambda tx: interactions.claim(tx, 2, pit.now))
    await pit.database.write(lambda tx: interactions.forget_old(tx, pit.now))
    assert await pit.sql("SELECT id FROM interactions") == [(2,)]
