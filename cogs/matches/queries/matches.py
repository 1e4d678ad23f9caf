"""Reading and saving a match. Saving moves the antes, so no way of changing one can forget them."""

from bot.engine import Stale, chips
from bot.store import Account, Address, Reason, Transaction, Wallets, unshown
from bot.store.shares import tell_finished
from bot.words import Message, joined, msg
from cogs.matches.logic.match import COACH, STACK, Match, Seat, State, Status, called_off
from cogs.matches.queries import results

_MATCH = Match._fields[: Match._fields.index("seats")]
_CHANGING = _MATCH[_MATCH.index("opponent") :]
_SEAT = Seat._fields[: Seat._fields.index("user")]
_COACH_NAME = "Coach"  # on screens that know nothing of matches, such as Verify


class Outdated(Stale):
    """The stored match is newer than the one in memory: another process has changed it."""


async def load(tx: Transaction, address: Address, now: int) -> Match | None:
    row = await tx.one(
        f"SELECT {', '.join(_MATCH)} FROM matches WHERE id = ? AND guild = ? AND channel = ?",
        *(address.game, address.guild, address.channel),
    )
    if not row:
        return None
    match = Match(*row)
    match = match._replace(state=State(match.state), seats=await _seats(tx, match.id, now))
    if match.state is State.LOBBY and match.rematch_of:
        before = await _seats(tx, match.rematch_of, now)
        return match._replace(rivals=tuple([s for s in before if not s.is_barred and s.user]))
    return await results.with_wins(tx, match) if match.state is State.ENDED else match


async def _seats(tx: Transaction, match: int, now: int) -> tuple[Seat, ...]:
    rows = await tx.run(
        f"SELECT {', '.join(f's.{column}' for column in _SEAT)}, p.user_id, p.name,"
        " p.id IS NOT NULL AND (p.user_id IS NULL OR p.banned = 1 OR p.break_until > ?),"
        " COALESCE(p.banned, 0)"
        " FROM match_seats s LEFT JOIN players p ON p.id = s.player"
        " WHERE s.match_id = ? ORDER BY s.seat",
        *(now, match),
    )
    seats = [Seat(*row) for row in rows]
    return tuple([seat._replace(status=Status(seat.status)) for seat in seats])


async def unfinished(tx: Transaction, guild: int | None = None) -> list[Address]:
    only, parameters = ("AND guild = ?", [guild]) if guild else ("", [])
    rows = await tx.run(
        f"SELECT guild, channel, id FROM matches WHERE ended_at IS NULL {only} ORDER BY id",
        *parameters,
    )
    return [Address.of_match(*row) for row in rows]


async def seated_in(tx: Transaction, guild: int, channel: int, user: int) -> list[Address]:
    """Return the unfinished matches here that a person is still in, the newest first."""
    rows = await tx.run(
        "SELECT m.id FROM matches m JOIN match_seats s ON s.match_id = m.id"
        " JOIN players p ON p.id = s.player WHERE m.guild = ? AND m.channel = ?"
        " AND m.ended_at IS NULL AND s.status = 'in' AND p.user_id = ? ORDER BY m.id DESC",
        *(guild, channel, user),
    )
    return [Address.of_match(guild, channel, number) for (number,) in rows]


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


async def rematch(tx: Transaction, match: Match) -> Address | None:
    """Return a match's rematch, if one is open or being played."""
    number = await tx.value(
        "SELECT id FROM matches"
        " WHERE guild = ? AND channel = ? AND ended_at IS NULL AND rematch_of = ?",
        *(match.guild, match.channel, match.id),
    )
    return Address.of_match(match.guild, match.channel, number) if number else None


async def add(tx: Transaction, wallets: Wallets, match: Match) -> Address:
    """Store a new lobby, and take its first seat's ante."""
    await tx.insert(f"matches ({', '.join(_MATCH[1:])})", [_plain(match[1 : len(_MATCH)])])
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
        if new.state is State.PLAYING:
            new = new._replace(
                seats=tuple([await _stacked(tx, wallets, new, s) for s in new.seats])
            )
    await tx.run(
        f"UPDATE matches SET {', '.join(f'{column} = ?' for column in _CHANGING)} WHERE id = ?",
        *_plain(tuple([getattr(new, column) for column in _CHANGING])),
        new.id,
    )
    await tx.insert(
        f"match_seats (match_id, seat, {', '.join(_SEAT)})",
        [(new.id, at, *_plain(seat[: len(_SEAT)])) for at, seat in enumerate(new.seats)],
        "ON CONFLICT (match_id, seat) DO UPDATE SET "
        + ", ".join(f"{column} = excluded.{column}" for column in _SEAT),
    )
    if new.ante:
        await _move_antes(wallets, old, new)
    if new.ended_at:
        await unshown.mark(tx, new.address)
    if new.state is State.ENDED and new.ended_at:
        await tell_finished(tx, [seat.player for seat in new.people], new.ended_at)
    return await results.with_wins(tx, new) if new.state is State.ENDED else new


async def call_off(tx: Transaction, address: Address, why: State, now: int) -> list[int]:
    """End a match without its table, and return each ante that went back."""
    match, wallets = await load(tx, address, now), Wallets(tx, now)
    if not match or match.ended_at:
        return []
    await save(tx, wallets, match, called_off(match, why, now))
    await wallets.save()
    return [match.ante for _ in match.in_the_pot if match.ante]


async def call_off_all(tx: Transaction, guild: int | None, now: int) -> list[int]:
    refunds = []
    for address in await unfinished(tx, guild):
        refunds += await call_off(tx, address, State.UNDONE, now)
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
    await tx.insert("players (guild, season, has_wallet, owner)", [(match.guild, 0, 0, owner)])
    stack = await tx.value("SELECT MAX(id) FROM players WHERE owner = ? AND owner <> 0", owner)
    if seat.player == COACH:
        await tx.run("UPDATE players SET owner = id, name = ? WHERE id = ?", _COACH_NAME, stack)
    await wallets.load([stack])
    wallets.mint(wallets.accounts[stack], Reason.STACK, STACK)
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


def _plain(values: tuple[object, ...]) -> list[object]:
    return [value.value if isinstance(value, State | Status) else value for value in values]
