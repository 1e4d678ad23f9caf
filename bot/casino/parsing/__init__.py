"""Private. Reading what people type or upload: amounts, lengths of time, files of balances."""
