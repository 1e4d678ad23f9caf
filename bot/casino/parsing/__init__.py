"""Private. Reading what people type: amounts of chips and lengths of time."""
