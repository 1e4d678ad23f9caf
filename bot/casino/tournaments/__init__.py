"""Tournaments: what managers ask for, what entrants do, and bringing each one to its end."""
