"""`cutcard`, dealing the lowest card left: a new table's hands are 2 and 2, and a hit adds 2."""

from functools import partial

from bot.engine.fairness import Chance
from bot.engine.shoe import CARDS
from tests.process.unhurried import run_unhurried

_ORDER = sorted(
    (place for place, card in enumerate(CARDS) if card.rank.isdigit()),
    key=lambda place: int(CARDS[place].rank),
)


def lowest(shoe, _drawn):
    return CARDS[next(place for place in _ORDER if shoe.counts[place])]


def deal_low_cards(patch=setattr):
    from bot.cli import run  # not above: each worker process imports this file

    patch(run, "Chance", partial(Chance, draws=lambda *_: lowest))


if __name__ == "__main__":
    deal_low_cards()
    run_unhurried()
