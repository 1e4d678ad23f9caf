"""Private. Ordinary tables: betting, moves, hints and the rules."""
