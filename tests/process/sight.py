"""What a player can read off a table's message, and what the log says they should read."""

import re
from typing import NamedTuple

from bot.engine.chips import chips, signed

SUITS = dict(zip("SHDC", "♠♥♦♣", strict=True))
CARD = re.compile(r"(10|[2-9AJQK])([♠♥♦♣]|[SHDC](?=:\d))")  # as text, or as an emoji's name
AMOUNT = r"\d+(?:[,.]\d+)*"
NAME = r"\*\*(\w+)\*\*"
STANDING = ("Stand", "No insurance")  # a round in play always offers one of these


class Sight(NamedTuple):
    table: int
    version: int
    round: int
    commitment: str
    cards: list  # the dealer's, then each hand's
    stakes: list  # on each hand
    awaited: list  # names
    nets: dict  # by name, once the round has ended
    bets: dict  # by name, for the next round


def read(picture):
    """Return what a picture shows, or None if it is not a table with buttons."""
    if not picture.components:
        return None
    table, round_, version = map(int, picture.buttons[0].custom_id.split(":")[2:])
    # Such a line sums up the round before.
    text = re.sub(r"(?m)^Round \d+: dealer.*", "", picture.text)
    in_play = any(button.label in STANDING for button in picture.buttons)
    awaiting = re.search(r"(?s)⏳.*?<t:", text) if in_play else None
    nets = re.findall(rf"{NAME} (?:([+-]{AMOUNT})|breaks even)", text)
    return Sight(
        table,
        version,
        round_,
        "".join(re.findall(r"[0-9a-f]{32}", text)),
        [rank + SUITS.get(suit, suit) for rank, suit in CARD.findall(text)],
        re.findall(rf"\bbet ({AMOUNT})", text),
        re.findall(NAME, awaiting[0]) if awaiting else [],
        {name: net or "0" for name, net in nets},
        dict(re.findall(rf"{NAME} ({AMOUNT})", text)),
    )


def expected(state, names):
    """Return what a picture of this state must show. `names` are by player number."""
    round_ = None if state.gathering else state.round
    boxes = round_.boxes if round_ else ()
    hands = [hand for box in boxes for hand in box.hands]
    cards = [*(round_.dealer if round_ else ()), *(card for hand in hands for card in hand.cards)]
    awaited = round_.awaited if round_ and not state.paused_until else ()
    return Sight(
        state.number,
        state.version,
        state.seal.round,
        state.next_seal.commitment,
        [str(card) for card in cards],
        [chips(hand.stake) for hand in hands],
        [names[box.player] for box in awaited],
        {} if state.live else {names[box.player]: signed(box.net) for box in boxes},
        {names[bet.player]: chips(bet.total) for bet in state.bets},
    )


def on_screen(channel):
    """Return each table's most recent message, by the table's number."""
    showing = [(m, read(m.picture)) for m in channel.messages if m.picture.components]
    showing.sort(key=lambda pair: pair[1].version)
    return {sight.table: message for message, sight in showing}
