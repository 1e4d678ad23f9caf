"""Naming where a round was played."""

from bot.store import Address, Kind
from bot.words import Message, msg, msg_in


def table_name(address: Address, in_sentence: bool = False) -> Message:
    """Name a table as its players know it: by its number, or by the game that it is part of."""
    match address.place.kind:
        case Kind.ORDINARY:
            title = msg("Table {table}", table=address.number)
            inside = msg_in("inside a sentence", "table {table}", table=address.number)
        case Kind.TOURNAMENT:
            title = msg("Tournament {number}", number=address.game)
            inside = msg_in("inside a sentence", "tournament {number}", number=address.game)
        case Kind.MATCH:
            title = msg("Match {number}", number=address.game)
            inside = msg_in("inside a sentence", "match {number}", number=address.game)
    return inside if in_sentence else title
