"""Private. How an interaction gets to its cog, and what is turned away before it does."""
