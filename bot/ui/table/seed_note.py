"""Showing a seed back. Only its hash is kept, so this is the one chance to."""

from bot.casino.place_names import table_name
from bot.casino.tables.live_table import LiveTable
from bot.engine.fairness import hash_seed
from bot.ui.text import plain
from bot.words import Message, joined, msg


def as_typed(seed: str) -> str:
    """Show a seed as code, which can be copied exactly, unless it would break out of that."""
    seed = seed.strip()
    return f"`{seed}`" if seed.isprintable() and "`" not in seed else plain(seed)


def seed_note(live: LiveTable, user: int, typed: str) -> Message | None:
    """Say which round and seal a seed went into, just after the bet that brought it."""
    state, player = live.state, live.player_of(user)
    bet, seal = state.bet_of(player), state.next_seal
    if not bet and state.round and (box := state.round.box(player)):
        bet, seal = box.bet, state.seal
    if not (bet and bet.seed and bet.seed == hash_seed(typed.strip())):
        return None
    went_in = msg(
        "Your seed {seed} is in **round {number} at {table}**.",
        seed=as_typed(typed),
        number=seal.round,
        table=table_name(live.address, in_sentence=True),
    )
    if bet.unannounced:
        return joined(
            [went_in, msg("Your seed proves nothing: it was set before the seal, or used before.")]
        )
    compare = msg("Check that this is the seal you copied:")
    return joined([joined([went_in, compare]), f"`{seal.commitment}`"], "\n")
