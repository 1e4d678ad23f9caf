"""What a player puts up for a round, and the table's limits on it."""

from dataclasses import dataclass

from bot.engine.chips import CHIP, chips
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules


@dataclass(frozen=True, slots=True)
class Bet:
    """A main bet with its side bets (`pairs` is Perfect Pairs, `trio` is 21+3).

    `interaction` and `seed` (a SHA-256 in hex, never the typed text) are the player's share of
    the round's randomness. `unannounced` marks a bet made before the commitment was on show.
    """

    player: int
    main: int
    pairs: int = 0
    trio: int = 0
    interaction: str = ""
    seed: str = ""
    unannounced: bool = False

    @property
    def total(self) -> int:
        return self.main + self.pairs + self.trio


def limits(rules: Rules) -> str:
    return f"Bets here are whole chips from {rules.min_bet:,} to {rules.max_bet:,}."


def check_limits(bet: Bet, rules: Rules) -> None:
    if bet.main % CHIP or not rules.min_bet * CHIP <= bet.main <= rules.max_bet * CHIP:
        raise Refusal(f"You can't bet {chips(bet.main)}. {limits(rules)}")
    if (bet.pairs or bet.trio) and not rules.side_bets:
        raise Refusal("Side bets are off at this table. Bet again without them.")
    for side in (bet.pairs, bet.trio):
        if side % CHIP or not 0 <= side <= rules.max_bet * CHIP:
            raise Refusal(
                f"You can't put {chips(side)} on a side bet. "
                f"Side bets here are whole chips from 1 to {rules.max_bet:,}."
            )
