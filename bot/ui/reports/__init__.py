"""Private. Every screen other than the table: help, rules, reviews, boards and downloads."""
