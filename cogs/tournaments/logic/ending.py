"""What follows the end of a tournament: its announcement's last edit, its podium and its role.

Each is a stored job, which is tried for up to a day and waits for none of the others. The podium
says how things stand with the role, so it is shown again whenever that changes.
"""

import asyncio
from functools import partial
from typing import Protocol
from weakref import WeakValueDictionary

from bot.casino.casino import Casino
from bot.casino.role_trouble import RoleTrouble
from bot.casino.scheduler import NotYet
from bot.store import Transaction, jobs
from bot.store.jobs import Job
from cogs.tournaments.queries import schedule
from cogs.tournaments.queries import standings as places
from cogs.tournaments.queries.schedule import RolePassed, State, Tournament
from cogs.tournaments.queries.standings import Standings

# The kinds of job. These words are stored.
_ANNOUNCEMENT, _PODIUM, _ROLE = "tournament-announcement", "tournament-podium", "tournament-role"


class Announcer(Protocol):
    """What tournaments need of Discord. Each may be asked again after a kill."""

    async def announce(self, standings: Standings) -> int | None:
        """Post or edit the announcement, and return its id. None: try again later."""

    async def close_announcement(self, standings: Standings) -> None:
        """Have the announcement say how it ended, or raise `NotYet`."""

    async def show_podium(self, standings: Standings) -> int | None:
        """Post or edit the podium, or raise `NotYet`. Return its id, unless the channel is gone."""

    async def give_role(self, guild: int, role: int, user: int) -> RoleTrouble | None: ...

    async def take_role(self, guild: int, role: int, user: int) -> RoleTrouble | None: ...


class Ending:
    def __init__(self, casino: Casino, announcer: Announcer) -> None:
        self._casino, self._database = casino, casino.database
        self._announcer = announcer
        self._locks: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()
        casino.stored_work.handle(_ANNOUNCEMENT, self._close_announcement)
        casino.stored_work.handle(_PODIUM, self._show_podium)
        casino.stored_work.handle(_ROLE, self._pass_role, give_up=self._give_up_role)
        casino.bank.erased.listen(self._take_roles_soon)

    async def begin(self, over: Tournament) -> None:
        """Store the jobs of a tournament that has ended or was cancelled."""
        kinds, now = [_ANNOUNCEMENT], self._casino.clock.now()
        if over.state is State.ENDED:
            kinds += [_PODIUM, _ROLE] if over.role else [_PODIUM]

        async def work(tx: Transaction) -> None:
            for kind in kinds:
                await jobs.add(tx, Job(over.guild, kind, over.id, now))
            await schedule.update(tx, over.id, told=1)

        await self._database.write(work)

    async def _close_announcement(self, job: Job) -> None:
        await self._announcer.close_announcement(await self._read(job))

    async def _show_podium(self, job: Job) -> None:
        async with self._one_at_a_time(job):
            if podium := await self._announcer.show_podium(await self._read(job)):
                await self._database.write(
                    lambda tx: schedule.update(tx, job.subject, podium=podium)
                )

    async def _pass_role(self, job: Job) -> None:
        async with self._one_at_a_time(job):
            tournament, entrants, _ = await self._read(job)
            guild, role = tournament.guild, tournament.role
            firsts = [entrant.user for entrant in entrants if entrant.is_winner]
            winners = list(filter(None, firsts))  # less any who have been erased since
            if tournament.role_passed or not (role and firsts):
                return
            holders = await self._database.read(partial(places.holders, guild=guild, role=role))
            if holders[-1].tournament != tournament.id:
                await self._note(job, RolePassed.TO_A_LATER_WINNER, None)
                return
            others = {holder.user for holder in holders if holder.user}.difference(winners)
            taken = [await self._announcer.take_role(guild, role, user) for user in others]
            given = [await self._announcer.give_role(guild, role, user) for user in winners]
            troubles = [t for t in given + taken if t and t is not RoleTrouble.LEFT]
            if not troubles:
                has_left = RoleTrouble.LEFT in given or None in firsts
                await self._note(
                    job, RolePassed.TO_THOSE_PRESENT if has_left else RolePassed.YES, None
                )
            elif (trouble := troubles[0]).is_final:
                await self._note(job, RolePassed.NO, trouble)
            else:
                # The podium names only what a manager can mend. Discord's own trouble soon passes.
                if trouble not in (RoleTrouble.DISCORD, tournament.role_trouble):
                    await self._note(job, None, trouble)
                raise NotYet(trouble)

    async def _give_up_role(self, job: Job) -> None:
        trouble = (await self._read(job)).tournament.role_trouble
        await self._note(job, RolePassed.NO, trouble or RoleTrouble.DISCORD)

    async def _note(self, job: Job, passed: RolePassed | None, trouble: str | None) -> None:
        """Save how things stand with the role, and have the podium say so."""
        # Due later than the podium's first job, or finishing that one would delete this one.
        due = max(self._casino.clock.now(), job.due + 1)
        number, word = None if passed is None else int(passed), trouble and str(trouble)

        async def work(tx: Transaction) -> None:
            await schedule.update(tx, job.subject, role_passed=number, role_trouble=word)
            await jobs.add(tx, job._replace(kind=_PODIUM, due=due))

        try:
            await self._database.write(work)
        finally:  # a commit that failed may have been made all the same
            self._casino.stored_work.look(job.guild)

    def _take_roles_soon(self, guild: int, player: int, user: int) -> None:
        """Take any prize role from someone just erased, since the next winner's job can't.

        No row may name them any more, so this is not stored, and is tried only a few times.
        """
        key, scheduler = ("Taking the prize roles of player", player), self._casino.scheduler

        async def work() -> None:
            roles = await self._database.read(partial(places.roles_of, guild=guild, player=player))
            troubles = [await self._announcer.take_role(guild, role, user) for role in roles]
            if RoleTrouble.DISCORD in troubles:
                scheduler.retry(key, work)

        scheduler.after(0, key, work)

    async def _read(self, job: Job) -> Standings:
        found = await self._database.read(partial(places.read, guild=job.guild, number=job.subject))
        assert found
        return found

    def _one_at_a_time(self, job: Job) -> asyncio.Lock:
        """Keep a server's jobs of one kind in order, so that an older never undoes a newer."""
        return self._locks.setdefault((job.guild, job.kind), asyncio.Lock())
