"""The headings that bots and people use, as `bare` gives them. In each list, the best is first."""

from collections.abc import Sequence

from cogs.imports.logic.reading.cells import bare

IDS = "userid", "discordid", "discorduserid", "memberid", "playerid", "id", "user", "member"
SERVERS = "guildid", "serverid", "guild", "server"
NAMES = "name", "displayname", "username", "nickname"
TOTALS = "total", "totalbalance", "networth"
MAIN_WALLETS = "balance", "chips", "cash", "cashbalance", "wallet", "walletbalance", "money"
WALLETS = *MAIN_WALLETS, "currencyamount", "currency", "coins", "credits", "amount", "bal", "points"
AT_STAKE = "atstake"  # in Cutcard's own download
BESIDE_WALLET = "bank", "bankbalance", "savings", AT_STAKE
SCORES = "score", "xp", "totalxp"  # all that a leaderboard of Tatsu's or MEE6's has
MONEY = *TOTALS, *WALLETS, *BESIDE_WALLET

_MONEY_WORDS = *MAIN_WALLETS, *BESIDE_WALLET, "currency", "coin", "credit", "gold", "gem", "vault"


def rank(heading: str, among: Sequence[str]) -> int:
    """Return a heading's place in a list, or the list's length. `stats.cash` counts as `cash`."""
    names = bare(heading), bare(heading.rpartition(".")[2])
    return next((among.index(name) for name in names if name in among), len(among))


def is_among(heading: str, among: Sequence[str]) -> bool:
    return rank(heading, among) < len(among)


def looks_like_money(heading: str) -> bool:
    return is_among(heading, MONEY) or any(word in bare(heading) for word in _MONEY_WORDS)
