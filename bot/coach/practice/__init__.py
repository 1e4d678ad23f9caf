"""Private. What the trainer and the daily puzzle ask, as pure functions.

Importing these modules loads no numpy. The functions that need it say so, and run in a worker.
"""
