"""`cutcard`, taking no press for the second tap of a double tap.

A test or a benchmark presses again the moment that its picture comes, which a person never does.
Whether that looked like a double tap, and so did nothing, would depend on the machine's speed.
Each press is still noted, so a benchmark counts the guard's memory and most of its time.
Nor does such a press wait for others to share its commit.
"""

import sys

from bot.cli import main


def switch_off_guard(patch=setattr):
    from bot.ui import time_to_see
    from bot.ui.routing import backlog

    patch(time_to_see, "TO_SEE_MS", 0)
    patch(time_to_see, "TO_CONFIRM_MS", 0)
    patch(backlog, "SECONDS_APART", 0)


if __name__ == "__main__":
    switch_off_guard()
    sys.exit(main())
