"""A tournament's standings, and freezing them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.store import Account, Reason, Transaction, Wallets
from bot.store.shares import tell_finished
from bot.words import Message, joined, msg
from cogs.tournaments.queries import schedule
from cogs.tournaments.queries.schedule import RolePassed, State, Tournament

Score = tuple[bool, bool, int]

TOP_PLACES = 10  # that other features hear of
_PAST_SHOWN = 5
_ENTRANTS = (
    "e.player, p.user_id, p.name, e.stack, s.balance + s.staked, s.played, e.prize"
    " FROM entries e JOIN players p ON p.id = e.player JOIN players s ON s.id = e.stack"
    " WHERE e.tournament = ?"
)


class Entrant(NamedTuple):
    """`chips` include any that are at stake. Someone erased since the end has no user or name."""

    place: int
    player: int
    user: int | None
    name: str | None
    stack: int
    chips: int
    played: int
    prize: int

    @property
    def is_winner(self) -> bool:
        return self.place == 1 and self.played > 0


class Standings(NamedTuple):
    tournament: Tournament
    entrants: list[Entrant]
    following: Tournament | None = None  # the server's open tournament, once this one is over


class Holder(NamedTuple):
    """A winner who may have a prize role. One who was erased has no user."""

    role: int
    tournament: int
    player: int
    user: int | None


def score(tournament: Tournament, chips: int, played: int) -> Score:
    """Return what places go by: having played every hand, then having played any, then chips."""
    return played >= tournament.hands, played > 0, chips


async def read(tx: Transaction, guild: int, number: int | None = None) -> Standings | None:
    """Return the standings of a tournament or, with no number, of the server's open one."""
    current = await schedule.current(tx, guild)
    if not (found := await schedule.get(tx, guild, number) if number else current):
        return None
    return Standings(found, await _placed(tx, found), None if found == current else current)


async def past_winners(tx: Transaction, guild: int) -> list[Standings]:
    return [
        Standings(ended, [entrant for entrant in await frozen(tx, ended.id, 1) if entrant.played])
        for ended in await schedule.past(tx, guild, _PAST_SHOWN)
    ]


async def _placed(tx: Transaction, tournament: Tournament) -> list[Entrant]:
    """Return everyone with a place, best first. Until the end, a ban or erasure takes it away."""
    if tournament.state is State.ENDED:
        return await frozen(tx, tournament.id)
    rows = await tx.run(
        f"SELECT {_ENTRANTS} AND p.user_id IS NOT NULL AND p.banned = 0 ORDER BY e.table_no",
        tournament.id,
    )
    scored = [(score(tournament, row[4], row[5]), row) for row in rows]  # by chips and hands
    scored.sort(key=lambda pair: pair[0], reverse=True)
    places: dict[Score, int] = {}  # equal scores share the best of their places
    return [
        Entrant(places.setdefault(its_score, at), *row)
        for at, (its_score, row) in enumerate(scored, start=1)
    ]


async def frozen(tx: Transaction, tournament: int, down_to: int = 2**31) -> list[Entrant]:
    query = f"SELECT e.place, {_ENTRANTS} AND e.place <= ? ORDER BY e.place, e.table_no"
    return [Entrant(*row) for row in await tx.run(query, tournament, down_to)]


def with_prizes(prizes: Sequence[int], entrants: Sequence[Entrant]) -> list[Entrant]:
    """Give each entrant their prize. Those who tie split their places' chips, rounded down."""
    tied = Counter(entrant.place for entrant in entrants)
    shares = {at: sum(prizes[at - 1 : at - 1 + count]) // count for at, count in tied.items()}
    return [one._replace(prize=shares[one.place] if one.played else 0) for one in entrants]


async def freeze(tx: Transaction, wallets: Wallets, guild: int, number: int) -> None:
    """Fix the places, pay the prizes and schedule any repeat, unless that has been done."""
    tournament, now = await schedule.get(tx, guild, number, lock=True), wallets.now
    if not tournament or tournament.state is not State.OPEN:
        return
    entrants = with_prizes(tournament.prizes, await _placed(tx, tournament))
    await tx.run_many(
        "UPDATE entries SET place = ?, prize = ? WHERE player = ? AND tournament = ?",
        [(entrant.place, entrant.prize, entrant.player, number) for entrant in entrants],
    )
    for entrant in entrants:
        if entrant.prize and entrant.user:
            account = await wallets.enter(guild, entrant.user, entrant.name or "")
            # Like any win, a prize is paid in full, even past the most that a player may bet from.
            wallets.mint(account, Reason.PRIZE, entrant.prize)
    await schedule.update(tx, number, state=State.ENDED)
    await tell_finished(tx, [e.player for e in entrants if e.played and e.place <= TOP_PLACES], now)
    if tournament.repeat_ms:
        await schedule.repeat(tx, tournament, now)


async def places_of(tx: Transaction, player: int) -> list[tuple[int, int]]:
    """Return the end and the place of each tournament where a player played into the top places."""
    rows = await tx.run(
        "SELECT t.ends_at, e.place FROM entries e JOIN tournaments t ON t.id = e.tournament"
        " JOIN players s ON s.id = e.stack WHERE e.player = ? AND e.place <= ? AND s.played > 0",
        *(player, TOP_PLACES),
    )
    return [(ends_at, place) for ends_at, place in rows]


async def holders(tx: Transaction, guild: int) -> list[Holder]:
    """Return, for each prize role, the last winners to whom it passed and every winner since."""
    rows = await tx.run(
        "SELECT t.role, t.id, p.id, p.user_id FROM tournaments t"
        " JOIN entries e ON e.tournament = t.id AND e.place = 1"
        " JOIN players s ON s.id = e.stack JOIN players p ON p.id = e.player"
        " WHERE t.guild = ? AND t.role IS NOT NULL AND s.played > 0 AND NOT EXISTS ("
        "  SELECT 1 FROM tournaments later WHERE later.guild = t.guild AND later.id > t.id"
        "  AND later.role = t.role AND later.role_passed IN (?, ?)) ORDER BY t.id, p.id",
        *(guild, RolePassed.YES, RolePassed.TO_THOSE_PRESENT),
    )
    return [Holder(*row) for row in rows]


async def roles_of(tx: Transaction, guild: int, player: int) -> list[int]:
    """Return the prize roles that a player has won, and that have not passed on since."""
    return sorted({holder.role for holder in await holders(tx, guild) if holder.player == player})


async def lost_at_erasure(tx: Transaction, account: Account) -> Message:
    current, lines = await schedule.current(tx, account.guild), []
    if current and current.id == account.entered:
        lines.append(
            msg("You also lose your place in the tournament and any prize, and can't re-enter.")
        )
    for role in await roles_of(tx, account.guild, account.id):
        lines.append(msg("You also lose the role {role} that you won.", role=f"<@&{role}>"))
    return joined(lines)
