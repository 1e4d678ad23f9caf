"""Each feature's share of the work that must cover everything stored, such as the audit."""

from collections.abc import Awaitable, Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from bot.store.database import Transaction, Work


class Share(NamedTuple):
    """A feature that needs one names it `SHARE` in its `__init__`, which imports no Discord."""

    audit: Work[list[str]] | None = None  # returns the problems that it finds
    erase_server: Callable[[Transaction, int], Awaitable[None]] | None = None


def features() -> list[str]:
    """Return the features' packages. The core knows them only by these names."""
    return [f"cogs.{name}" for name in import_module("cogs").FEATURES]


@cache
def shares() -> list[Share]:
    return [getattr(import_module(name), "SHARE", Share()) for name in features()]
