"""Private. The event log, the ledger and their migrations: the only place with SQL."""

from bot.store.account import DAY_MS, Account
from bot.store.database import Database, Transaction, Unavailable
from bot.store.faults import Fault, FaultLog
from bot.store.ledger.movements import Reason
from bot.store.ledger.wallets import Wallets
from bot.store.places import Address, Kind, Place

__all__ = [
    "DAY_MS",
    "Account",
    "Address",
    "Database",
    "Fault",
    "FaultLog",
    "Kind",
    "Place",
    "Reason",
    "Transaction",
    "Unavailable",
    "Wallets",
]
