"""Private. The screens of the trainer and the daily puzzle."""
