"""What can be asked of a table. Where one carries `rules`, they are the channel's as of now."""

from dataclasses import dataclass

from bot.engine.bets import Bet, WaitingSeed
from bot.engine.hands import Move
from bot.engine.rules import Rules


@dataclass(frozen=True, slots=True)
class Gather:
    """Sit down without a bet, and have the next round wait for friends."""

    player: int
    rules: Rules


@dataclass(frozen=True, slots=True)
class PlaceBet:
    """Bet on the next round. With `alone`, an empty table does not wait for anyone's friends."""

    bet: Bet
    rules: Rules
    alone: bool = False
    waiting: WaitingSeed | None = None


@dataclass(frozen=True, slots=True)
class ChangeBet:
    """Bet on the next round, in place of any bet that the player has waiting.

    `round` is set if it is meant to replace a bet on that round, and not to be a second one.
    """

    bet: Bet
    rules: Rules
    waiting: WaitingSeed | None = None
    round: int | None = None


@dataclass(frozen=True, slots=True)
class BetAgain:
    """Repeat the player's stakes of round `after` on the next one, or with another `main` bet."""

    player: int
    after: int
    rules: Rules
    main: int | None = None
    waiting: WaitingSeed | None = None


@dataclass(frozen=True, slots=True)
class Open:
    """Open a new table and seal its first round, with nobody seated."""

    rules: Rules


@dataclass(frozen=True, slots=True)
class DealTo:
    """Place several players' bets and deal in the same step, so that none is known before."""

    bets: tuple[tuple[Bet, WaitingSeed | None], ...]
    rules: Rules


@dataclass(frozen=True, slots=True)
class Play:
    """Make a move, chosen from a picture of this round at this version."""

    player: int
    move: Move
    round: int
    version: int


@dataclass(frozen=True, slots=True)
class TakeHint:
    player: int
    round: int
    version: int


@dataclass(frozen=True, slots=True)
class Leave:
    """Give up the seat and any undealt bet. A dealt hand stands, unless it is to be kept."""

    player: int
    keep_hand: bool = False


@dataclass(frozen=True, slots=True)
class Expire:
    """Act on every deadline that has passed."""


@dataclass(frozen=True, slots=True)
class Pause:
    """Stop the clocks, because nobody can see the table."""


@dataclass(frozen=True, slots=True)
class Resume:
    """Start every clock again, in full."""


@dataclass(frozen=True, slots=True)
class Close:
    """Refund undealt bets, stand every hand and clear the seats."""


@dataclass(frozen=True, slots=True)
class CloseAfterRound:
    """Refund undealt bets and take no more. Dealt hands play on, and then the seats are cleared."""


@dataclass(frozen=True, slots=True)
class Void:
    """Clear the seats. Any round in play is void, and every stake goes back."""


Betting = Open | Gather | PlaceBet | ChangeBet | BetAgain | DealTo
Ending = Close | CloseAfterRound | Void
Command = Betting | Play | TakeHint | Leave | Expire | Pause | Resume | Ending
