"""What a player puts up for a round, and the table's limits on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bot.engine.money import CHIP, chips
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules
from bot.engine.side_bets import SIDE_BETS
from bot.words import Message, figure, joined, msg


@dataclass(frozen=True, slots=True)
class Bet:
    """A main bet with its side bets, whose stakes are in `sides` by their keys in `SIDE_BETS`.

    `seed` is a SHA-256 in hex, never the typed text. `unannounced` marks one that was chosen
    before the round's seal could be read. Only bets of the first fairness scheme have an
    `interaction`, and there `unannounced` can mark a bet with no seed too.
    """

    player: int
    main: int
    sides: Mapping[str, int] = field(default_factory=dict, hash=False)
    interaction: str = ""
    seed: str = ""
    unannounced: bool = False

    def __post_init__(self) -> None:
        """Keep only the side bets that were made, in the order of `SIDE_BETS`."""
        made = {key: self.sides[key] for key in SIDE_BETS if self.sides.get(key)}
        object.__setattr__(self, "sides", made)

    @property
    def total(self) -> int:
        return self.main + sum(self.sides.values())

    def without_seed(self) -> "Bet":
        return replace(self, seed="", unannounced=False)


@dataclass(frozen=True, slots=True)
class WaitingSeed:
    """A seed's hash, and the seal that its player saw before choosing it. It serves no other."""

    seal: str
    seed: str


def limits(rules: Rules) -> Message:
    return msg(
        "Bets here are whole numbers from {least} to {most}.",
        least=figure(rules.min_bet),
        most=figure(rules.max_bet),
    )


def check_limits(bet: Bet, rules: Rules) -> None:
    if bet.main % CHIP or not rules.min_bet * CHIP <= bet.main <= rules.max_bet * CHIP:
        refused = msg("You can't bet {amount}.", amount=chips(bet.main))
        raise Refusal(joined([refused, limits(rules)]))
    if bet.sides and not rules.side_bets:
        raise Refusal(msg("Side bets are off at this table. Bet again without them."))
    for side in bet.sides.values():
        if side % CHIP or not 0 <= side <= rules.max_bet * CHIP:
            raise Refusal(
                msg(
                    "You can't put {amount} on a side bet. "
                    "Side bets here are whole numbers from 1 to {most}.",
                    amount=chips(side),
                    most=figure(rules.max_bet),
                )
            )
