"""The bot's log, which never holds a secret."""

import logging
import re
from collections.abc import Collection

from bot.host.redaction import HIDDEN, redact
from bot.host.settings import Settings

# An interaction's token, in a failed request's address, can post for fifteen minutes.
_TOKEN_IN_ADDRESS = re.compile(r"(?<=/)[\w.=-]{60,}")


class _Redacting(logging.Formatter):
    """Works on the finished line, so that tracebacks and libraries' messages are covered too."""

    def __init__(self, secrets: Collection[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN_IN_ADDRESS.sub(HIDDEN, redact(super().format(record), self._secrets))


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(settings.secrets))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("discord.shard").addFilter(_in_one_line)
    quieten_discord()


def _in_one_line(record: logging.LogRecord) -> bool:
    """A gateway outage is no fault of the code: give its cause without a traceback."""
    if record.exc_info:
        record.msg, record.args = f"{record.getMessage()} ({record.exc_info[1]!r})", None
        record.exc_info = None
    return True


def quieten_discord() -> None:
    """Drop discord.py's chatter, and its warnings about voice and text commands."""
    logging.getLogger("discord").setLevel(logging.WARNING)
    for name in ("discord.client", "discord.ext.commands.bot"):
        logging.getLogger(name).setLevel(logging.ERROR)
