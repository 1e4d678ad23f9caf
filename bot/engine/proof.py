"""What checked rounds prove. Verify and `cutcard verify` both give this one verdict."""

from collections.abc import Iterable, Sequence, Set
from enum import StrEnum, auto
from itertools import pairwise
from typing import NamedTuple

from bot.engine.events import Committed
from bot.engine.round import next_shoe
from bot.engine.transcript import Line
from bot.engine.verify import Checked, Mismatch, verify_round
from bot.words import Message, Text, msg


class Order(StrEnum):
    """Whether the host had any choice of the order in which cards left the shoe, and why."""

    PINNED = auto()  # the seal and these seeds allow just one order
    OLD_SCHEME = auto()  # the first scheme leaves the host a choice of deals, seed or no seed
    NO_SEAL = auto()  # the player noted none, so it may have been made after their seed
    NO_SEED = auto()
    KNOWN_SEED = auto()  # it was used before, or sent before the seal was shown
    OTHER_SEEDS = auto()  # another seat's may have been chosen by the host, after these


_ADDS_UP = msg("**Proved:** the cards match the seal, and every move and payout is right.")
_NOT_PROVED: dict[Order, Text] = {
    Order.NO_SEED: msg(
        "**Not proved:** that the host didn't pick this deal, because you set no seed."
    ),
    Order.KNOWN_SEED: msg(
        "**Not proved:** that the host didn't pick this deal, because your seed was set before "
        "the seal or used before."
    ),
    Order.OTHER_SEEDS: msg(
        "**Not proved:** that the host didn't pick this deal, because another player set a seed "
        "too."
    ),
    # Only the command line can meet this one.
    Order.NO_SEAL: (
        "**Not proved:** that the host didn't pick this deal, because you gave no --seal."
    ),
    Order.OLD_SCHEME: msg(
        "**Not proved:** that the host didn't pick this deal, because it used an older, weaker "
        "seal."
    ),
}
_PINNED = msg(
    "**Proved:** if your seed was new, and you saw this seal before you chose your seed, nobody "
    "could pick or change the order of the cards."
)


class Proof(NamedTuple):
    checked: Checked
    order: Order

    @property
    def is_full(self) -> bool:
        """Say whether the shoe is proved too. A seal holds for a stacked shoe as well."""
        return self.order is Order.PINNED and self.checked.fresh_in is not None

    def claims(self) -> list[Text]:
        """Say what is proved, and then what is not."""
        shoe = about_shoe(self.checked)
        if self.order is not Order.PINNED:
            return [_ADDS_UP, shoe, _NOT_PROVED[self.order]]
        if len(self.checked.round.boxes) == 1:
            return [_PINNED, shoe, msg("The bot's host can still see the cards.")]
        seen = msg("The bot's host can still see the cards, and could tell another player.")
        return [_PINNED, shoe, seen]


def about_shoe(checked: Checked) -> Message:
    if checked.fresh_in is None:
        return msg("**Not proved:** that the shoe held the right cards.")
    if checked.fresh_in == checked.round.number:
        return msg("**Proved:** the shoe was fresh, with no card added or missing.")
    return msg(
        "**Proved:** the shoe was fresh in round {number}, and has lost only the cards dealt.",
        number=checked.fresh_in,
    )


def proof(checked: Checked, own: Set[str], used: Set[str], noted_seal: bool = True) -> Proof:
    """Judge a round for someone who trusts the hashed seeds in `own`, and no others.

    `used` are the seeds of earlier rounds.
    """
    seeded = [bet for bet in checked.round.bets if bet.seed]
    trusted = [bet for bet in seeded if bet.seed in own]
    if checked.seal.scheme == 1:
        order = Order.OLD_SCHEME
    elif not trusted:
        order = Order.NO_SEED
    elif all(bet.unannounced or bet.seed in used for bet in trusted):
        order = Order.KNOWN_SEED
    elif trusted != seeded:
        order = Order.OTHER_SEEDS
    else:
        order = Order.PINNED if noted_seal else Order.NO_SEAL
    return Proof(checked, order)


def verify_rounds(channel: int, table: int, rounds: Iterable[Sequence[Line]]) -> list[Checked]:
    """Check some of a table's rounds, each by its own events, and the shoe from each to the next.

    They are returned by rising number.
    """
    alone = [(verify_round(channel, table, lines), lines) for lines in rounds]
    alone.sort(key=lambda each: each[0].round.number)
    followed = [alone[0][0]]
    for (_, earlier_lines), (checked, lines) in pairwise(alone):
        before, round_ = followed[-1], checked.round
        where = f"table {table}, round {round_.number}"
        if round_.number == before.round.number:
            raise Mismatch(f"{where}: it is given twice")
        if round_.number == before.round.number + 1:
            # A restore or a reset brings a fresh shoe at any time, and replaces the usual seal.
            sealed = next(seq for seq, event in lines if isinstance(event, Committed))
            may_be_voided = checked.fresh_in and sealed > earlier_lines[-1].seq + 1
            if round_.opening_shoe != next_shoe(before.round, round_.rules) and not may_be_voided:
                raise Mismatch(f"{where}: its shoe is not what round {before.round.number} left")
            checked = checked._replace(fresh_in=checked.fresh_in or before.fresh_in)
        followed.append(checked)
    return followed
