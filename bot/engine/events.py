"""What happened at a table. Times are Unix milliseconds, amounts hundredths of a chip."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.cards import Card
from bot.engine.bets import Bet
from bot.engine.hands import Move
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe


class Forced(StrEnum):
    """Why the table moved for a player."""

    IDLE = "idle"
    AWAY = "away"


@dataclass(frozen=True, slots=True)
class Refund:
    player: int
    amount: int


@dataclass(frozen=True, slots=True)
class TableOpened:
    rules: Rules


@dataclass(frozen=True, slots=True)
class RulesChanged:
    """The rules of the next round, and of those after it."""

    rules: Rules


@dataclass(frozen=True, slots=True)
class Committed:
    """A round was sealed. A second one for the same round replaces the first.

    `after_restart` marks one with a new secret, in place of a secret from before the bot started.
    Waiting bets then lose their seeds, which were chosen for the old seal.
    """

    round: int
    commitment: str
    secret: bytes = field(default=b"", repr=False)
    scheme: int = 1
    after_restart: bool = False


@dataclass(frozen=True, slots=True)
class Gathered:
    """A player sat down without a bet, and the next round waits for friends."""

    player: int
    at: int


@dataclass(frozen=True, slots=True)
class BetPlaced:
    bet: Bet
    at: int


@dataclass(frozen=True, slots=True)
class BetRefunded:
    player: int
    amount: int


@dataclass(frozen=True, slots=True)
class Left:
    player: int


@dataclass(frozen=True, slots=True)
class Paused:
    at: int


@dataclass(frozen=True, slots=True)
class Resumed:
    """Every clock of the table started again, in full."""

    at: int


@dataclass(frozen=True, slots=True)
class Voided:
    """A manager's reset made any round in play void, and cleared the seats.

    `refunds` is all that was at stake. A new commitment to the next round follows.
    """

    at: int
    refunds: tuple[Refund, ...] = ()


@dataclass(frozen=True, slots=True)
class Restored(Voided):
    """The same, but because the host restored a backup, whose secrets may have been revealed."""


@dataclass(frozen=True, slots=True)
class Closed:
    """A manager closed the table. It moves no chips: `refunds` repeats the bets just refunded."""

    at: int
    refunds: tuple[Refund, ...] = ()


@dataclass(frozen=True, slots=True)
class Dealt:
    """Bets closed. `shoe` is as it was before the first card; `cards` are face up, in order."""

    round: int
    at: int
    bets: tuple[Bet, ...]
    shoe: Shoe
    cards: tuple[Card, ...]
    hole: Card | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Hinted:
    player: int


@dataclass(frozen=True, slots=True)
class Moved:
    """`stake` is what the move cost. `missed` counts the latest cards, drawn by other seats,
    that the player's picture did not show yet.

    `could_pay` says whether the player had the chips for a double, split or insurance that they
    passed over. Only the store knows that, and adds it as it saves. It changes nothing in play.
    """

    player: int
    move: Move
    at: int
    card: Card | None = None
    stake: int = 0
    forced: Forced | None = None
    missed: int = 0
    could_pay: bool | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Drew:
    """A split hand got its second card."""

    player: int
    card: Card


@dataclass(frozen=True, slots=True)
class DealerPlayed:
    """The dealer turned the hole card and drew `cards`."""

    cards: tuple[Card, ...] = ()


@dataclass(frozen=True, slots=True)
class Settled:
    player: int
    staked: int
    returned: int


@dataclass(frozen=True, slots=True)
class RoundEnded:
    at: int
    secret: bytes


PlayEvent = Hinted | Moved | Drew | DealerPlayed | Settled | RoundEnded
SeatEvent = Gathered | BetPlaced | BetRefunded | Left
Event = (
    TableOpened
    | RulesChanged
    | Committed
    | Paused
    | Resumed
    | Voided
    | Restored
    | Closed
    | Dealt
    | SeatEvent
    | PlayEvent
)
