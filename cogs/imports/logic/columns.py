"""Which columns of a file hold ids and which hold numbers, and the best guess among them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cogs.imports.logic.cells import LONGEST_CELL, Cell, is_id, is_number, user_ids

MOST_ADDED = 3  # columns that are added up
MOST_OPTIONS = 25  # in a select

# The headings that bots and people use, as `bare` gives them. In each list, the best is first.
IDS = "userid", "discordid", "discorduserid", "memberid", "playerid", "id", "user", "member"
SERVERS = "guildid", "serverid", "guild", "server"
NAMES = "name", "displayname", "username", "nickname"
AT_STAKE = "atstake"  # in Cutcard's own download
SCORES = "score", "xp", "totalxp"  # all that a leaderboard of Tatsu's or MEE6's has
_MAIN_WALLETS = "balance", "chips", "cash", "cashbalance", "wallet", "walletbalance", "money"
_WALLETS = (
    *_MAIN_WALLETS,
    "currencyamount",
    "currency",
    "coins",
    "credits",
    "amount",
    "bal",
    "points",
)
_BESIDE_WALLET = "bank", "bankbalance", "savings", AT_STAKE
MONEY = "total", "totalbalance", "networth", *_WALLETS, *_BESIDE_WALLET
_MONEY_WORDS = *_MAIN_WALLETS, *_BESIDE_WALLET, "currency", "coin", "credit", "gold", "gem", "vault"


@lru_cache(maxsize=1024)
def bare(heading: str) -> str:
    """Return a heading in lower case, without spaces, marks or anything in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", heading.lower())


def is_among(heading: str, among: Sequence[str]) -> bool:
    return _rank(heading, among) < len(among)


def looks_like_money(heading: str) -> bool:
    return is_among(heading, MONEY) or any(word in bare(heading) for word in _MONEY_WORDS)


def find(headings: list[str], among: Sequence[str]) -> int | None:
    """Return the place of the best of these headings that a file has."""
    ranked = [(_rank(one, among), at) for at, one in enumerate(headings) if is_among(one, among)]
    return min(ranked)[1] if ranked else None


def _rank(heading: str, among: Sequence[str]) -> int:
    """Return a heading's place in a list, or the list's length. `stats.cash` counts as `cash`."""
    names = bare(heading), bare(heading.rpartition(".")[2])
    return next((among.index(name) for name in names if name in among), len(among))


class Column(NamedTuple):
    place: int
    heading: str
    example: str


def sort_out(headings: list[str], sample: list[list[Cell]]) -> tuple[list[Column], list[Column]]:
    """Return the columns of ids and those of numbers, each with the likeliest first."""
    ids: dict[Column, tuple[bool, bool, int]] = {}
    numbers = []
    for place, heading in enumerate(headings):
        cells = [cell for cell in sample[place] if str(cell).strip()]
        example = " ".join(str(cells[0])[:LONGEST_CELL].split()) if cells else ""
        column = Column(place, heading or f"#{place + 1}", example)
        if is_among(heading, MONEY):
            numbers.append(column)
        elif any(map(is_id, cells)):
            is_spoilt = 2 * sum(isinstance(user, int) for user in user_ids(cells)) <= len(cells)
            ids[column] = is_among(heading, SERVERS), is_spoilt, _rank(heading, IDS)
        elif any(map(is_number, cells)) and not is_among(heading, NAMES):
            numbers.append(column)
    return sorted(ids, key=ids.__getitem__), sorted(numbers, key=_likelihood)


def _likelihood(column: Column) -> tuple[int, bool, int, int]:
    """Of headings that say nothing, the last is likeliest, as numbers of rows come first."""
    place, heading, _ = column
    return _rank(heading, MONEY), not looks_like_money(heading), _rank(heading, SCORES), -place


def guess_amounts(numbers: list[Column]) -> list[Column]:
    """Return a total if there is one, or else a wallet and whatever is kept beside it."""
    best = numbers[:1]
    wallets = sum(is_among(column.heading, _MAIN_WALLETS) for column in numbers)
    if is_among(best[0].heading, _WALLETS) and wallets < 2:  # of two, one may be the total
        best += [column for column in numbers if is_among(column.heading, _BESIDE_WALLET)]
    return best[:MOST_ADDED]
