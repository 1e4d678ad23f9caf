"""What a player can read off a table's message, and what the log says they should read."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.engine.money import chips, signed

SUITS = dict(zip("SHDC", "♠♥♦♣", strict=True))
CARD = re.compile(r"(10|[2-9AJQK])([♠♥♦♣]|[SHDC](?=:\d))")  # as text, or as an emoji's name
AMOUNT = r"\d+(?:[,.]\d+)*"
TITLE = re.compile(r"Table \d+ · (\w+)")  # a lone player's name
OWNER = re.compile(r"🪑 \*\*(\w+)|(?:\d|blackjack) · (?!Hand |push|balance|bet )([A-Za-z]\w*)")
STANDING = ("Stand", "No insurance")  # a round in play always offers one of these


class Sight(NamedTuple):
    table: int
    version: int
    round: int
    cards: list  # the dealer's, then each hand's
    stakes: list  # of each seat, while the round is in play
    awaited: list  # names
    nets: dict  # by name, once the round has ended
    bets: dict  # by name, for the next round


@lru_cache(maxsize=1000)  # a crowd looks at the same ones again and again
def read(picture):
    """Return what a picture shows, or None if it is not a table with buttons."""
    if not picture.components:
        return None
    table, round_, version = map(int, picture.buttons[0].custom_id.split(":")[2:])
    cards = [rank + SUITS.get(suit, suit) for rank, suit in CARD.findall(picture.text)]
    sight = Sight(table, version, round_, cards, [], [], {}, {})
    in_play = any(button.label in STANDING for button in picture.buttons)
    is_running = in_play and "Paused" not in picture.text
    name = alone = (found := TITLE.search(picture.text)) and found[1]
    if alone and is_running:
        sight.awaited.append(alone)
    for line in picture.text.splitlines():
        if (CARD.search(line) or "🪑" in line) and (owner := OWNER.search(line)):
            name = owner[1] or owner[2]
        if "👉" in line and is_running:
            sight.awaited.append(name)
        sight.stakes.extend(re.findall(rf"(?<!next )\b[Bb]et ({AMOUNT})", line))
        if bet := re.search(rf"next bet ({AMOUNT})", line):
            sight.bets[name] = bet[1]
        if net := re.search(rf"(Won|[Ll]ost|Gave up) ({AMOUNT})|Push|Broke even", line):
            sight.nets[name] = ("+" if net[1] == "Won" else "-") + net[2] if net[1] else "0"
    return sight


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
        [str(card) for card in cards],
        [chips(sum(hand.stake for hand in box.hands)) for box in boxes if state.live],
        [names[box.player] for box in awaited],
        {} if state.live else {names[box.player]: signed(box.net) for box in boxes},
        {names[bet.player]: chips(bet.total) for bet in state.bets},
    )


def on_screen(channel):
    """Return each table's most recent message, by the table's number."""
    showing = [(m, read(m.picture)) for m in channel.messages if m.picture.components]
    showing.sort(key=lambda pair: pair[1].version)
    return {sight.table: message for message, sight in showing}
