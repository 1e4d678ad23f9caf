"""Private. Tournaments: what managers ask for, what entrants do, and how each one ends."""
