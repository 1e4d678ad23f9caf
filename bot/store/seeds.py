"""Players' seeds, as hashes: those that wait for a round, and all that have been used.

A seed waits until its round is dealt with it, or until its player is told that it was dropped.
"""

from collections.abc import Iterable
from typing import NamedTuple

from bot.engine import Table, events
from bot.engine.bets import WaitingSeed
from bot.store.database import Transaction

_AT = "channel = ? AND table_no = ?"
# `person` is who set the seed, be it for their wallet or for a free stack of theirs.
_WITH_PERSON = (
    "seeds s JOIN players p ON p.id = s.player"
    " JOIN players person ON person.id = COALESCE(NULLIF(p.owner, 0), p.id)"
)


class Waiting(NamedTuple):
    channel: int
    table: int
    player: int
    round: int
    seal: str
    seed: str


async def load(tx: Transaction, channel: int, number: int) -> dict[int, WaitingSeed]:
    """Return a table's seeds by player. Some may be for a seal that is gone."""
    rows = await tx.run(f"SELECT player, seal, seed FROM seeds WHERE {_AT}", channel, number)
    return {player: WaitingSeed(seal, seed) for player, seal, seed in rows}


async def holders(tx: Transaction) -> list[tuple[int, int]]:
    """Return the server and the user of everyone who has a seed waiting."""
    rows = await tx.run(f"SELECT person.guild, person.user_id FROM {_WITH_PERSON}")
    return [(guild, user) for guild, user in rows]


async def held_by(tx: Transaction, guild: int, user: int) -> list[Waiting]:
    rows = await tx.run(
        f"SELECT s.channel, s.table_no, s.player, s.round, s.seal, s.seed FROM {_WITH_PERSON}"
        " WHERE person.guild = ? AND person.user_id = ? ORDER BY s.channel, s.table_no",
        *(guild, user),
    )
    return [Waiting(*row) for row in rows]


async def is_used(tx: Transaction, seed: str, seal: str) -> bool:
    """Say whether anyone sent this seed for another seal, so that the host knew it beforehand."""
    return bool(await tx.one("SELECT 1 FROM used_seeds WHERE seed = ? AND seal <> ?", seed, seal))


async def save(tx: Transaction, waiting: Waiting) -> None:
    """Keep a seed, in place of any other that its player has at that table."""
    await tx.insert(
        "seeds (channel, table_no, player, round, seal, seed)",
        [waiting],
        "ON CONFLICT (player, channel, table_no)"
        " DO UPDATE SET round = excluded.round, seal = excluded.seal, seed = excluded.seed",
    )
    await _note_used(tx, waiting.seed, waiting.player, waiting.seal)


async def remove(tx: Transaction, channel: int, number: int, player: int, seed: str) -> None:
    await tx.run(
        f"DELETE FROM seeds WHERE {_AT} AND player = ? AND seed = ?", channel, number, player, seed
    )


async def take(tx: Transaction, waiting: Waiting) -> bool:
    """Remove a seed, and say whether it was still there. A deal may have taken it in since."""
    channel, number, player, _, seal, seed = waiting
    if is_there := (await load(tx, channel, number)).get(player) == WaitingSeed(seal, seed):
        await remove(tx, channel, number, player, seed)
    return is_there


async def follow_step(tx: Transaction, before: Table, step: Iterable[events.Event]) -> None:
    """Keep the seeds that came with a step's bets, and remove those that its deal took in."""
    at, round_, seal = before[:2], before.next_seal.round, before.next_seal.commitment
    for event in step:
        if isinstance(event, events.Committed):
            round_, seal = event.round, event.commitment
        elif isinstance(event, events.BetPlaced) and (bet := event.bet).seed:
            if bet.unannounced:  # it pins nothing, so there is nothing to lose
                await _note_used(tx, bet.seed, bet.player, "")
            else:
                await save(tx, Waiting(*at, bet.player, round_, seal, bet.seed))
        elif isinstance(event, events.Dealt):
            for bet in event.bets:
                if bet.seed:
                    await remove(tx, *at, bet.player, bet.seed)


async def _note_used(tx: Transaction, seed: str, player: int, seal: str) -> None:
    row = seed, player, seal
    await tx.insert("used_seeds (seed, player, seal)", [row], "ON CONFLICT (seed) DO NOTHING")
