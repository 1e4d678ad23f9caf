"""For hosting panels that run a Python file: the bot, or with arguments any `cutcard` command."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - a panel runs this even when the install failed
        sys.exit("cutcard: Python 3.11 or newer is needed. Choose it in the panel's settings.")
    from bot.cli import main

    sys.exit(main(sys.argv[1:] or ["run"]))
