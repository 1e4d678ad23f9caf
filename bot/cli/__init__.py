"""Private. The `cutcard` command: one module per subcommand, with `configure` and `run`.

`run` returns the exit status, and may be async.
"""

import argparse
import asyncio
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from bot.engine import Refusal
from bot.host.redaction import redact_arguments
from bot.store import Fault

_SUBCOMMANDS = {
    "setup": "save the bot's token, and have it start with this machine",
    "run": "run the bot",
    "doctor": "check the setup, and say how to fix it",
    "health": "ask the running bot whether it is healthy",
    "demo": "try the bot in a simulated Discord, in your browser",
    "play": "play in this terminal",
    "hand": "play one round from given cards",
    "odds": "compute the value of each move for a hand",
    "chart": "print the basic-strategy chart for a set of rules",
    "indices": "compute the Hi-Lo index plays for a set of rules",
    "edge": "compute the house edge of a set of rules",
    "simulate": "play many rounds of basic strategy through the engine",
    "verify": "check a round's transcript or an exported log",
    "export": "print a channel's log as JSON Lines",
    "audit": "replay every log against the ledger",
    "backup": "copy the casino to a file, even while the bot runs",
    "restore": "restore the casino from a backup",
    "release": "refund the bets of a table whose log is damaged",
    "erase": "erase a player who has left a server, or all its players",
    "migrate": "move a SQLite casino to PostgreSQL",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand. Wrong calls and bad input exit 2 with a plain message."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show a suit
    try:
        words = words or [_default_command()]
        args = _parser(words).parse_args(words)
        outcome = import_module(f"bot.cli.{args.command}").run(args)
        status: int = asyncio.run(outcome) if asyncio.iscoroutine(outcome) else outcome
        sys.stdout.flush()
    except (Refusal, Fault) as error:
        print(redact_arguments(f"cutcard: {error}", words), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python's own last flush must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _default_command() -> str:
    from bot.cli import demo
    from bot.host.settings import load_settings

    if load_settings().token or not demo.is_installed():
        return "run"
    print("DISCORD_TOKEN is not set, so here is the demo.", flush=True)
    return "demo"


def _parser(words: list[str]) -> argparse.ArgumentParser:
    from importlib.metadata import version  # not above: each worker process imports this file

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:  # it repeats the words of a wrong call
            super().error(redact_arguments(message, words))

    parser = Parser(
        prog="cutcard",
        description="Discord blackjack. With no command: the bot, or with no token the demo.",
    )
    parser.add_argument("--version", action="version", version=f"cutcard {version('cutcard')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    chosen = [name for name in words[:1] if name in _SUBCOMMANDS]
    for name in chosen or _SUBCOMMANDS:
        summary = _SUBCOMMANDS[name]
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Importing only the chosen module keeps numpy out of the bot and Discord out of `odds`.
        if chosen:
            import_module(f"bot.cli.{name}").configure(command)
    return parser
