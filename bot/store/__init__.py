"""Private. The event log, the ledger and their migrations: the only place with SQL."""
