from collections import Counter

import pytest

from bot.coach.grading import Mistake
from bot.engine.hands import Move
from bot.engine.money import CHIP
from bot.engine.refusal import Refusal
from bot.store import results, servers, tables
from bot.store.backends.sqlite import Sqlite
from bot.store.backups import copying
from bot.store.connect import connect
from bot.store.ledger.wallets import Wallets
from cogs.imports import queries as imports
from cogs.learning.queries import Learner, save_learner
from cogs.matches.logic.match import Match, Seat
from cogs.matches.queries import matches
from cogs.privacy import queries as memberships
from cogs.shop import queries as shop
from cogs.tournaments.queries import entries, schedule
from cogs.tournaments.queries.schedule import Tournament
from tests.store.commands import cutcard
from tests.store.pit import CHANNEL, GUILD, LOSS, WIN, opened


@pytest.fixture
async def source(tmp_path):
    """The URL of a stopped SQLite casino that has rows in every table, and a hand in play."""
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        ann, _ = await pit.join(1, 2)
        await pit.play(ann, WIN, LOSS, WIN)
        await pit.deal(ann)
        await pit.change(2, lambda books, account: books.erase(account))
        account = await pit.account(ann)

        async def work(tx):
            await servers.save_settings(tx, GUILD, servers.Settings(unit="ducats"))
            await servers.save_rules(tx, GUILD, CHANNEL, pit.rules)
            await servers.record_action(tx, GUILD, pit.now, ann, "settings", None, {"changes": {}})
            skill = results.Skill(edge_cost=0.1)
            made = Counter([Mistake(Move.HIT, "hard", 20, 6, Move.STAND)])
            await results.save_grades(tx, account, skill, made)
            await results.save_expected(tx, account.id, [(1, -4)])
            await memberships.note_present(tx, 1, [GUILD])
            layout = await tx.layout()
            for table in (
                "imports",
                "import_rows",
                "training",
                "training_cells",
                "course_stages",
                "missed_hands",
                "puzzles",
                "podiums",
                "seeds",
                "used_seeds",
                "jobs",
                "shop_roles",
                "profiles",
                "clubs",
            ):
                columns = layout.tables[table]
                row = ["1" if "TEXT" in kind else 1 for kind in columns.values()]
                await tx.insert(f"{table} ({', '.join(columns)})", [row])
            await tx.insert(
                "points (player, slot, source, guild, month, day, chances, points)",
                [(ann, 1, "table", GUILD, 0, 1, 3, 2)],
            )
            await tx.insert("scores (player, month, guild, points)", [(ann, 0, GUILD, 2)])
            await tx.insert("achievements (player, achievement, guild, day)", [(ann, 10, GUILD, 1)])
            await imports.add_changes(tx, 1, [(ann, 0, 1)])
            weekend = Tournament(0, GUILD, CHANNEL, 0, 0, 1, 20, 1000 * CHIP, pit.rules)
            wallets = Wallets(tx, pit.now)
            person = await wallets.peek(ann)
            await entries.enter(tx, wallets, await schedule.create(tx, weekend), person)
            lobby = Match(0, GUILD, CHANNEL, 5, 10 * CHIP, pit.now, seats=(Seat(ann),))
            await matches.add(tx, wallets, lobby)
            await wallets.save()
            await save_learner(tx, ann, Learner(pit.rules))
            await shop.save(tx, shop.Purchase(ann, 1, shop.Kind.ROLE, 5, 0, shop.State.FAILED))
            regrade = ann, GUILD, 0, 0, "{}"
            await tx.insert("regrades (player, guild, season, graded, totals)", [regrade])

        await pit.database.write(work)
    return pit.url


async def is_empty(url):
    database = await connect(url)
    try:
        return not await database.read(lambda tx: tx.lock_schema())
    finally:
        await database.close()


@pytest.mark.parametrize("started_once", [False, True])
async def test_every_row_moves_and_play_goes_on(source, postgres, started_once, monkeypatch):
    monkeypatch.setattr(copying, "_PAGE", 2)
    target = postgres.new_database()
    if started_once:
        async with opened(target) as pit:
            await pit.database.write(lambda tx: memberships.note_present(tx, 2, [GUILD]))
    async with opened(source) as old:
        contents = await old.contents()
    status, out, err = await cutcard(source, "migrate", "--to", target)
    assert (status, "every chip is in place" in out, err) == (0, True, "")
    async with opened(target) as pit:
        await pit.sql("DELETE FROM meta WHERE key = 'moved_from'")
        empty = [table for table, rows in contents.items() if not rows]
        assert not empty, "give each new table a row in the fixture `source`"
        assert await pit.contents() == contents

        pit.states[1] = (await pit.load()).state
        pit.interactions = iter(range(1, 100))
        await pit.finish()
        assert (await pit.account(1)).balance == 1010 * CHIP  # and 10 in the lobby
        back = await pit.change(2)
        assert (back.id, back.balance) == (4, 0)  # a new number, and the erasure still counts
        await pit.database.write(lambda tx: servers.record_action(tx, GUILD, 0, 1, "ban", 3, {}))
        assert await pit.problems() == []


