"""Private. How an interaction gets to its cog, and what is turned away before it does."""

from bot.ui.routing.cog import COSTLY, Amount, BaseCog, Parts, served
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.ui.routing.managers import ManagerCog, Owner
from bot.ui.time_to_see import Waits

__all__ = [
    "COSTLY",
    "Amount",
    "BaseCog",
    "Context",
    "ManagerCog",
    "Owner",
    "Parts",
    "Route",
    "Waits",
    "served",
]
