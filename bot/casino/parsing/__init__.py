"""Private. Reading what people type: amounts, bets, lengths of time, time zones and names."""
