"""Giving a role that has been paid for, and taking a timed one away. Both are stored jobs."""

import asyncio
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.casino.casino import Casino
from bot.casino.role_trouble import RoleTrouble
from bot.casino.scheduler import NotYet
from bot.store import Transaction, Wallets, jobs
from bot.store.jobs import Job
from bot.ui import roles
from cogs.shop import logic, queries
from cogs.shop.queries import END_ROLE, GIVE_ROLE, Kind, State


class BoughtRoles:
    def __init__(self, client: discord.Client, casino: Casino) -> None:
        self._client, self._casino, self._database = client, casino, casino.database
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        refund = partial(logic.settle, casino, is_given=False)
        casino.stored_work.handle(GIVE_ROLE, self._give_again, give_up=refund)
        casino.stored_work.handle(END_ROLE, self._end, give_up=self._try_for_another_day)
        casino.bank.erased.listen(self._end_at_erasure)

    async def give(self, job: Job) -> RoleTrouble | None:
        """Give the role, or refund it and say why. Discord's own trouble leaves it waiting."""
        role = job.facts["role"]
        async with self._one_at_a_time(job.facts["player"]):
            if not (user := await self._database.read_latest(self._buyer, job=job)):
                return None
            trouble = await roles.give(self._client, job.guild, role, user)
            if trouble and await roles.holds(self._client, job.guild, role, user):
                trouble = None  # an earlier try, whose answer was lost, gave it
            if trouble is not RoleTrouble.DISCORD:
                await logic.settle(self._casino, job, is_given=not trouble)
            return trouble

    async def _give_again(self, job: Job) -> None:
        if await self.give(job) is RoleTrouble.DISCORD:
            raise NotYet(RoleTrouble.DISCORD)

    async def _end(self, job: Job) -> None:
        player, role = job.facts["player"], job.facts["role"]
        async with self._one_at_a_time(player):
            bought = await self._database.read_latest(queries.purchases, player)
            if any(one.is_of(Kind.ROLE, role) and one.state == State.WAITING for one in bought):
                raise NotYet("it is being renewed")
            if user := await self._database.read_latest(self._buyer, job=job):
                trouble = await roles.take(self._client, job.guild, role, user)
                if trouble and not trouble.is_final:
                    raise NotYet(trouble)

    async def _try_for_another_day(self, job: Job) -> None:
        """Otherwise a timed role would stay for ever, after a day without Manage Roles."""
        await self._database.write(jobs.add, job._replace(due=self._casino.clock.now()))

    def _end_at_erasure(self, guild: int, player: int, user: int) -> None:
        """No row may name them any more, so their timed roles end now, with only a few tries."""
        key, scheduler = ("Taking the timed roles of player", player), self._casino.scheduler

        async def work() -> None:
            async with self._one_at_a_time(player):
                for job in await self._database.read_latest(jobs.waiting, guild):
                    is_ours = job.kind in (GIVE_ROLE, END_ROLE)
                    if is_ours and job.facts["player"] == player and job.facts["days"]:
                        trouble = await roles.take(self._client, guild, job.facts["role"], user)
                        if trouble is RoleTrouble.DISCORD:
                            scheduler.retry(key, work)
                        else:
                            await self._database.write(jobs.finish, job)

        scheduler.after(0, key, work)

    async def _buyer(self, tx: Transaction, job: Job) -> int | None:
        """Return the buyer's Discord id, unless they are erased or the job is no longer wanted."""
        if not await jobs.is_waiting(tx, job):
            return None
        return (await Wallets(tx, self._casino.clock.now()).peek(job.facts["player"])).user_id

    def _one_at_a_time(self, player: int) -> asyncio.Lock:
        """Keep the end of a role from undoing its renewal."""
        return self._locks.setdefault(player, asyncio.Lock())
