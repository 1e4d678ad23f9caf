"""Checking that each match's stacks stayed at its table, and that its antes went where due."""

from collections import defaultdict

from bot.engine import chips
from bot.store import Kind, Transaction
from cogs.matches.logic.match import STACK, State


async def problems(tx: Transaction) -> list[str]:
    return [*await _stacks(tx), *await _places(tx), *await _antes(tx)]


async def _stacks(tx: Transaction) -> list[str]:
    rows = await tx.run(
        "SELECT m.id, s.stack, s.chips,"
        " SUM(CASE WHEN l.reason = 'stack' THEN l.wallet ELSE 0 END),"
        " SUM(CASE WHEN l.round <= m.played THEN l.wallet ELSE 0 END),"
        " SUM(CASE WHEN l.reason = 'stack' OR (l.channel = m.channel AND l.table_no = m.id + ?)"
        "  THEN 0 ELSE 1 END)"
        " FROM matches m JOIN match_seats s ON s.match_id = m.id"
        " JOIN ledger l ON l.player = s.stack"
        " GROUP BY m.id, s.stack, s.chips ORDER BY m.id, s.stack",
        Kind.MATCH.value,
    )
    found = []
    for match, stack, counted, given, won, elsewhere in rows:
        who, due = f"match {match}: player {stack}", int(given + won)
        if given != STACK:
            found.append(f"{who} began with {chips(int(given))}, not {chips(STACK)}")
        if counted != due:
            found.append(f"{who} stands at {chips(counted)}, but their hands give {chips(due)}")
        if elsewhere:
            found.append(f"{who} moved chips away from their table")
    return found


async def _places(tx: Transaction) -> list[str]:
    rows = await tx.run(
        "SELECT m.id FROM matches m JOIN match_seats s ON s.match_id = m.id WHERE m.state = 'ended'"
        " GROUP BY m.id, m.ante HAVING MIN(s.place) <> 1"
        " OR SUM(s.prize) <> m.ante * COUNT(NULLIF(s.status, 'banned'))"
        " OR MAX(CASE WHEN s.place = 1 THEN 0 ELSE s.prize END) > 0"
        " OR MIN(CASE WHEN s.place = 1 THEN s.chips END)"
        "  < MAX(CASE WHEN s.status = 'in' THEN s.chips END) ORDER BY m.id"
    )
    return [
        f"match {match}: its win or its pot did not go to the largest stack" for (match,) in rows
    ]


async def _antes(tx: Transaction) -> list[str]:
    """Compare what each player has won in each match, and what it still holds of theirs."""
    due: defaultdict[tuple[int, int], tuple[int, int]] = defaultdict(lambda: (0, 0))
    for match, player, state, ante, prize in await tx.run(
        "SELECT m.id, s.player, m.state, m.ante, s.prize"
        " FROM matches m JOIN match_seats s ON s.match_id = m.id"
        " WHERE m.ante > 0 AND s.status <> 'banned'"
    ):
        if state == State.ENDED:
            due[match, player] = prize - ante, 0
        elif state in (State.LOBBY, State.PLAYING):
            due[match, player] = -ante, ante
    rows = await tx.run(
        "SELECT round, player, SUM(wallet), SUM(escrow) FROM ledger"
        " WHERE reason IN ('ante', 'ante_back', 'pot') GROUP BY round, player"
    )
    booked = {(match, player): (int(net), int(held)) for match, player, net, held in rows}
    found = []
    for match, player in sorted(due.keys() | booked.keys()):
        has, owed = booked.get((match, player), (0, 0)), due[match, player]
        if has != owed:
            found.append(
                f"match {match}: the ledger gives player {player} {chips(has[0])} and holds "
                f"{chips(has[1])}, but their seat gives {chips(owed[0])} and {chips(owed[1])}"
            )
    return found
