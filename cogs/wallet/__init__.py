"""Private. A player's own chips: the balance, the daily gift, gifts and breaks."""
