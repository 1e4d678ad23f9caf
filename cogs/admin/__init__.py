"""Private. What managers do: setup, bans, grants, resets, the ledger and the status."""
