"""What differs on macOS, in a Windows clone, and on a hosting panel."""

import asyncio
import runpy
import ssl
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

from bot.host.logins import unreachable
from tests.certificate import make_certificate

ROOT = Path(__file__).parents[2]


async def test_missing_certificates_are_not_blamed_on_the_network(tmp_path, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*make_certificate(tmp_path))
    server = await asyncio.start_server(lambda *_: None, "127.0.0.1", ssl=tls)
    async with server, aiohttp.ClientSession() as session:
        with pytest.raises(aiohttp.ClientError) as caught:
            await session.get(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    for system, mend in {"Darwin": "Install Certificates", "Linux": "ca-certificates"}.items():
        monkeypatch.setattr("platform.system", lambda system=system: system)
        assert mend in unreachable(caught.value)
        assert "network" not in unreachable(caught.value)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone")
def test_a_windows_clone_gives_each_script_the_line_endings_that_it_needs(tmp_path):
    scripts = ["scripts/run", "scripts/_environment.sh", "scripts/run.cmd"]
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    subprocess.run([*checkout, *scripts], cwd=ROOT, check=True)
    assert [b"\r" in (tmp_path / name).read_bytes() for name in scripts] == [False, False, True]


def test_the_file_for_panels_asks_for_a_token_and_starts_no_demo(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.setattr(sys, "argv", ["app.py"])
    with pytest.raises(SystemExit, match="2"):
        runpy.run_path(str(ROOT / "app.py"), run_name="__main__")
    assert "DISCORD_TOKEN is not set" in capsys.readouterr().err
