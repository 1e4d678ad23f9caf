"""The result of one check."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    FINE = "ok"
    NOTE = "note"  # worth knowing, but it may be what the host wants
    WRONG = "WRONG"


class Finding(NamedTuple):
    verdict: Verdict
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<5} {self.subject}: {self.text}"


def fine(subject: str, text: str) -> Finding:
    return Finding(Verdict.FINE, subject, text)


def note(subject: str, text: str) -> Finding:
    return Finding(Verdict.NOTE, subject, text)


def wrong(subject: str, text: str) -> Finding:
    return Finding(Verdict.WRONG, subject, text)
