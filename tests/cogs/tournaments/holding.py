"""Holding a tournament in a club, and playing in it."""

import discord

from tests.cogs.practice import Sheet
from tests.simulated import buttons, private

WIN, LOSS = "TS 9H TD 8C", "TS TH 8D 9C"  # for a player who stands


def prize_role(club):
    """Return a role that both Ann and the bot may grant."""
    guild = club.guild
    keepers = guild.create_role("Keepers", permissions=discord.Permissions(manage_roles=True))
    club.env.backend.add_member_role(guild.id, club.ann.id, keepers.id)
    return guild.create_role("Champion", permissions=discord.Permissions.none())  # the lowest


def holders(club, role):
    members = club.env.backend.get_guild(club.guild.id).members
    return [who.name for who in club.members if role.id in members[who.id].role_ids]


def without_delay(club):
    """Have each change of standings shown at once. SimCord sits out short timers in real time."""
    club.bot.get_cog("Tournament").entrants._director.edit_ms = 0


async def start(club, duration="1h", **options):
    """Start a tournament, and return its announcement."""
    assert "The tournament" in private(
        await club.manage("tournament", duration=duration, **options)
    )
    return club.channel.history()[-1]


async def stop(club, how="End now", confirm="End permanently"):
    asked = await club.press(club.ann, (await club.manage("tournament")).response, how)
    await club.press(club.ann, asked.response, confirm)


class Entrant(Sheet):
    @classmethod
    async def enter(cls, club, who, announcement):
        without_delay(club)
        return cls(club, who, (await club.press(who, announcement, "Play")).response)

    async def press(self, label):
        """Press the button whose label starts so, after the pause that no double tap has."""
        await self.club.env.advance_time(1)
        found = [id_ for name, id_ in buttons(self.message).items() if name.startswith(label)]
        return await self.press_id(found[0])

    async def deal(self, cards):
        self.club.cards.next(cards)
        return await self.press("Deal")

    async def bet(self, amount):
        return await self.who.submit_modal(await self.press("Bet"), {"main": amount})

    async def play(self, *rounds):
        for cards in rounds:
            await self.deal(cards)
            await self.press("Stand")
        return self
