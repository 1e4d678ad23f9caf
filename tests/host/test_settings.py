import os
import traceback
from pathlib import Path

import pytest

from bot.engine.refusal import Refusal
from bot.host.settings import Settings, load_settings

TOKEN = "not.a-real.to_ken"
URL = "postgresql://cutcard:pa$word@localhost/cutcard"
SAMPLE = f"""# Café table
DISCORD_TOKEN={TOKEN}
DATABASE_URL={URL}

SHARD_COUNT=4
SHARD_IDS=0,1
HTTP_PORT=8080
"""
EXPECTED = Settings(TOKEN, URL, 4, (0, 1), 8080)
DEFAULTS = Settings("", "sqlite:///data/cutcard.db", 1, (0,), None)
NAMES = ["DISCORD_TOKEN", "DATABASE_URL", "SHARD_COUNT", "SHARD_IDS", "HTTP_PORT", "BACKUPS_KEPT"]
NAMES += ["PORT", "IMAGE_PORT", "NEW_CASINO", "IMAGE_NEEDS_DISK"]


@pytest.fixture(autouse=True)
def _empty_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)


def load(content):
    Path(".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings()


def test_defaults():
    assert load_settings() == DEFAULTS
    assert load("".join(f"{name}= \n" for name in NAMES)) == DEFAULTS


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "cp1252")]
    + [(mark, name) for mark in ("", "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be")],
)
def test_however_the_file_was_saved(mark, encoding, newline):
    assert load((mark + SAMPLE.replace("\n", newline)).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    "line",
    [
        'DISCORD_TOKEN="{}"',
        "DISCORD_TOKEN='{}'",
        "DISCORD_TOKEN=“{}”",
        "DISCORD_TOKEN=‘{}’ # mine",
        "  DISCORD_TOKEN = {}\t",
        "export DISCORD_TOKEN={}",
        "discord_token={}",
        "DISCORD_TOKEN=Bot {}",
        'DISCORD_TOKEN="Bot {}"',
        '"DISCORD_TOKEN={}" ',
        "DISCORD_TOKEN=old\nDISCORD_TOKEN={}",
        "TOK={}\nDISCORD_TOKEN=${{TOK}}",
        "POSTGRES_PORT=1\nPASSED_THROUGH\nDISCORD_TOKEN={}",
    ],
)
def test_however_the_token_was_written(line):
    assert load(line.format(TOKEN)).token == TOKEN


@pytest.mark.parametrize("name", ["é", "Ã©", "казино", "賭", "§±¿×" * 30])
def test_valid_utf_8_is_read_as_that(name):
    assert load(f"DATABASE_URL=sqlite:///{name}").database_url == f"sqlite:///{name}"


def test_the_last_line_wins_even_if_it_is_blank():
    assert load("DATABASE_URL=sqlite:///old.db\nDATABASE_URL=") == DEFAULTS


def test_the_environment_wins_unless_blank(monkeypatch):
    monkeypatch.setenv("HTTP_PORT", '\u00a0"9000"\u200b')
    monkeypatch.setenv("DISCORD_TOKEN", " ")
    assert load(SAMPLE) == Settings(TOKEN, URL, 4, (0, 1), 9000)


def test_the_environment_is_left_alone():
    before = dict(os.environ)
    load(SAMPLE)
    assert dict(os.environ) == before


def test_a_parent_directory_is_not_searched(monkeypatch):
    load(SAMPLE)
    Path("below").mkdir()
    monkeypatch.chdir("below")
    assert load_settings() == DEFAULTS


def test_secrets_stay_out_of_the_repr():
    shown = "Settings(shard_count=4, shard_ids=(0, 1), http_port=8080, backups_kept=0"
    shown += ", serves_metrics=True, new_casino=False, needs_disk=False)"
    assert repr(load(f"{SAMPLE}BACKUPS_KEPT=0")) == shown


@pytest.mark.parametrize(
    ("ids", "expected"), [("", (0, 1, 2)), ("2, 0,", (0, 2)), ("1 1", (1,)), ("[0, 1]", (0, 1))]
)
def test_shards(ids, expected):
    assert load(f"SHARD_COUNT=3\nSHARD_IDS={ids}").shard_ids == expected


@pytest.mark.parametrize("url", ["sqlite:////srv/my casino.db", "postgres://localhost/cutcard"])
def test_database_urls(url):
    assert load(f"DATABASE_URL={url}").database_url == url


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("postgresql+asyncpg://me@db/casino?ssl=true", "postgresql://me@db/casino?ssl=true"),
        ("jdbc:postgresql://db/casino?user=me", "postgresql://db/casino?user=me"),
        ("psql 'postgresql://me@db/casino'", "postgresql://me@db/casino"),
        ("sqlite+aiosqlite:///casino.db", "sqlite:///casino.db"),
    ],
)
def test_urls_as_other_clients_write_them(written, meant):
    assert load(f"DATABASE_URL={written}").database_url == meant


def test_a_hosting_services_port_is_used_unless_ours_is_set(monkeypatch):
    monkeypatch.setenv("PORT", "10000")
    ports = [load(f"HTTP_PORT={ours}").http_port for ours in ("", "9000", "0")]
    assert ports == [10000, 9000, None]


