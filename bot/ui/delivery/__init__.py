"""Private. Getting answers to Discord in time, and keeping each table's message current."""
