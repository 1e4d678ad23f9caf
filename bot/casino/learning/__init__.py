"""Private. The coach at work: hints, reviews, grading, the trainer and the daily puzzle."""
