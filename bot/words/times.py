"""Times that each reader's Discord puts into their own language and zone. `at` is Unix ms."""


def countdown(at: int) -> str:
    """Return a time that counts down by itself, such as "in 5 minutes"."""
    return _timestamp(at, "R")


def date_and_time(at: int) -> str:
    return _timestamp(at, "f")


def short_date(at: int) -> str:
    return _timestamp(at, "d")


def _timestamp(at: int, style: str) -> str:
    return f"<t:{at // 1000}:{style}>"
