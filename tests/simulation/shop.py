"""The shop's part of the simulation: Discord's roles, and a model of who has paid for what."""

import asyncio
from collections import Counter
from unittest.mock import patch

from bot.casino.role_trouble import RoleTrouble
from bot.store import jobs
from bot.ui import roles
from tests.simulation.failure import require

GOOD_ROLE, BAD_ROLE = 71, 72  # Discord never lets the bot give the second


class Shop:
    def __init__(self, world):
        self._world = world
        self._holders = set()  # of the good role, by server and user
        self._sold = set()
        self._owed = {}  # the press and the season of a role that is paid for, by player and role
        self.purchases = Counter()  # by player, kind and number

    def in_place_of_discord(self):
        return patch.multiple(roles, give=self._give, take=self._take, holds=self._holds)

    def paid(self, player, amount):
        books = self._world.books
        press = books.claim(("buy",), player=player)
        thing = player, *press.item[:2]
        require(amount == press.item.price, "a purchase costs what was shown", press, amount)
        require((thing, press.round) not in self._sold, "one screen buys once", press)
        self._sold.add((thing, press.round))
        self.purchases[thing] += 1
        self._world.counts["bought a role" if press.item.kind == "role" else "bought a look"] += 1
        if press.item.kind == "role":
            self._owed[player, press.item.number] = press, books.seasons[press.request.guild]

    def refunded(self, player, amount):
        press, _ = self._owed.pop((player, BAD_ROLE), (None, 0))
        require(press and amount == press.item.price, "only a missing role is refunded", player)

    def check_owed_roles(self, may_wait):
        """A role may be owed only while a job waits to give it."""
        books = self._world.books
        waiting = self._world.real.read(jobs.waiting) if may_wait and self._owed else ()
        for (player, role), (press, season) in list(self._owed.items()):
            if not any(job.subject == press.request.interaction for job in waiting):
                # A reset takes the chips that a refund would return. An erasure takes everything.
                is_reset = books.seasons[press.request.guild] != season
                is_erased = books.players.get(press.who) != player
                require(is_reset or is_erased, "a role is delivered or refunded", press)
                del self._owed[player, role]

    async def _give(self, _client, guild, role, user):
        if role == BAD_ROLE:
            return await self._answer(RoleTrouble.PERMISSION)
        if trouble := await self._answer():
            return trouble
        self._holders.add((guild, user))
        self._note_delivered(guild, user)
        return await self._answer()  # which may be lost

    async def _take(self, _client, guild, _role, user):
        self._holders.discard((guild, user))
        return await self._answer()

    async def _holds(self, _client, guild, role, user):
        if await self._answer() or role == BAD_ROLE or (guild, user) not in self._holders:
            return False
        self._note_delivered(guild, user)  # one who renews has it already
        return True

    def _note_delivered(self, guild, user):
        if self._owed.pop((self._world.books.players.get((guild, user)), GOOD_ROLE), None):
            self._world.counts["role delivered"] += 1

    async def _answer(self, trouble=None):
        random = self._world.random
        await asyncio.sleep(random.choice((0, 0.2, 2)))
        return RoleTrouble.DISCORD if random.random() < 0.2 else trouble
