"""Time as the database and the logs hold it, which is in Unix milliseconds."""

import time
from datetime import UTC, datetime


def now() -> int:
    return time.time_ns() // 10**6


def in_utc(at: int) -> str:
    """Write a moment to the minute. A forged or damaged log may hold one that no calendar has."""
    try:
        return f"{datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M} UTC"
    except (ValueError, OverflowError, OSError):
        return "an impossible time"
