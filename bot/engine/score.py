"""Moved to `hands`."""

from bot.engine.hands import least_value

__all__ = ["least_value"]
