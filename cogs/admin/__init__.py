"""Private. What managers do: setup, bans, grants, resets, the ledger and the status."""

OPEN_SETUP = "setup-open"  # the action of a public button that opens the panel. It has no numbers
