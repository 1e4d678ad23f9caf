"""The coach as an opponent. Its decisions are jobs for a worker, given only what a player sees."""

from cogs.matches.logic.coach.bets import Plan, Reason, bet, last_hand_plan
from cogs.matches.logic.coach.moves import move, seen_at

__all__ = ["Plan", "Reason", "bet", "last_hand_plan", "move", "seen_at"]
