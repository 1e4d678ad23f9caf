"""`cutcard`, taking no press for the second tap of a double tap.

A benchmark's players press again the moment that their picture comes. On a busy bot that is a
tenth of a second later, like a double tap, and the press would get no picture. Each press is still
noted, so the guard's memory and most of its time are counted.
"""

import sys

from bot.cli import main

if __name__ == "__main__":
    from cogs.routing import double_taps  # not above: each worker process imports this file

    double_taps._GAP_MS = range(0)
    sys.exit(main())
