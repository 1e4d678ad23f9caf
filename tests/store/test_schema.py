import hashlib
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.engine.refusal import Refusal
from bot.store import connect, player_rows, schema
from tests.store.commands import cutcard
from tests.store.pit import opened

# Add each migration here when it is released. Never change a line.
RELEASED = {
    "0001_casino.sql": "17c48f200e80f2b8d62bcd79a3c524ab",
    "0002_facts.py": "90ac139b9cebff22cabf1201de8c12b2",
    "0002_facts.sql": "1c75a201d5d182f74d81f5b4baa1d558",
    "0003_wallets.sql": "6e360ce22c00d6dcf838eb569ab2dfea",
    "0004_regrades.sql": "134258c226d147eb844ee9d69cf7594a",
    "0005_imports.sql": "bba9ef3a6c19549b1d461673093213ce",
    "0006_practice.sql": "83183e1b7ba802e56e3d1757f9f5eb4b",
    "0007_memberships.sql": "d88a29f41e89633ed68485eb3d25b5b1",
    "0008_unshown.sql": "044d33363658d2a691196ace70e2caf1",
    "0009_managers.sql": "c1ac0abbeb54e80e96eea2fe60c667dd",
    "0010_tournaments.sql": "c281c1b08d6ad3649e2e0b2578c60123",
    "0011_seeds.sql": "688a047ed615a3d1a17943425a597fba",
    "0012_personal_tables.sql": "1c1c648b4dba0973405e914a27054301",
}


@pytest.fixture
def add(tmp_path, monkeypatch):
    """Return a function that adds the next migration, given its files' text by ending."""
    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(schema, "MIGRATIONS", folder)

    def add(files):
        name = f"{schema.latest() + 1:04}_extra"
        for ending, text in files.items():
            (folder / f"{name}.{ending}").write_text(text)

    yield add
    schema.layout.cache_clear()


def test_released_migrations_never_change():
    for name, digest in RELEASED.items():
        files = list(schema.MIGRATIONS.glob(f"{name[:5]}*"))
        assert {file.name for file in files} <= RELEASED.keys(), "add a new migration instead"
        text = (schema.MIGRATIONS / name).read_text(encoding="utf-8")
        assert hashlib.sha256(text.encode()).hexdigest()[:32] == digest, "add a new one instead"


def test_migrations_are_numbered_from_one_without_a_gap():
    files = [file.name for file in schema.MIGRATIONS.iterdir() if file.is_file()]
    for name in files:
        assert re.fullmatch(r"\d{4}_\w+\.(sql|sqlite\.sql|postgresql\.sql|py)", name)
    numbers = sorted(int(name[:4]) for name in {file.partition(".")[0] for file in files})
    assert numbers == list(range(1, schema.latest() + 1)), "give yours the next free number"


async def test_every_table_can_be_moved_erased_and_downloaded(sqlite_pit, tmp_path):
    with closing(sqlite3.connect(tmp_path / "cutcard.db")) as file:
        for table, columns in schema.layout(schema.latest()).tables.items():
            keyed = file.execute("SELECT 1 FROM pragma_table_info(?) WHERE pk", [table]).fetchall()
            assert keyed, f"give {table} a primary key, by which `cutcard migrate` pages"
            kinds = {kind.removesuffix(" NOT NULL") for kind in columns.values()}
            portable = {"BIGINT", "TEXT", "DOUBLE PRECISION"}
            assert kinds <= portable, f"{table} has a type that the two databases treat differently"
            if table not in ("players", "import_rows"):  # player_rows.py knows of these two
                named = columns.keys() & {"user", "user_id", "player_id", "member"}
                assert not named, f"{table} must name a person by number, in a column `player`"
            if "player" in columns:
                plan = file.execute(f"EXPLAIN QUERY PLAN SELECT * FROM {table} WHERE player = 1")
                assert "SEARCH" in plan.fetchone()[3], f"start a key of {table} with `player`"


async def test_a_migration_runs_once_with_its_literals_whole(pit, add):
    add(
        {
            "sql": """
                CREATE TABLE notes (id {id}, player BIGINT, note TEXT DEFAULT '{}'); -- it's; {this}
                INSERT INTO notes (player) VALUES (1), (2); /* nor; {this} */
                INSERT INTO notes (player, note) VALUES (1, 'a; -- it''s {id}?') -- the end;""",
            "sqlite.sql": "CREATE TRIGGER t AFTER DELETE ON notes BEGIN SELECT 1; SELECT 2; END;"
            "INSERT INTO notes (player, note) VALUES (1, 'sqlite')",
            "postgresql.sql": "DO $$ BEGIN PERFORM 1; END $$;"
            "INSERT INTO notes (player, note) VALUES (1, $x$postgresql$x$)",
            "py": "async def upgrade(tx):\n"
            "    await tx.insert('notes (player, note)', [(1, 'python')])",
        }
    )
    add({"sql": "-- Nothing to do."})
    with pytest.raises(Refusal, match="older Cutcard"):
        async with connect.existing(pit.url):
            pass
    for _ in range(2):
        await connect.migrate(pit.database)
    notes = ["{}", "a; -- it's {id}?", pit.url.partition(":")[0], "python"]
    found = await pit.database.read(lambda tx: player_rows.rows(tx, 1))
    assert [row["note"] for row in found["notes"]] == notes

    await pit.change(1, lambda wallets, account: wallets.erase(account))
    assert await pit.sql("SELECT player FROM notes") == [(2,)]


async def test_a_failing_migration_changes_nothing(pit, add):
    before = await pit.contents()
    add({"sql": "CREATE TABLE extra (id {id}); DELETE FROM meta"})
    add({"py": "async def upgrade(tx):\n    await tx.run('DROP TABLE absent')"})
    with pytest.raises(Exception, match="absent"):
        await connect.migrate(pit.database)
    assert await pit.contents() == before


async def test_play_goes_on_when_every_table_gains_a_column(sqlite_pit, add):
    tables = schema.layout(schema.latest()).tables
    add({"sql": "".join(f"ALTER TABLE {table} ADD COLUMN extra TEXT;" for table in tables)})
    await connect.migrate(sqlite_pit.database)
    (ann,) = await sqlite_pit.join(1)
    await sqlite_pit.play(ann, "TS 9H TD 8C")
    assert await sqlite_pit.problems() == []


async def test_a_schema_that_is_not_what_its_version_says_is_refused_at_the_start(database_url):
    async with opened(database_url) as pit:
        await pit.sql("CREATE TABLE hosts_own (note TEXT)")
        assert await pit.database.read(schema.drift) == []
        await pit.sql("ALTER TABLE results DROP COLUMN spare")
        await pit.sql("ALTER TABLE log ADD COLUMN stray TEXT")
        await pit.sql("ALTER TABLE rounds DROP COLUMN rules_seq")
        await pit.sql("ALTER TABLE rounds ADD COLUMN rules_seq TEXT")
        await pit.sql("DROP INDEX players_by_user")
        await pit.sql("DROP TABLE erased")
    status, out, _ = await cutcard(database_url, "audit")
    assert (status, "the column results.spare is missing" in out) == (1, True)
    with pytest.raises(Refusal) as refused:
        async with opened(database_url):
            pass
    assert re.findall(r"schema \d+, (.*?)(?:;|\. )", str(refused.value)) == [
        "the table erased is missing",
        "the column log.stray does not belong",
        "the column results.spare is missing",
        "the column rounds.rules_seq is TEXT, not BIGINT NOT NULL",
        "the index players_by_user is missing",
    ]
