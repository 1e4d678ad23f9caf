"""Private. `cutcard doctor`: check all that the bot needs, and say how to mend what is wrong."""

import argparse
import asyncio
import logging
import platform

from bot.cli.doctor import application, machine
from bot.cli.doctor.finding import WRONG, fine, wrong
from bot.engine import Refusal
from bot.host.redaction import redact
from bot.host.settings import load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It changes nothing, prints no secret, uses up no login to Discord's gateway, and works "
        "while the bot runs. It exits 1 if anything is wrong."
    )


def run(_: argparse.Namespace) -> int:
    logging.getLogger("discord").setLevel(logging.CRITICAL)  # its lines may hold addresses
    problems = asyncio.run(_count_problems())
    print(f"Problems found: {problems}." if problems else "Nothing is wrong.")
    return 1 if problems else 0


async def _count_problems() -> int:
    """Print each finding as it comes, since a large database or a bad network takes a while."""
    print(fine("Python", platform.python_version()))  # an older one cannot install this
    try:
        settings = load_settings()
    except Refusal as refusal:
        print(wrong("Settings", f"{refusal} Fix that first, then run doctor again."))
        return 1
    problems = 0
    for check in (machine.examine(settings), application.examine(settings)):
        async for finding in check:
            print(redact(finding, settings.secrets), flush=True)
            problems += finding.startswith(WRONG)
    return problems
