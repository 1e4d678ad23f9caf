"""What one player is told in private about a table."""

from bot.casino.place_names import table_name
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.time_outs import TimeOut
from bot.engine import Phase, Table, chips
from bot.engine.fairness import hash_seed
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.table import seats
from bot.ui.text import plain
from bot.words import Message, joined, msg


def timed_out(time_out: TimeOut, emojis: CardEmojis) -> Message:
    """Say what became of a hand that the table played for someone."""
    address, round_, box = time_out
    style = seats.Style(emojis.write)
    head = msg(
        "You ran out of time in round {round} at table {table}.",
        round=round_.number,
        table=address.number,
    )
    own = seats.own_lines(box, round_, style)
    if round_.phase is Phase.ENDED:
        ending = [seats.dealer_line(round_, style), *own, seats.result(box, round_)]
        return joined([joined([head, msg("The table finished your hand:")]), *ending], "\n")
    if box.active is None:
        return joined([joined([head, msg("Your hand stands:")]), *own], "\n")
    return joined([head, msg("Insurance was declined for you.")])


def dealt_in_later(table: Table, player: int) -> Message | None:
    bet = table.bet_of(player)
    if not (bet and table.live):
        return None
    return msg(
        "Your {amount} is on round {round}, after this one. Press **Bet** on the table to change "
        "your bet, or **Leave** to take it back.",
        amount=chips(bet.total),
        round=table.next_seal.round,
    )


def as_typed(seed: str) -> str:
    """Show a seed as code, which can be copied exactly, unless it would break out of that."""
    seed = seed.strip()
    return f"`{seed}`" if seed.isprintable() and "`" not in seed else plain(seed)


def seed_note(live: LiveTable, user: int, typed: str) -> Message | None:
    """Show a seed back, with its round and seal. Only its hash is kept, so it is now or never."""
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
