"""Run a module with discord.py pointed at the fake.

    python -m tests.loopback.launch http://127.0.0.1:PORT bot.cli run

Memory and start time are measured through this, so it imports only what any bot would.
"""

import ipaddress
import runpy
import sys
from urllib.parse import urlsplit


def loopback_address(url):
    """Return "host:port". A name could resolve to anything, so only an address will do."""
    try:
        parts = urlsplit(url)
        if parts.scheme == "http" and ipaddress.IPv4Address(parts.hostname).is_loopback:
            return f"{parts.hostname}:{parts.port or 80}"
    except ValueError:
        pass
    raise ValueError(f"{url} is not a loopback URL such as http://127.0.0.1:8000")


def redirections(url):
    """List the (class, attribute, value) settings that lead discord.py to the fake."""
    address = loopback_address(url)

    import discord
    import yarl

    gateway = yarl.URL(f"ws://{address}/gateway")
    return [
        (discord.http.Route, "BASE", f"http://{address}/api/v10"),
        (discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway),
        (discord.Asset, "BASE", f"http://{address}"),
    ]


def main():
    try:
        if len(sys.argv) < 3:
            raise ValueError("usage: python -m tests.loopback.launch URL MODULE [ARGUMENT ...]")
        settings = redirections(sys.argv[1])
    except ValueError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None
    for setting in settings:
        setattr(*setting)
    sys.argv = sys.argv[2:]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
