"""Words that a match's screens share."""

from bot.engine import chips
from bot.ui.text import short_name
from bot.words import Text, joined, msg
from cogs.matches.logic.match import Seat


def name_of(seat: Seat) -> Text:
    return joined(["🤖", msg("Coach")], "\u00a0") if seat.is_coach else short_name(seat.name)


def bold(seat: Seat) -> Text:
    return joined(["**", name_of(seat), "**"], "")


def net(amount: int) -> Text:
    if amount > 0:
        return msg("won {amount}", amount=chips(amount))
    return msg("lost {amount}", amount=chips(-amount)) if amount else msg("broke even")
