"""The next round's seal, and the seed that a bet takes into that round."""

from dataclasses import replace

from bot.engine.bets import Bet, WaitingSeed
from bot.engine.fairness import Seal, commit_to
from bot.engine.round import next_shoe
from bot.engine.rules import Rules
from bot.engine.table import Table


def commitment_for(table: Table, seal: Seal, rules: Rules) -> str:
    """Hash a secret for the table's next round, as these rules would deal it."""
    return commit_to(table.channel, table.number, seal, rules, next_shoe(table.round, rules))


def coming_seal(table: Table, offered: Rules) -> Seal | None:
    """Return the seal that a bet made now would be dealt under. None: a round must end first.

    New rules reach a table only with its next bet, but the seal that they will make is known.
    """
    seal = table.next_seal
    if table.live or not seal.commitment:
        return None
    commitment = commitment_for(table, seal, table.next_rules(offered))
    if commitment == seal.commitment:
        return seal
    return seal._replace(commitment=commitment, resealed=True)


def seeded(bet: Bet, waiting: WaitingSeed | None, before: Table, seal: Seal) -> Bet:
    """Give a bet its seed, and mark one that was chosen before `seal` could be read.

    `before` is the table as the command found it. A seed typed with the bet comes first, then that
    of a bet which this one replaces, then one that waits for this seal.
    """
    if not bet.seed and (replaced := before.bet_of(bet.player)):
        bet = replace(bet, seed=replaced.seed, unannounced=replaced.unannounced)
    if not bet.seed and waiting and waiting.seal == seal.commitment:
        return replace(bet, seed=waiting.seed)
    # A seal is read in Verify, which needs a finished round.
    shown = before.ended and before.next_seal.commitment == seal.commitment
    if bet.seed and not shown:
        return replace(bet, unannounced=True)
    return bet
