"""No chips are staked under a manager's change that their owner has not seen.

If, since a player's last round in a channel, its rules of play or limits have changed, a manager
has lowered their balance, or the season was reset, their next bet shows that in place of betting.
"""

from contextlib import suppress
from zlib import crc32

from bot.engine import Refusal, Rules, chips
from bot.engine.rules import RULES, differences
from bot.store import Account, Database, Transaction, Unavailable, Wallets
from bot.words import Message, joined, msg
from bot.words.times import date_and_time

_NOTHING_BET = msg("Nothing was bet: bet again when you are ready.")


class UnseenChanges(Refusal):
    """Once the player has read this, call `note_told`, and their next try counts."""

    def __init__(self, message: Message, account: Account, told_rules: int) -> None:
        super().__init__(message)
        self._account = account
        self._told_rules = told_rules

    async def note_told(self, database: Database, now: int) -> None:
        told = self._account

        async def work(tx: Transaction) -> None:
            wallets = Wallets(tx, now)
            await wallets.load([told.id])
            account = wallets.accounts[told.id]
            if account.user_id:
                account.told_rules = self._told_rules or account.told_rules
                # What a manager did while the message was on its way is still news.
                account.untold_loss = max(account.untold_loss - told.untold_loss, 0)
                if account.untold_reset == told.untold_reset:
                    account.untold_reset = 0
            await wallets.save()

        with suppress(Unavailable):  # they are told again, which is the safe side
            await database.write(work)


def check_seen(
    account: Account,
    now: int,
    rules: tuple[Rules, Rules] | None = None,
    stopped: Message = _NOTHING_BET,
) -> None:
    """Raise any news for a player. `rules` are those of their last round, and of the next."""
    news, told_rules = [], 0
    if rules and _terms(rules[0]) != _terms(rules[1]):
        told_rules = crc32(repr(_terms(rules[1])).encode())
        if told_rules != account.told_rules:
            changes = joined(differences(*rules), " · ")
            news.append(msg("A manager has changed the rules: {changes}.", changes=changes))
    if account.untold_reset:
        news.append(
            msg(
                "A manager reset all balances on {date}, and everyone started again. You now have "
                "**{balance}**.",
                date=date_and_time(account.untold_reset),
                balance=chips(account.balance),
            )
        )
    elif account.untold_loss:
        news.append(
            msg(
                "A manager has lowered your balance by {amount}. You now have **{balance}**.",
                amount=chips(account.untold_loss),
                balance=chips(account.balance),
            )
        )
    if news:
        account.check_welcome(now)
        raise UnseenChanges(joined([*news, stopped]), account, told_rules)


def _terms(rules: Rules) -> list[object]:
    """Return the rules that bear on a player's chips."""
    of_play = [getattr(rules, key) for key, rule in RULES.items() if rule.of_play]
    return [rules.min_bet, rules.max_bet, *of_play]
