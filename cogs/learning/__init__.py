"""Private. Learning to play well: the help, the trainer and the daily puzzle."""
