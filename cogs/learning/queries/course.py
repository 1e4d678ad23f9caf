"""Where each player stands in the course."""

from enum import IntEnum

from bot.store import Transaction


class Stage(IntEnum):
    """Buttons and the database hold these numbers."""

    CHART = 1
    RUNNING_COUNT = 2
    TRUE_COUNT = 3
    INDEX_PLAYS = 4
    BETTING = 5
    WHOLE_SHOE = 6


async def stages_passed(tx: Transaction, player: int) -> dict[Stage, int]:
    """Return when a player first passed each stage that they have, which can be in any order."""
    sql = "SELECT stage, passed_at FROM course_stages WHERE player = ? ORDER BY stage"
    return {Stage(stage): at for stage, at in await tx.run(sql, player)}


async def pass_stage(tx: Transaction, player: int, stage: Stage, now: int) -> None:
    row = player, stage.value, now
    await tx.insert("course_stages (player, stage, passed_at)", [row], "ON CONFLICT DO NOTHING")
