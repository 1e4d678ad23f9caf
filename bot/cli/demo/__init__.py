"""Private. `cutcard demo`: the real bot in SimCord, a simulated Discord, with a page to play on."""

import argparse
import asyncio
import logging
import os
import re
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.engine import Refusal
from bot.host.logs import quieten_discord
from bot.words import ENGLISH, LANGUAGES, Language, language

_EXTRA = ("simcord", "markdown_it", "linkify_it", "regex")  # SimCord, and what its page needs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--language",
        type=_language,
        default=ENGLISH,
        metavar="CODE",
        help=f"the language of the server and its players: {', '.join(LANGUAGES)}",
    )
    parser.epilog = "It needs no token or network, and its chips are gone when it ends."


def _language(typed: str) -> Language:
    say = language(typed)
    if say == ENGLISH and not re.fullmatch(r"en([-_]\w+)?", typed, re.IGNORECASE):
        raise argparse.ArgumentTypeError(f"{typed!r} is not one of {', '.join(LANGUAGES)}")
    return say


def is_installed() -> bool:
    return all(map(find_spec, _EXTRA))


async def run(args: argparse.Namespace) -> int:
    """Serve until a signal comes or the page ends the session."""
    if not is_installed():
        raise Refusal('The demo needs the demo extra. Install again with it: pip install ".[demo]"')
    from bot.cli.demo.server import open_demo

    # Only now, because importing SimCord makes discord.py warn about a client that is not ours.
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    quieten_discord()
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only Ctrl+C, which cancels this task
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            asyncio.get_running_loop().add_signal_handler(getattr(signal, name), stop.set)
    # SimCord's ids may repeat from run to run, and a kept database would take them as redelivered.
    with TemporaryDirectory(prefix="cutcard-demo-") as folder:
        async with open_demo(Path(folder), args.language) as page:
            if not stop.is_set():
                _announce(page.url, args.no_browser)
            await page.keep_live(stop)
    return 0


def _announce(url: str, no_browser: bool) -> None:
    print(
        f"The demo is at {url}\n"
        "This is the real bot in a simulated Discord, on this machine only.\n"
        "Ctrl+C ends it. Nothing is kept: each run starts with a new, temporary database.\n"
        "To put the bot on real Discord, run `cutcard setup`, or in a clone `scripts/run setup`.",
        flush=True,
    )
    # With no desktop, Python would start a text browser, which cannot show the page.
    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {*os.environ}
    if desktop and not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
