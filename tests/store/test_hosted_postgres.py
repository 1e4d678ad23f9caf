"""PostgreSQL as hosting services hand it out: with TLS, odd parameters, and behind PgBouncer."""

import asyncio
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest

from bot.engine.refusal import Refusal
from bot.store import connect
from tests.ports import free_port
from tests.postgres import Postgres, binaries, lacking
from tests.store.pit import opened

ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
LOCKED = (
    "SELECT 1 FROM pg_locks JOIN pg_database ON database = oid"
    " WHERE locktype = 'advisory' AND datname = current_database()"
)
NEON = "sslmode=require&channel_binding=require"


async def ask(url, sql):
    database = await connect.connect(url)
    try:
        return await database.write(lambda tx: tx.value(sql))
    finally:
        await database.close()


@pytest.fixture(scope="module")
def secure():
    """Return the URL of a server that offers TLS but does not insist, and its certificate."""
    with Postgres(binaries()) as server:
        certificate = server.offer_tls()
        yield f"postgresql://cutcard@localhost:{server.port}/postgres", certificate


@pytest.fixture(params=["reusing the last server", "taking servers in turn"])
def pooler(request, postgres, tmp_path):
    """Return the start of a PgBouncer's URL. Its databases are named for their modes."""
    program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
    if not program:
        lacking("PgBouncer")
    port, name = free_port(), postgres.new_database().rpartition("/")[2]
    server = f"host=127.0.0.1 port={postgres.port} dbname={name} user=cutcard"
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\nsession = {server} pool_mode=session\n"
        f"transaction = {server} pool_mode=transaction\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\nserver_round_robin = {int('in turn' in request.param)}\n"
    )
    user = ["--user=postgres"] if os.geteuid() == 0 else []  # it refuses to run as root
    with subprocess.Popen([program, "--quiet", *user, tmp_path / "pgbouncer.ini"]) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.01)
            yield f"postgresql://cutcard@127.0.0.1:{port}"
        finally:
            process.kill()


async def test_session_mode_keeps_shards_apart_and_transaction_mode_is_refused(pooler):
    async with opened(f"{pooler}/session") as pit:
        assert await pit.sql("SHOW lock_timeout") == [("2s",)]
        with pytest.raises(Refusal, match="already running shard 0"):
            async with opened(f"{pooler}/session"):
                pass
    async with asyncio.timeout(30):  # the pooler frees the shard a moment after its owner has gone
        while await ask(f"{pooler}/session", LOCKED):
            pass
    async with opened(f"{pooler}/session"):
        pass

    for copies in (1, 3, 1):  # with an empty pool, a busy one and an idle one
        starts = [connect.connect(f"{pooler}/transaction") for _ in range(copies)]
        for result in await asyncio.gather(*starts, return_exceptions=True):
            assert "pooler in transaction mode" in str(result)


@pytest.mark.parametrize(
    "parameters",
    [NEON, "sslmode=verify-full", "sslrootcert=system", "ssl=true", "sslaccept=strict"],
)
async def test_a_demand_to_know_the_server_is_met_or_refused(
    secure, parameters, monkeypatch, caplog
):
    url, certificate = secure
    with pytest.raises(Refusal, match=r"cannot be trusted \(self.signed"):
        await ask(f"{url}?{parameters}", ENCRYPTED)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # now the system trusts it
    assert await ask(f"{url}?{parameters}", ENCRYPTED) is True
    assert ("asks for channel binding" in caplog.text) == (parameters == NEON)
    with pytest.raises(Refusal, match="mismatch"):
        await ask(f"{url.replace('localhost', '127.0.0.1')}?{parameters}", ENCRYPTED)


async def test_other_clients_parameters_mean_what_they_mean_there(secure):
    url, certificate = secure
    for parameters, is_encrypted in {
        f"{NEON}&sslrootcert={certificate}": True,
        "sslmode=require&connect_timeout=10&pgbouncer=true&connection_limit=1&": True,
        "sslmode=no-verify&channel_binding=prefer&gssencmode=disable": True,
        "ssl=require&sslmode=disable": True,
        "ssl=false&schema=public&keepalives=1": False,
    }.items():
        assert await ask(f"{url}?{parameters}", ENCRYPTED) is is_encrypted, parameters
    await ask(url, 'CREATE SCHEMA "Casino"')
    assert await ask(f"{url}?schema=Casino", "SELECT current_schema()") == "Casino"
    assert await ask(f"{url}?options=-c%20work_mem%3D5MB", "SHOW work_mem") == "5MB"


async def test_what_cannot_be_had_is_refused_by_name(postgres):
    url = f"postgresql://cutcard:hunter2@127.0.0.1:{postgres.port}/postgres"  # it has no TLS
    for parameters, cause in {
        "channel_binding=require": "rejected SSL",
        "sslmode=no-verify": "rejected SSL",
        "sslmode=requir": "what sslmode asks",
        "gssencmode=require": "what gssencmode asks",
        "require_auth=scram-sha-256": "what require_auth asks",
        "sslrootcert=system&sslcrl=revoked.pem": "With sslcrl",
        "sslmode=verify-ca&sslrootcert=missing.pem": "file that sslrootcert names",
        "schema=missing": "schema that DATABASE_URL leads to",
        "colour=red": "colour",
    }.items():
        with pytest.raises(Refusal, match=cause) as refusal:
            await ask(f"{url}?{parameters}", "SELECT 1")
        assert "hunter2" not in str(refusal.value)
