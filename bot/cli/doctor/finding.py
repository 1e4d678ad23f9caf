"""The line that one check prints."""

WRONG = "WRONG"


def fine(subject: str, text: str) -> str:
    return f"ok    {subject}: {text}"


def note(subject: str, text: str) -> str:
    """It is worth knowing, but may be what the host wants."""
    return f"note  {subject}: {text}"


def wrong(subject: str, text: str) -> str:
    return f"{WRONG} {subject}: {text}"