async def test_the_old_file_refuses_and_both_ways_back_work(source, postgres, tmp_path):
    target = postgres.new_database()
    with_password = target.replace("@", ":hunter2@")
    assert (await cutcard(source, "migrate", "--to", with_password)).status == 0
    with pytest.raises(Refusal, match=f"moved to PostgreSQL, at {target.partition('@')[2]}. "):
        await connect(source)
    for words in (
        ["audit"],
        ["erase", "--server", GUILD, "--everyone"],
        ["migrate", "--to", target],
    ):
        assert (await cutcard(source, *words)).status == 2
    status, _, err = await cutcard(
        source, "migrate", "--to", "postgresql://127.0.0.1/never-reached"
    )
    assert (status, "has moved already" in err) == (2, True)
    assert b"hunter2" not in (tmp_path / "cutcard.db").read_bytes()

    async with opened(target) as pit:
        await pit.join(9)
    assert (await cutcard(target, "backup", tmp_path / "latest.db")).status == 0
    for file, has_newcomer in (("cutcard.db", False), ("latest.db", True)):
        assert (await cutcard(source, "restore", tmp_path / file)).status == 0
        async with opened(source) as pit:
            assert (
                bool(await pit.sql("SELECT 1 FROM players WHERE name = 'Player 9'")) == has_newcomer
            )


async def test_a_move_that_stops_at_its_very_end_can_be_repeated(source, postgres, monkeypatch):
    async def stop_after(self, work):
        await write(self, work)
        raise Refusal("killed")

    target, write = postgres.new_database(), Sqlite._write
    with monkeypatch.context() as patch:
        patch.setattr(Sqlite, "_write", stop_after)
        assert "killed" in (await cutcard(source, "migrate", "--to", target)).err
    assert await is_empty(target)
    assert (await cutcard(source, "migrate", "--to", target)).status == 0


async def test_every_row_comes_back_out_of_postgresql(source, postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "_PAGE", 2)
    target = postgres.new_database()
    assert (await cutcard(source, "migrate", "--to", target)).status == 0
    assert (await cutcard(target, "backup", tmp_path / "copy.db")).status == 0
    async with opened(target) as pit, opened(f"sqlite:///{tmp_path}/copy.db") as copy:
        assert await copy.contents() == await pit.contents()


async def test_a_target_that_has_data_is_refused(source, postgres):
    async with opened(postgres.new_database()) as pit:
        await pit.join(9)
        before = await pit.contents()
    status, _, err = await cutcard(source, "migrate", "--to", pit.url)
    assert (status, "already holds a casino" in err) == (2, True)
    async with opened(pit.url) as pit:
        assert await pit.contents() == before


@pytest.mark.parametrize("running", ["source", "target"])
async def test_it_refuses_while_a_bot_runs_on_either(source, postgres, running):
    target = postgres.new_database()
    bot = await connect(source if running == "source" else target)
    await bot.own(4, [3])
    status, _, err = await cutcard(source, "migrate", "--to", target)
    await bot.close()
    assert (status, "running" in err) == (2, True)
    assert await is_empty(target)


async def test_a_damaged_casino_moves_only_once_it_is_released(source, postgres):
    target = postgres.new_database()
    async with opened(source) as pit:
        await pit.sql("UPDATE log SET events = x'00ff00' WHERE seq = (SELECT MAX(seq) FROM log)")
    status, _, err = await cutcard(source, "migrate", "--to", target)
    assert (status, "checksum" in err, "nothing was moved" in err) == (1, True, True)
    assert await is_empty(target)
    async with opened(source) as pit:
        await pit.database.write(lambda tx: tables.release(tx, CHANNEL, 1, pit.now))
    assert (await cutcard(source, "migrate", "--to", target)).status == 0


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://guarded:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://cutcard:hunter2@127.0.0.1:{port}/missing",
        "postgresql://cutcard:hunter2@127.0.0.1:port/casino",
        "mysql://cutcard:hunter2@127.0.0.1:{port}/casino",
    ],
)
async def test_no_refusal_shows_the_password(source, postgres, url):
    status, out, err = await cutcard(source, "migrate", "--to", url.format(port=postgres.port))
    assert (status, "--to" in err, err.count("\n")) == (2, True, 1)
    assert "hunter2" not in out + err


async def test_the_source_must_be_sqlite():
    url = "postgresql://127.0.0.1/never-reached"
    status, _, err = await cutcard(url, "migrate", "--to", url)
    assert (status, "must name the SQLite casino" in err) == (2, True)
