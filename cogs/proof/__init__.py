"""Private. One finished round: its story, Review and Verify, and a seed for the next."""
