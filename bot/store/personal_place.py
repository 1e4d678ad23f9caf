"""The personal place: every DM, group and server that lacks the bot, stored as one more server.

So each person has one wallet there. It has the default settings and rules, and no managers.
"""

PERSONAL = 2**22 - 1  # in place of a server's id. No id of Discord's is this small
_TWIN_BIT = 1 << 62


def twin(channel: int) -> int:
    """Return the number under which a server's channel keeps its personal tables.

    A server can add or remove the bot, so one channel can come to have tables of both kinds.
    """
    return channel ^ _TWIN_BIT
