"""A member's direct messages with the bot."""

from copy import copy


def in_dm(club, member):
    """Return the club as it is from a member's DM with the bot, and that member as a user."""
    dm, user = copy(club), member.user
    dm.channel = user.dm_channel

    async def ask(who, command, /, **options):
        return await who.slash(f"blackjack {command}", **options)

    dm.ask = ask
    return dm, user
