"""`cutcard health`: ask the bot on this machine whether it is healthy, for a health check."""

import argparse
import http.client
from contextlib import closing

from bot.host.settings import load_settings

_PATIENCE_SECONDS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It reads /healthz on the bot's port, and exits 0 if the bot is healthy and 1 if not. "
        "With no port set there is nothing to ask, and it exits 0."
    )


def run(_: argparse.Namespace) -> int:
    if not (port := load_settings().http_port):
        print("Not checked, because the bot has no port. Set HTTP_PORT.")
        return 0
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, _PATIENCE_SECONDS)) as web:
            web.request("GET", "/healthz")
            answer = web.getresponse()
            checks = answer.read(200).decode(errors="replace")
    except (OSError, http.client.HTTPException) as error:
        print(f"No bot answers on port {port} ({error}).")
        return 1
    print(f"{'Well' if answer.status == 200 else 'Not well'}: {checks}")
    return 0 if answer.status == 200 else 1
