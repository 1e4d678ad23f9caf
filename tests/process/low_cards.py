"""`cutcard`, dealing the lowest card left: a new table's hands are 2 and 2, and a hit adds 2."""

import sys
from functools import partial

from bot.cli import main, run
from bot.engine.fairness import Chance
from bot.engine.shoe import CARDS
from bot.ui.delivery import table_messages
from tests.loopback.unguarded import switch_off_guard

_ORDER = sorted(
    (place for place, card in enumerate(CARDS) if card.rank.isdigit()),
    key=lambda place: int(CARDS[place].rank),
)


def lowest(shoe, _drawn):
    return CARDS[next(place for place in _ORDER if shoe.counts[place])]


if __name__ == "__main__":
    run.Chance = partial(Chance, draws=lambda *_: lowest)
    table_messages._RECHECK_SECONDS = 3
    switch_off_guard()
    sys.exit(main())
