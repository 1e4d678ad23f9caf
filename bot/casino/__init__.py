"""Private. Live tables, wallets and deadlines. Knows nothing of Discord."""
