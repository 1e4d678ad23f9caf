"""Private. What is kept for grading, the trainer and the daily puzzle."""
