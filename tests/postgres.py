"""A real PostgreSQL server on loopback, in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.certificate import make_certificate
from tests.ports import free_port


def binaries():
    """Return the folder of the server's programs. Without one, skip the test; in CI, fail it."""
    on_path = shutil.which("pg_ctl")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    if not found:
        lacking("PostgreSQL")
    return found[-1].resolve().parent


def lacking(program):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


class Postgres:
    """Any user but `guarded` gets in without a password.

    It never waits for the disk, unless it is to be `durable`. Stopping it loses nothing even so,
    as the machine stays up.
    """

    def __init__(self, programs, durable=False):
        self._durable = durable
        self._programs = programs
        self._databases = 0
        # The server refuses to run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self.port = free_port()

    def __enter__(self):
        self._folder = tempfile.mkdtemp(prefix="cutcard-pg-")
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-D", "data", "-U", "cutcard", "-A", "trust", "-E", "UTF8", "--no-sync")
        access = "host all guarded 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n"
        Path(self._folder, "data", "pg_hba.conf").write_text(access)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={self._durable} -c autovacuum=off"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        """Stop as in a crash."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def offer_tls(self):
        """Make a certificate for the name `localhost`, restart with it, and return its file."""
        data = Path(self._folder, "data")
        certificate, _ = make_certificate(data, self._user)
        with (data / "postgresql.conf").open("a") as settings:
            settings.write("ssl = on\n")
        self.stop()
        self.start()
        return certificate

    def new_database(self):
        self._databases += 1
        name = f"casino{self._databases}"
        # Since version 15 the default sends the copy through the WAL, which a restart replays.
        version = int(Path(self._folder, "data", "PG_VERSION").read_text())
        quickly = ["--strategy=file_copy"] if version >= 15 else []
        address = "-h", "127.0.0.1", "-p", str(self.port), "-U", "cutcard"
        self._run("createdb", *address, *quickly, name)
        return f"postgresql://cutcard@127.0.0.1:{self.port}/{name}"

    def end_sessions(self, url):
        """Close a database's connections, as a serverless provider does once it is idle."""
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        ending = f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}"
        self._run("psql", url, "-c", ending)

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)
