"""Whether players' seeds left the host any choice of cards, in a round that verifies."""

from collections.abc import Set
from enum import Enum, auto

from bot.engine.verify import Checked


class Pin(Enum):
    PINNED = auto()  # the seal and these seeds allow just one order of cards
    OLD_SCHEME = auto()  # the first scheme leaves the host a choice of deals, seed or no seed
    NO_SEED = auto()
    EARLY_SEED = auto()  # the host knew it before the seal was shown
    OTHER_SEEDS = auto()  # another seat's may have been chosen by the host, after these


def pin(checked: Checked, own: Set[str]) -> Pin:
    """Judge a round for someone who trusts these hashed seeds, and no others."""
    seeded = [bet for bet in checked.round.bets if bet.seed]
    trusted = [bet for bet in seeded if bet.seed in own]
    if checked.seal.scheme == 1:
        return Pin.OLD_SCHEME
    if not trusted:
        return Pin.NO_SEED
    if all(bet.unannounced for bet in trusted):
        return Pin.EARLY_SEED
    return Pin.PINNED if trusted == seeded else Pin.OTHER_SEEDS
