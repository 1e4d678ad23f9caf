"""Private. The running casino: live tables, deadlines and wallets. It knows nothing of Discord."""
