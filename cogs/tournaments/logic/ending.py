"""What follows the end of a tournament: its announcement's last edit, its podium and its role.

Each is a stored job, which is tried for up to a day and waits for none of the others. The podium
says how things stand with the role, so it is shown again whenever that changes.
"""

import asyncio
from collections.abc import Awaitable, Callable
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

    async def announce(self, standings: Standings) -> None:
        """Post or edit the announcement, or raise `NotYet`."""

    async def show_podium(self, standings: Standings) -> None:
        """Post or edit the podium, or raise `NotYet`."""

    async def give_role(self, guild: int, role: int, user: int) -> RoleTrouble | None: ...

    async def take_role(self, guild: int, role: int, user: int) -> RoleTrouble | None: ...


class Ending:
    def __init__(self, casino: Casino, announcer: Announcer) -> None:
        self._casino, self._database = casino, casino.database
        self._announcer = announcer
        self._locks: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()
        handle, run = casino.stored_work.handle, self._run
        handle(_ANNOUNCEMENT, partial(run, announcer.announce))
        handle(_PODIUM, partial(run, announcer.show_podium))
        handle(_ROLE, partial(run, self._pass_role), give_up=partial(run, self._give_up_role))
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

    async def _run(self, work: Callable[[Standings], Awaitable[None]], job: Job) -> None:
        """Do a server's jobs of one kind in turn, so that an older never undoes a newer."""
        async with self._locks.setdefault((job.guild, job.kind), asyncio.Lock()):
            if standings := await self._database.read(places.read, job.guild, job.subject):
                await work(standings)

    async def _pass_role(self, standings: Standings) -> None:
        tournament, entrants, _ = standings
        guild, role, note = tournament.guild, tournament.role, partial(self._note, tournament)
        firsts = [entrant.user for entrant in entrants if entrant.is_winner]
        winners = list(filter(None, firsts))  # less any who have been erased since
        if tournament.role_passed or not (role and firsts):
            return
        of_any_role = await self._database.read(places.holders, guild)
        holders = [holder for holder in of_any_role if holder.role == role]
        if holders[-1].tournament != tournament.id:
            await note(RolePassed.TO_A_LATER_WINNER)
            return
        others = {holder.user for holder in holders if holder.user}.difference(winners)
        taken = [await self._announcer.take_role(guild, role, user) for user in others]
        given = [await self._announcer.give_role(guild, role, user) for user in winners]
        trouble = next((t for t in given + taken if t and t is not RoleTrouble.LEFT), None)
        if not trouble:
            has_left = RoleTrouble.LEFT in given or None in firsts
            await note(RolePassed.TO_THOSE_PRESENT if has_left else RolePassed.YES)
        elif trouble.is_final:
            await note(RolePassed.NO, trouble)
        else:
            # The podium names only what a manager can fix. Discord's own trouble soon passes.
            if trouble not in (RoleTrouble.DISCORD, tournament.role_trouble):
                await note(None, trouble)
            raise NotYet(trouble)

    async def _give_up_role(self, standings: Standings) -> None:
        tournament = standings.tournament
        await self._note(tournament, RolePassed.NO, tournament.role_trouble or RoleTrouble.DISCORD)

    async def _note(
        self, over: Tournament, passed: RolePassed | None, trouble: str | None = None
    ) -> None:
        """Save how things stand with the role, and have the podium say so."""
        # Due later than the podium's earlier job, or finishing that one would delete this one.
        podium = Job(over.guild, _PODIUM, over.id, self._casino.clock.now() + 1)

        async def work(tx: Transaction) -> None:
            await schedule.update(tx, over.id, role_passed=passed, role_trouble=trouble)
            await jobs.add(tx, podium)

        try:
            await self._database.write(work)
        finally:  # a commit that failed may have been made all the same
            self._casino.stored_work.look(over.guild)

    def _take_roles_soon(self, guild: int, player: int, user: int) -> None:
        """Take any prize role from someone just erased, since the next winner's job can't.

        No row may name them any more, so this is not stored, and is tried only a few times.
        """
        key, scheduler = ("Taking the prize roles of player", player), self._casino.scheduler

        async def work() -> None:
            roles = await self._database.read(places.roles_of, guild, player)
            troubles = [await self._announcer.take_role(guild, role, user) for role in roles]
            if RoleTrouble.DISCORD in troubles:
                scheduler.retry(key, work)

        scheduler.after(0, key, work)
