"""Private. Setting balances from another bot's export."""
