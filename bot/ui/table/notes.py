"""What one player is told in private about a table."""

from bot.casino.tables.time_outs import TimeOut
from bot.engine import Phase, Table, chips
from bot.engine.events import Forced
from bot.ui.images.card_emojis import CardEmojis, text_cards
from bot.ui.table import hands, seats
from bot.words import Message, Text, joined, msg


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


def left(before: Table, after: Table, player: int) -> Message:
    """Say what leaving did with a player's chips."""
    parts: list[Text] = [msg("You have left table {table}.", table=before.number)]
    # The deal may have got to the table's lock first, and then the bet was not refunded.
    just_dealt = after.round and after.seal.round > before.seal.round and after.round.box(player)
    if (bet := before.bet_of(player)) and not just_dealt:
        parts.append(refunded(bet.total))
    if box := just_dealt or (before.live.box(player) if before.live else None):
        if after.live and (waiting := after.live.box(player)) and waiting.active is not None:
            parts.append(msg("Your hand will stand at its turn, and is settled as usual."))
        elif box.active is None and box.forced is not Forced.AWAY:
            parts.append(msg("Your hand is finished, and is settled as usual."))
        else:
            parts.append(msg("Your hand stands, and is settled as usual."))
    return joined(parts)


def refunded(amount: int) -> Message:
    return msg("Your {amount} is back in your wallet.", amount=chips(amount))


def dealt_in_later(table: Table, player: int) -> Message | None:
    bet = table.bet_of(player)
    if not (bet and table.live):
        return None
    return msg(
        "Your {amount} is on round {round}, after this one. "
        "On the table, **Bet** changes it and **Leave** takes it back.",
        amount=chips(bet.total),
        round=table.next_seal.round,
    )
