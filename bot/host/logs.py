"""The bot's log, which never holds a secret."""

import logging
import re
from urllib.parse import unquote

from bot.host.settings import Settings


class _Redacting(logging.Formatter):
    """Works on the finished line, so that tracebacks and libraries' messages are covered too."""

    def __init__(self, secret: re.Pattern[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secret = secret

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[hidden]", super().format(record))


def secrets_of(settings: Settings) -> re.Pattern[str]:
    """Return a pattern for whatever must never be printed."""
    passwords = re.findall(r"://[^:/@]*:(.+)@", settings.database_url)
    passwords += re.findall(r"[?&](?:ssl)?password=([^&]+)", settings.database_url)
    secrets = [settings.token, *passwords, *map(unquote, passwords)]
    # An interaction's token, in a failed request's address, can post for fifteen minutes.
    in_address = r"(?<=/)[\w.=-]{60,}"
    return re.compile("|".join([*[re.escape(secret) for secret in secrets if secret], in_address]))


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(secrets_of(settings)))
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
