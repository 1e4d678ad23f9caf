"""The months' names."""

from bot.words import Message, msg_in

_NAMES = (
    msg_in("a month, as a heading", "January"),
    msg_in("a month, as a heading", "February"),
    msg_in("a month, as a heading", "March"),
    msg_in("a month, as a heading", "April"),
    msg_in("a month, as a heading", "May"),
    msg_in("a month, as a heading", "June"),
    msg_in("a month, as a heading", "July"),
    msg_in("a month, as a heading", "August"),
    msg_in("a month, as a heading", "September"),
    msg_in("a month, as a heading", "October"),
    msg_in("a month, as a heading", "November"),
    msg_in("a month, as a heading", "December"),
)


def month_name(month: int) -> Message:
    return _NAMES[month % 12]
