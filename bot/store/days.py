"""Days and months in a server's time zone, each numbered from January 1970."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

_FIRST_DAY = date(1970, 1, 1)


class Calendar(NamedTuple):
    zone: ZoneInfo

    def day(self, at: int) -> int:
        return (datetime.fromtimestamp(at // 1000, self.zone).date() - _FIRST_DAY).days

    def month(self, at: int) -> int:
        return month_of(self.day(at))

    def start(self, day: int, hour: int = 0) -> int:
        """Return when the server's clocks show this hour on this day."""
        local = datetime.combine(_FIRST_DAY + timedelta(day), time(hour), self.zone)
        return int(local.timestamp()) * 1000


def month_of(day: int) -> int:
    when = _FIRST_DAY + timedelta(day)
    return (when.year - _FIRST_DAY.year) * 12 + when.month - 1


def first_day(month: int) -> int:
    return (date(_FIRST_DAY.year + month // 12, month % 12 + 1, 1) - _FIRST_DAY).days


def days_in_a_row(days: Iterable[int]) -> dict[int, int]:
    """Return how many days in a row end with each of these, which are in order."""
    runs: dict[int, int] = {}
    for day in days:
        runs[day] = runs.get(day - 1, 0) + 1
    return runs
