"""Reading and saving matches. Saving moves the antes, so no way of changing one can forget them."""

from itertools import groupby
from typing import NamedTuple

from bot.engine import Stale, chips
from bot.store import Account, Address, Reason, Transaction, Wallets, table_messages
from bot.store.database import marks
from bot.store.shares import Rows, tell_finished
from bot.words import Message, joined, msg
from cogs.matches.logic.match import STACK, Match, Seat, State, Status, called_off

_MATCH = Match._fields[: Match._fields.index("seats")]
_CHANGING = _MATCH[_MATCH.index("opponent") :]
_SEAT = Seat._fields[: Seat._fields.index("user")]
_PLAYED_BY = "m.id IN (SELECT match_id FROM match_seats WHERE player = ?)"
_COACH_NAME = "Coach"  # on screens that know nothing of matches, such as Verify


class Outdated(Stale):
    """The stored match is newer than the one in memory: another process has changed it."""


class Record(NamedTuple):
    """A shared win counts as a win."""

    played: int
    won: int


async def load(tx: Transaction, address: Address, now: int) -> Match | None:
    """Return a match with all that its table shows."""
    where = "m.id = ? AND m.guild = ? AND m.channel = ?"
    if not (found := await _select(tx, where, address.game, address.guild, address.channel)):
        return None
    (match,) = found
    if match.state is State.LOBBY and match.rematch_of:
        (before,) = await _select(tx, "m.id = ?", match.rematch_of)
        return match._replace(rivals=tuple([s for s in before.people if not s.is_barred(now)]))
    if match.state is State.PLAYING:
        return match._replace(due=0)  # so that everyone has their full time to bet
    return await _with_wins(tx, match) if match.state is State.ENDED else match


async def unfinished(tx: Transaction, guild: int | None = None) -> list[Match]:
    only, parameters = ("AND m.guild = ?", [guild]) if guild else ("", [])
    return await _select(tx, f"m.ended_at IS NULL {only}", *parameters)


async def unfinished_in(tx: Transaction, guild: int, channel: int) -> list[Match]:
    return await _select(tx, "m.ended_at IS NULL AND m.guild = ? AND m.channel = ?", guild, channel)


async def ended_between(
    tx: Transaction, guild: int, since: int, until: int, player: int | None = None
) -> list[Match]:
    """Return a server's or player's matches that were won from `since` to just before `until`."""
    only, parameters = (f"AND {_PLAYED_BY}", [player]) if player else ("", [])
    where = f"m.guild = ? AND m.ended_at >= ? AND m.ended_at < ? AND m.state = 'ended' {only}"
    return await _select(tx, where, guild, since, until, *parameters)


async def record_of(tx: Transaction, player: int) -> Record:
    (row,) = await tx.run(
        "SELECT COUNT(*), COUNT(CASE WHEN place = 1 THEN 1 END) FROM match_seats"
        " WHERE player = ? AND place > 0",
        player,
    )
    return Record(*row)


async def player_rows(tx: Transaction, player: int) -> Rows:
    """Return the matches that a player's rows of `match_seats` are part of."""
    columns = "id", "channel", "hands", "ante", "opened_at", "state", "played", "ended_at", "margin"
    found = await _select(tx, _PLAYED_BY, player)
    return {"matches": [{column: getattr(one, column) for column in columns} for one in found]}


async def lost_at_break(tx: Transaction, account: Account) -> Message | None:
    """A break counts as leaving. Otherwise it would be a way to take back a losing ante."""
    antes = await tx.value(
        "SELECT SUM(m.ante) FROM matches m JOIN match_seats s ON s.match_id = m.id"
        " WHERE s.player = ? AND s.status = 'in' AND m.state = 'playing'",
        account.id,
    )
    if not antes:
        return None
    lost = msg("Your ante of {amount} stays in the pot.", amount=chips(int(antes)))
    return joined([msg("You will be out of your match."), lost])


async def add(tx: Transaction, wallets: Wallets, match: Match) -> Address:
    """Store a new lobby, and take its first seat's ante."""
    await tx.insert(f"matches ({', '.join(_MATCH[1:])})", [match[1 : len(_MATCH)]])
    number = await tx.value(
        "SELECT MAX(id) FROM matches WHERE guild = ? AND channel = ? AND ended_at IS NULL",
        *(match.guild, match.channel),
    )
    match = match._replace(id=number)
    return (await save(tx, wallets, match._replace(seats=()), match)).address