def test_metrics_are_served_only_on_a_port_that_the_host_chose(monkeypatch):
    monkeypatch.setenv("IMAGE_PORT", "8080")
    loaded = [load(lines) for lines in ("", "PORT=8080", "PORT=1\nHTTP_PORT=2")]
    served = [(settings.http_port, settings.serves_metrics) for settings in loaded]
    assert served == [(8080, False), (8080, False), (2, True)]


@pytest.mark.parametrize(
    ("content", "url"),
    [
        ("DATABASE_URL=sqlite:///${VOLUME}/a.db", "sqlite:////mnt/a.db"),
        ('VOLUME=loses\nDATABASE_URL="sqlite:///${VOLUME}/a.db"', "sqlite:////mnt/a.db"),
        ("A=${VOLUME}/b\nDATABASE_URL=sqlite:///${A}/${UNSET:-c}.db", "sqlite:////mnt/b/c.db"),
        ("OTHER=${UNSET}\nDATABASE_URL=${UNSET:-}", DEFAULTS.database_url),
        ("DATABASE_URL='postgres://me:${VOLUME}@db'", "postgres://me:${VOLUME}@db"),
    ],
)
def test_variables_are_filled_in(monkeypatch, content, url):
    monkeypatch.setenv("VOLUME", "/mnt")
    assert load(content).database_url == url


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A=${hunter2}\nDATABASE_URL=sqlite:///${A}/a.db", "DATABASE_URL in .env .* set neither"),
        ("DATABASE_URL=sqlite:///$HOME/a.db", "^DATABASE_URL holds"),
        ("DATABASE_URL='sqlite:///${HOME}'", "^DATABASE_URL holds"),
        ("DATABASE_URL=sqlite:///%APPDATA%/a.db", "^DATABASE_URL holds"),
        ("A=kept\nDATABASE_URL=sqlite:///${A:-${hunter2}}/a.db", "^DATABASE_URL holds"),
        ("DATABASE_URL=sqlite:///a.db?mode=hunter2", "^DATABASE_URL holds"),
        ("A=a.b.c\nDISCORD_TOKEN=${A:?hunter2}", "^DISCORD_TOKEN does not look"),
        ("DISCORD_TOKEN=hunter2", "^DISCORD_TOKEN does not look"),
        ('\n$env:DATABASE_URL="sqlite:///hunter2.db"', "Line 2 .* not set DATABASE_URL"),
        ("set DATABASE_URL=sqlite:///hunter2.db", "Line 1 .* not set DATABASE_URL"),
        ("hunter2_discord_token=a.b.c", "Line 1 .* not set DISCORD_TOKEN"),
        ("NEW_CASINO=hunter2", "^NEW_CASINO"),
        pytest.param("A=1\n" + "A=${A}${A}\n" * 60 + "PORT=${A}", "too long", id="endless value"),
        ("PORT=hunter2", "^PORT"),
        ("DISCORD_TOKEN=hunter2 more", "DISCORD_TOKEN"),
        ("DISCORD_TOKEN=hunter2…", "DISCORD_TOKEN"),
        ("DATABASE_URL=mysql://me:hunter2@localhost/db", "DATABASE_URL"),
        ("DATABASE_URL=sqlite:///", "DATABASE_URL"),
        ("DATABASE_URL=sqlite://cutcard.db", "DATABASE_URL"),
        ('DATABASE_URL="sqlite:///C:\\new.db"', "DATABASE_URL"),
        ("HTTP_PORT=hunter2", "HTTP_PORT"),
        ("HTTP_PORT=65536", "HTTP_PORT"),
        ("HTTP_PORT=8²", "HTTP_PORT"),
        ("BACKUPS_KEPT=-1", "BACKUPS_KEPT"),
        ("SHARD_COUNT=0", "SHARD_COUNT"),
        pytest.param("SHARD_COUNT=" + "9" * 5_000, "SHARD_COUNT", id="endless number"),
        ("SHARD_IDS=0,1", "below SHARD_COUNT, which is 1"),
        ("SHARD_COUNT=2\nSHARD_IDS=-1", "SHARD_IDS"),
        ("SHARD_IDS=,", "SHARD_IDS"),
        ('# one\n\n\nDATABASE_URL="postgres://me:hunter2@localhost\n', "Line 4 of .env"),
        ("DISCORD_TOKEN: hunter2", "Line 1 of .env"),
        ("hunter2.on.its-own", "Line 1 of .env"),
        (b"\xff\xfehunter2", r"\.env"),
        (SAMPLE.encode() + "HTTP_PORT=1".encode("utf-16-le"), "Save it as UTF-8"),
        pytest.param("#" * 100_001, "over 100,000 bytes", id="endless file"),
    ],
)
def test_a_refusal_names_the_cause_and_no_secret(content, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        load(content)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


def test_a_directory_is_refused_unless_it_is_a_virtual_environment():
    Path(".env").mkdir()
    with pytest.raises(Refusal, match=r"\.env cannot be read"):
        load_settings()
    Path(".env/pyvenv.cfg").touch()
    assert load_settings() == DEFAULTS


def test_notepads_extra_ending_is_pointed_out():
    Path(".env.txt").write_bytes(SAMPLE.encode())
    with pytest.raises(Refusal, match="Rename the file"):
        load_settings()
