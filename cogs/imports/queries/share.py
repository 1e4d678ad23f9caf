"""What imports add to the audit, to erasure, to `mydata` and to `status`."""

from bot.engine import chips
from bot.store import Transaction
from bot.store.shares import Rows, StatusButton
from bot.words import msg_in
from cogs.imports.queries.imports import undoable

ASK_TO_UNDO = "import-undo-ask"  # a button's action. Its numbers are an Owner and the import's id

# A file names people by their Discord id, as most of them have no number yet.
_OF_PLAYER = (
    "FROM import_rows WHERE user_id = (SELECT user_id FROM players WHERE id = ?) AND import_id IN"
    " (SELECT i.id FROM imports i JOIN players p ON p.guild = i.guild WHERE p.id = ?)"
)


async def problems(tx: Transaction) -> list[str]:
    """Name anything that Undo would take, or has taken, though no import gave it."""
    unfounded = await tx.run(
        "SELECT import_id, player, amount FROM import_changes c WHERE amount <> 0 AND NOT EXISTS"
        " (SELECT 1 FROM ledger l WHERE l.player = c.player AND reason = 'import'"
        " AND mint = -c.amount AND mint <> 0) ORDER BY 1, 2"
    )
    repeated = await tx.run(
        "SELECT player FROM ledger WHERE mint <> 0 AND reason IN ('import', 'undo') GROUP BY player"
        " HAVING SUM(CASE reason WHEN 'undo' THEN 1 ELSE -1 END) > 0 ORDER BY 1"
    )
    return [
        f"import {number}: its change of {chips(amount)} for player {player} is not in the ledger"
        for number, player, amount in unfounded
    ] + [f"player {player} has had more imports undone than made" for (player,) in repeated]


async def player_rows(tx: Transaction, player: int) -> Rows:
    rows = await tx.run(f"SELECT amount, name {_OF_PLAYER}", player, player)
    waiting = [{"amount": amount, "name": name} for amount, name in rows]
    return {"awaiting_import": waiting} if waiting else {}


async def erase_player(tx: Transaction, player: int) -> None:
    await tx.run(f"DELETE {_OF_PLAYER}", player, player)
    await _drop_files(tx, await tx.value("SELECT guild FROM players WHERE id = ?", player))


async def erase_server(tx: Transaction, guild: int) -> None:
    await _drop_files(tx, guild)
    for table in ("import_rows", "import_changes"):
        await tx.run(
            f"DELETE FROM {table} WHERE import_id IN (SELECT id FROM imports WHERE guild = ?)",
            guild,
        )
    await tx.run("DELETE FROM imports WHERE guild = ?", guild)


async def _drop_files(tx: Transaction, guild: int) -> None:
    """Any of a server's files may name a person, in any column, so all of them go."""
    await tx.run(
        "DELETE FROM import_files WHERE upload IN (SELECT upload FROM imports WHERE guild = ?)",
        guild,
    )
    await tx.run("UPDATE imports SET upload = 0 WHERE guild = ? AND upload <> 0", guild)


async def undo_button(tx: Transaction, guild: int, now: int) -> StatusButton | None:
    latest = await undoable(tx, guild, now)
    return (msg_in("button", "Undo the last import"), ASK_TO_UNDO, latest.id) if latest else None
