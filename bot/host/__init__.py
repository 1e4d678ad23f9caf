"""Private. Running the bot on a machine: settings, the log, the gateway, health and backups."""