async def save(tx: Transaction, wallets: Wallets, old: Match, new: Match) -> Match:
    """Store a change and move the chips that it calls for. Return the match as it is stored."""
    version = await tx.value(f"SELECT version FROM matches WHERE id = ? {tx.FOR_UPDATE}", old.id)
    if version != old.version:
        raise Outdated
    new = new._replace(version=old.version + 1)
    if old.state is State.LOBBY:
        await tx.run("DELETE FROM match_seats WHERE match_id = ?", old.id)
    if old.state is State.LOBBY and new.state is State.PLAYING:
        new = new._replace(seats=tuple([await _stacked(tx, wallets, new, s) for s in new.seats]))
    await tx.run(
        f"UPDATE matches SET {', '.join(f'{column} = ?' for column in _CHANGING)} WHERE id = ?",
        *[getattr(new, column) for column in _CHANGING],
        new.id,
    )
    await tx.insert(
        f"match_seats (match_id, seat, {', '.join(_SEAT)})",
        [(new.id, at, *seat[: len(_SEAT)]) for at, seat in enumerate(new.seats)],
        "ON CONFLICT (match_id, seat) DO UPDATE SET "
        + ", ".join(f"{column} = excluded.{column}" for column in _SEAT),
    )
    if new.ante:
        await _move_antes(wallets, old, new)
    if new.ended_at:
        await table_messages.mark_unshown(tx, new.address)
        if new.state is State.ENDED:
            await tell_finished(tx, [seat.player for seat in new.people], new.ended_at)
            return await _with_wins(tx, new)
    return new


async def call_off(
    tx: Transaction, guild: int | None, now: int, damaged: int | None = None
) -> list[int]:
    """End matches without their tables: all, a server's, or its one with a damaged log.

    `damaged` is that match's id. Return each ante that went back.
    """
    wallets, refunds = Wallets(tx, now), []
    why = State.LOST if damaged else State.UNDONE
    for match in await unfinished(tx, guild):
        if damaged in (None, match.id):
            await save(tx, wallets, match, called_off(match, why, now))
            refunds += [match.ante for _ in match.in_the_pot if match.ante]
    await wallets.save()
    return refunds


async def forget_invitations(tx: Transaction, player: int) -> None:
    await tx.run(
        "UPDATE matches SET opponent = NULL, version = version + 1 WHERE ended_at IS NULL"
        " AND (guild, opponent) = (SELECT guild, user_id FROM players WHERE id = ?)",
        player,
    )


async def _stacked(tx: Transaction, wallets: Wallets, match: Match, seat: Seat) -> Seat:
    """Give a seat its stack. The coach is nobody, so its stack is its own owner."""
    owner = seat.player or -match.id  # for the coach, only until its stack has a number
    stack = await wallets.open_stack(match.guild, owner, STACK)
    if seat.is_coach:
        await tx.run("UPDATE players SET owner = id, name = ? WHERE id = ?", _COACH_NAME, stack)
    return seat._replace(stack=stack)


async def _move_antes(wallets: Wallets, old: Match, new: Match) -> None:
    """An ante is held while it is in the pot of an unfinished match."""
    held, to_hold = old.in_the_pot, set() if new.ended_at else new.in_the_pot
    prizes = {seat.player: seat.prize for seat in new.seats}
    await wallets.load(held ^ to_hold)
    for player in sorted(held ^ to_hold):
        account = wallets.accounts[player]
        if player in to_hold:
            wallets.move_ante(account, new.id, Reason.ANTE, -new.ante, new.ante)
        elif new.state is State.ENDED:
            wallets.move_ante(account, new.id, Reason.POT, prizes[player], -new.ante)
        else:
            wallets.move_ante(account, new.id, Reason.ANTE_BACK, new.ante, -new.ante)


async def _with_wins(tx: Transaction, match: Match) -> Match:
    """Count the matches, up to this one, in which each of its players beat all the others."""
    players = [seat.player for seat in match.seats]
    rows = await tx.run(
        "SELECT s.player FROM match_seats s"
        " JOIN match_seats beaten ON beaten.match_id = s.match_id AND beaten.place > s.place"
        " WHERE s.match_id IN (SELECT match_id FROM match_seats WHERE player = ? AND match_id <= ?)"
        f" AND s.player IN ({marks(players)}) AND beaten.player IN ({marks(players)})"
        " GROUP BY s.match_id, s.player HAVING COUNT(*) = ?",
        *(match.people[0].player, match.id, *players, *players, len(players) - 1),
    )
    wins = [player for (player,) in rows]
    return match._replace(seats=tuple([s._replace(wins=wins.count(s.player)) for s in match.seats]))


async def _select(tx: Transaction, where: str, *parameters: int) -> list[Match]:
    """Return matches with their seats, oldest first. A lobby may have no seat left."""
    rows = await tx.run(
        f"SELECT m.{', m.'.join(_MATCH)}, s.{', s.'.join(_SEAT)},"
        " p.user_id, p.name, COALESCE(p.banned, 0), COALESCE(p.break_until, 0)"
        " FROM matches m LEFT JOIN match_seats s ON s.match_id = m.id"
        f" LEFT JOIN players p ON p.id = s.player WHERE {where} ORDER BY m.id, s.seat",
        *parameters,
    )
    found = []
    for match, its_rows in groupby(rows, lambda row: Match(*row[: len(_MATCH)])):
        read = [Seat(*row[len(_MATCH) :]) for row in its_rows]
        seats = [seat._replace(status=Status(seat.status)) for seat in read if seat.status]
        found.append(match._replace(state=State(match.state), seats=tuple(seats)))
    return found
