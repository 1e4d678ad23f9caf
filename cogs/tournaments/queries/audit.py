"""Checking that tournament chips stayed in their tournament, and that each prize was paid once."""

from collections import Counter

from bot.engine import chips
from bot.store import Kind, Transaction
from cogs.tournaments.queries import schedule
from cogs.tournaments.queries.schedule import Tournament
from cogs.tournaments.queries.standings import frozen, with_prizes


async def problems(tx: Transaction) -> list[str]:
    found: list[str] = []
    due: Counter[int] = Counter()
    for tournament in await schedule.every(tx):
        found += await _check_stacks(tx, tournament)
        for entrant in with_prizes(tournament.prizes, await frozen(tx, tournament.id)):
            due[entrant.player] += entrant.prize
    rows = await tx.run(
        "SELECT player, SUM(mint) FROM ledger WHERE mint <> 0 AND reason = 'prize' GROUP BY player"
    )
    paid = Counter({player: -int(minted) for player, minted in rows})
    found += [
        f"player {player} was paid {chips(paid[player])} in prizes, "
        f"but their places give {chips(due[player])}"
        for player in sorted(paid.keys() | due.keys())
        if paid[player] != due[player]
    ]
    strays = await tx.run(
        "SELECT l.id FROM ledger l JOIN players p ON p.id = l.player"
        " WHERE p.owner = 0 AND (l.table_no >= ? OR l.reason = 'stack') ORDER BY l.id",
        Kind.TOURNAMENT.value,
    )
    return found + [f"ledger entry {id_} mixes a wallet with tournament chips" for (id_,) in strays]


async def _check_stacks(tx: Transaction, tournament: Tournament) -> list[str]:
    rows = await tx.run(
        "SELECT e.stack, SUM(CASE WHEN l.reason = 'stack' THEN l.wallet ELSE 0 END),"
        " SUM(CASE WHEN l.reason = 'settle' THEN 1 ELSE 0 END), MAX(s.played),"
        " SUM(CASE WHEN l.reason = 'stack' OR (l.channel = e.tournament"
        "  AND l.table_no = e.table_no) THEN 0 ELSE 1 END)"
        " FROM entries e JOIN players s ON s.id = e.stack JOIN ledger l ON l.player = e.stack"
        " WHERE e.tournament = ? GROUP BY e.stack ORDER BY e.stack",
        tournament.id,
    )
    found = []
    for stack, given, settled, played, elsewhere in rows:
        who = f"tournament {tournament.id}: player {stack}"
        if given != tournament.stack:
            found.append(f"{who} began with {chips(int(given))}, not {chips(tournament.stack)}")
        if not played == settled <= tournament.hands:
            found.append(
                f"{who} has played {played} of {tournament.hands} hands, "
                f"and the ledger settles {settled}"
            )
        if elsewhere:
            found.append(f"{who} moved chips away from their table")
    return found
