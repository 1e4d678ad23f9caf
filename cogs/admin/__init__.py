"""Private. The commands of `/blackjack-admin`, and who may press their buttons."""
