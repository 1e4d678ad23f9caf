"""What managers do with tournaments: start one, end it early, or cancel it."""

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.engine import Refusal
from bot.store import Account, Transaction, Wallets, servers
from bot.words import msg
from cogs.tournaments.logic.director import Director
from cogs.tournaments.logic.terms import Terms, read_terms
from cogs.tournaments.queries import schedule
from cogs.tournaments.queries.schedule import State, Tournament


class Organiser:
    def __init__(self, casino: Casino, director: Director) -> None:
        self._bank = casino.bank
        self._servers = casino.servers
        self._director = director
        self._clock = casino.clock

    async def start(self, request: Request, terms: Terms) -> Tournament:
        here = await self._servers.rules_for_betting(request)
        unit, now = (await self._servers.get(request.guild)).settings.unit, self._clock.now()
        asked = read_terms(terms, request, here, unit, now)

        async def work(tx: Transaction, _: Wallets, manager: Account) -> Tournament:
            if await schedule.current(tx, request.guild):
                raise Refusal(
                    msg(
                        "This server has a tournament on or coming up, and can have one at a time. "
                        "`/blackjack-admin tournament` with no options can end or cancel it."
                    )
                )
            made = await schedule.create(tx, asked)
            await _record(tx, manager, "tournament", made, now)
            return made

        made = await self._bank.transact(request, work)
        self._director.attend(made)
        return made

    async def stop(self, request: Request, number: int, cancel: bool) -> None:
        """End a tournament now, with places and prizes, or cancel it and any weekly series."""
        now = self._clock.now()

        async def work(tx: Transaction, _: Wallets, manager: Account) -> Tournament:
            found = await schedule.get(tx, request.guild, number, lock=True)
            if not found or found.state is not State.OPEN or not (cancel or found.is_running(now)):
                raise Refusal(msg("That tournament is over already."))
            if cancel:
                await schedule.cancel(tx, request.guild)
            else:
                await schedule.update(tx, number, ends_at=now)
            action = "tournament-cancel" if cancel else "tournament-end"
            await _record(tx, manager, action, found, now)
            return found

        self._director.attend(await self._bank.transact(request, work))


async def _record(
    tx: Transaction, manager: Account, action: str, tournament: Tournament, now: int
) -> None:
    facts = {"tournament": tournament.id, "channel": tournament.channel}
    await servers.record_action(tx, manager.guild, now, manager.id, action, None, facts)
