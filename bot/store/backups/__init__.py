"""Private. The SQL of backups, restores and moves. Their files are in bot/host/backups."""
