"""Times that each reader's Discord puts into their own language and zone. `at` is Unix ms."""


def countdown(at: int) -> str:
    """Return a time that counts down by itself, such as "in 5 minutes"."""
    return f"<t:{at // 1000}:R>"


def date_and_time(at: int) -> str:
    return f"<t:{at // 1000}:f>"


def short_date(at: int) -> str:
    return f"<t:{at // 1000}:d>"
