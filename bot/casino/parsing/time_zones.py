"""Time zones as managers type them: `Europe/Berlin`, or just `berlin`."""

from functools import cache
from zoneinfo import available_timezones

from bot.casino.parsing.vocabulary import fold
from bot.engine import Refusal
from bot.words import msg

MAX_LENGTH = 40

# What is offered before anything is typed, and first among matches.
_WELL_KNOWN = [
    "UTC",
    *[f"America/{city}" for city in ("Los_Angeles", "Chicago", "New_York", "Sao_Paulo")],
    *[f"Europe/{city}" for city in ("London", "Paris", "Berlin", "Madrid", "Istanbul", "Moscow")],
    *[f"Asia/{city}" for city in ("Kolkata", "Singapore", "Tokyo")],
    "Australia/Sydney",
]


def read_time_zone(typed: str) -> str:
    """Return the name of a zone, given that name or a city that only one zone has."""
    wanted = _plain(typed)
    whole = [zone for plain, zone in _zones().items() if plain == wanted]
    cities = [zone for plain, zone in _zones().items() if plain.endswith(f"/{wanted}")]
    if len(found := whole or cities) != 1:
        raise Refusal(
            msg("I don't know that time zone. Use a big city near you, like `Europe/Berlin`.")
        )
    return found[0]


def matching_time_zones(typed: str) -> list[str]:
    wanted = _plain(typed)
    return [zone for plain, zone in _zones().items() if wanted in plain] if wanted else _WELL_KNOWN


@cache
def _zones() -> dict[str, str]:
    """Leave out `EST`, which has no summer time, and `Etc/GMT+2`, which is two hours behind."""
    places = [zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone]
    return {_plain(zone): zone for zone in [*_WELL_KNOWN, *sorted(places)]}


def _plain(name: str) -> str:
    return fold(name.replace("_", " "))
