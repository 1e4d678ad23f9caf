"""Private. How a table looks: its embed, its buttons and the form behind Bet."""
