"""`cutcard` for tests on the real clock, which must go the same way however busy the machine is.

It never acknowledges a press for lack of time. Tests of what it does in a hurry run on a virtual
clock: see in_process.py.
"""

import sys

from bot.cli import main
from tests.loopback.unguarded import switch_off_guard

PATIENCE = 60  # seconds; only a failing test waits this long


def run_unhurried():
    # Not above: each worker process imports this file.
    from bot.ui.delivery import patience, reply

    switch_off_guard()
    patience._SHORTEST_SECONDS = reply._QUEUED_SECONDS = reply._FIRST_ANSWER_SECONDS = PATIENCE
    sys.exit(main())


if __name__ == "__main__":
    run_unhurried()
