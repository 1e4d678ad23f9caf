"""Private. Grading the rounds that players have finished."""
