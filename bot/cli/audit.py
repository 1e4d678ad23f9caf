"""`cutcard audit`: replay every log against the ledger."""

import argparse

from bot.cli._auditing import audit_url, checked, nobody_has_played
from bot.cli._time import in_utc
from bot.engine import Refusal, chips
from bot.host.settings import load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It changes nothing and works while the bot runs. Any problem exits 1, and a casino in "
        "which nobody has played exits 2."
    )


async def run(args: argparse.Namespace) -> int:
    url = load_settings().database_url
    report = await audit_url(url)
    if not (report.problems or report.entries):
        raise Refusal(f"There is nothing to audit. {nobody_has_played(url)}")
    for problem in report.problems:
        print(problem)
    for at, refunded in report.restores:
        when = in_utc(at)
        print(f"Restored from a backup at {when}: secrets replaced, {chips(refunded)} refunded.")
    found = len(report.problems)
    verdict = f"Problems found: {found:,}." if found else "Every chip is in place."
    print(f"{verdict} {checked(report)}")
    return 1 if found else 0
