"""Private. Blackjack as pure functions over frozen values."""
