"""Private. Tournaments, their entrants, and the standings.

An entrant's tournament chips are in a stack: an account of its own, which names no person and has
no wallet. So the log, the ledger and the audit treat it like any other, and no command reaches it.
"""
