"""Refusing to start an empty casino in place of one that has been lost."""

from typing import Any

from discord import app_commands

from bot.engine import Refusal
from bot.host.settings import Settings
from bot.store.connect import Empty, existing, place_of

REMOVE_NEW_CASINO = (
    "NEW_CASINO is no longer needed, so remove it. While it is set, a wiped disk would start an "
    "empty casino unnoticed."
)


async def is_new(url: str) -> bool:
    """Say whether no casino has ever been made in a database. This makes none either."""
    try:
        async with existing(url, or_older=True):
            return False
    except Empty:
        return True


class Lost(Refusal):
    """The database is new, and the application is not."""


async def check_not_lost(settings: Settings, tree: app_commands.CommandTree[Any]) -> None:
    """Refuse a new database if the application has run a casino before.

    A bot makes its casino before it registers its commands. So the commands are looked at first,
    and then neither a start that was killed nor another process's start can seem a loss.
    """
    if settings.new_casino:
        return
    names = {command.name for command in await tree.fetch_commands()}
    if {"blackjack", "blackjack-admin"} <= names and await is_new(settings.database_url):
        raise Lost(
            f"There is no casino in {place_of(settings.database_url)}, but this Discord "
            "application has run Cutcard before. The disk may have been wiped, or this may be the "
            "wrong folder or database. Bring the casino back with `cutcard restore FILE`, or "
            "correct DATABASE_URL. To start again with an empty casino, set NEW_CASINO=1 for one "
            "start."
        )
