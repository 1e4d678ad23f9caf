"""Private. Live tables: seating players, taking each step, timers, and pausing what is unseen."""
