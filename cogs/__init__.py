"""Private. Slash commands and buttons: read the interaction, call the casino, show the result."""
