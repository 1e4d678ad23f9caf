"""Private. Screens that look something up: help, rules, reviews, boards and downloads."""
