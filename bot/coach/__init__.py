"""Private. Exact expected values, the house edge, grading and simulation."""
