from random import Random
from types import SimpleNamespace

from bot.engine.money import CHIP
from bot.engine.verify import verify_round
from bot.store import event_log
from bot.store.backends import sqlite
from bot.store.ledger.movements import Reason
from bot.store.ledger.wallets import Wallets
from cogs.records.queries import Board, current, standings
from tests.stacked import seeded_chance
from tests.store.pit import CHANNEL, GUILD, USERS


def erase(wallets, account):
    return wallets.erase(account)


async def test_the_books_balance_and_old_rounds_verify(pit):
    pit.chance = seeded_chance()
    (ann,) = await pit.join(1)
    await pit.play(ann, "")
    await pit.change(1, erase)
    everything = repr(await pit.contents())
    assert "Player 1" not in everything
    assert str(USERS + 1) not in everything
    assert await pit.problems() == []
    lines = await pit.database.read(lambda tx: event_log.read_round(tx, GUILD, CHANNEL, 1, 1))
    assert verify_round(CHANNEL, 1, lines).round.number == 1
    assert (await pit.load()).players[ann][:3] == (None, None, 0)
    for board in Board.PROFIT, Board.CHIPS, Board.ACCURACY:
        found = await pit.database.read(
            lambda tx, b=board: standings(tx, current(b, GUILD, 0, None), 1, 0, 9)
        )
        assert found == ([], 0, None)


async def test_coming_back_lifts_no_bar_and_earns_no_chips(pit):
    def bar(_, account):
        account.banned, account.break_until, account.daily_day, account.rescue_after = 1, 2, 3, 4

    old = await pit.change(1, bar)
    for _ in range(2):
        await pit.change(1, erase)
        back = await pit.change(1)
        assert back.id != old.id
        assert (back.banned, back.break_until, back.daily_day, back.rescue_after) == (1, 2, 3, 4)
        assert back.balance == 0
    await pit.change(1, erase)
    elsewhere = await pit.change(1, guild=GUILD + 1)
    assert (elsewhere.balance, elsewhere.banned) == (1000 * CHIP, 0)


def traces(files, users):
    data = b"".join(file.read_bytes() for file in files)
    return [u for u in users if u.to_bytes(8) in data or f"Name {u % 10**9}!".encode() in data]


async def test_names_and_ids_leave_the_bytes_of_the_files(sqlite_pit, tmp_path):
    """A row that moves to another page leaves a copy only now and then. Here every row does."""
    pit, random = sqlite_pit, Random(1)
    users = [USERS + random.randrange(10**15) for _ in range(300)]
    gone = users[::3]

    async def visit(tx, some, work=None):
        for user in some:
            wallets = Wallets(tx, pit.now)
            account = await wallets.enter(GUILD, user, f"Name {user % 10**9}!")
            if work:
                await work(wallets, account)
            await wallets.save()

    async def grow(wallets, account):
        wallets.mint(account, Reason.GRANT, random.randrange(10**12))
        account.break_until = account.rescue_after = pit.now

    await pit.database.write(lambda tx: visit(tx, users))
    await pit.sql("PRAGMA secure_delete=OFF")
    await pit.database.write(lambda tx: visit(tx, random.sample(users, len(users)), grow))
    await pit.sql("PRAGMA secure_delete=ON")
    assert traces(tmp_path.glob("cutcard.db*"), gone) == gone
    await pit.database.write(lambda tx: visit(tx, gone, erase))
    await pit.database.empty_journal()
    assert traces(tmp_path.glob("cutcard.db*"), gone)  # or this would test nothing
    await pit.database.scrub()
    assert traces(tmp_path.glob("cutcard.db*"), gone) == []
    assert await pit.problems() == []


async def test_after_a_slow_rewrite_the_next_waits_and_is_not_forgotten(sqlite_pit, monkeypatch):
    async def slow_rewrite(_):
        rewrites.append(clock.seconds)
        clock.seconds += 1

    rewrites, clock = [], SimpleNamespace(seconds=0, monotonic=lambda: clock.seconds)
    monkeypatch.setattr(sqlite, "_rewrite_people", slow_rewrite)
    monkeypatch.setattr(sqlite, "time", clock)
    for _ in range(2):
        await sqlite_pit.database.scrub()
    for seconds in (300, 1200, 3000):
        clock.seconds = seconds
        await sqlite_pit.database.finish_scrubbing()
    assert rewrites == [0, 1200]
