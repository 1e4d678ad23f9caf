"""What one player is told in private about a table."""

from bot.casino.tables.time_outs import TimeOut
from bot.engine import Phase, Table, chips
from bot.ui.images.card_emojis import CardEmojis, text_cards
from bot.ui.table import hands, seats
from bot.words import Message, joined, msg


def timed_out(time_out: TimeOut, emojis: CardEmojis) -> Message:
    """Say what became of a hand that the table played for someone."""
    address, round_, box = time_out
    style = hands.Style(emojis.pictures if emojis.ready else text_cards)
    head = msg(
        "You ran out of time in round {round} at table {table}.",
        round=round_.number,
        table=address.number,
    )
    own = hands.own_lines(box, round_, style)
    if round_.phase is Phase.ENDED:
        ending = [hands.dealer_line(round_, style), *own, seats.result(box, round_)]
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
