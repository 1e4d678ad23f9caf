"""Private. Chips: why they move, moving them, and reading a wallet's entries."""
