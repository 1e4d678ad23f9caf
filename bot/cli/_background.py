"""What launchd and Windows start, as neither can be told which exit status to try again."""

import sys
import time
from pathlib import Path

from bot.cli import main

LOG = "cutcard.log"
RESTART_SECONDS = 120  # so a crash loop uses at most 720 of the day's 1,000 logins
_STOP_SECONDS = 5  # after a restart, the last bot may still be stopping
_LONGEST_LOG_BYTES = 10**7


def keep_running() -> None:
    """Run the bot again after an unexpected error, but not after a refusal or a request to stop."""
    log = Path(LOG)
    if log.exists() and log.stat().st_size > _LONGEST_LOG_BYTES:
        log.replace(f"{LOG}.old")
    log.touch(0o600)
    sys.stdout = sys.stderr = log.open("a", buffering=1, encoding="utf-8")
    time.sleep(_STOP_SECONDS)
    while main(["run", "--wait"]) == 1:
        time.sleep(RESTART_SECONDS)


if __name__ == "__main__":
    keep_running()
