"""What a table says besides its hands: what it waits for, and what a manager or the host has done.

A countdown can freeze on a phone, so the time allowed is always given in words too.
"""

from collections.abc import Mapping

from bot.casino.tables.live_table import LiveTable
from bot.engine import Move, Phase, Round, Rules, Table, chips
from bot.engine.events import Refund, Restored, Voided
from bot.engine.hands import is_ace, price
from bot.engine.payout import is_even_money
from bot.engine.rules import differences
from bot.ui.table.seats import DOT
from bot.words import Message, Text, joined, msg, plural
from bot.words.times import countdown


def insurance_offer(live: LiveTable, round_: Round) -> Message | None:
    """Like `insurance_line`, but say why the button is grey if nobody who is asked can pay."""
    if round_.phase is not Phase.INSURANCE or any(
        price(Move.INSURE, box.bet.main) <= live.players[box.player].balance
        for box in round_.awaited
    ):
        return insurance_line(round_)
    if all(is_even_money(box, round_) for box in round_.awaited):
        return msg("Even money is insurance. It costs half your bet, and you don't have enough.")
    return msg("Insurance costs half your bet, and you don't have enough.")


def insurance_line(round_: Round) -> Message | None:
    """Explain insurance while it is on offer, and afterwards say what the dealer found."""
    if round_.phase is Phase.INSURANCE:
        awaited = round_.awaited
        if all(is_even_money(box, round_) for box in awaited):
            return msg("Even money wins your bet for sure. Without it, you win 3:2 or tie.")
        if len(round_.boxes) == 1:
            cost = chips(awaited[0].bet.main // 2)
            return msg("Insure for {cost}? It pays 2:1 if the dealer has blackjack.", cost=cost)
        return msg("Insure for half your bet? It pays 2:1 if the dealer has blackjack.")
    if round_.phase is Phase.PLAYING and round_.hole and is_ace(round_.dealer[0]):
        return msg("Dealer has no blackjack")
    return None


def clock_line(table: Table, is_alone: bool, coming: Rules) -> Message | None:
    if table.paused_until:
        when = countdown(table.paused_until)
        paused = msg(
            "**Paused.** Press a button to keep playing, or the round ends {when}.", when=when
        )
        return joined(["⏸️", paused])
    if table.phase is Phase.PAYING:  # as bot/ui/delivery/suspense.py shows it
        return joined(["🥁", msg("The dealer plays…")])
    if table.is_unhurried or (table.closed and not table.live):
        return None
    when = countdown(table.deadline or 0)
    if table.live:
        line = plural(
            "{count}-second turn ends {when}",
            "{count}-second turn ends {when}",
            table.move_seconds,
            when=when,
        )
    elif table.bets:
        line = plural(
            "{count} second to bet · deal {when}",
            "{count} seconds to bet · deal {when}",
            coming.bet_seconds,
            when=when,
        )
    elif not (table.gathering or table.round):
        return msg("Press **Join** or **Bet** to play.")
    elif table.gathering:
        return plural(
            "Press **Join** to sit down. Cards come {count} second after the first bet.",
            "Press **Join** to sit down. Cards come {count} seconds after the first bet.",
            coming.bet_seconds,
        )
    else:
        return None if is_alone else msg("Waiting for the next round's bets.")
    return joined(["⏳", line])


def notices(live: LiveTable, round_: Round | None, names: Mapping[int, Text]) -> list[Message]:
    """`round_` is the round on show."""
    table, said = live.state, []
    paid = [player.paid for player in live.players.values() if player.paid]
    if round_ and any(each.is_before_reset and each.round == round_.number for each in paid):
        said.append(joined(["🔄", msg("A manager has reset all balances since this round.")]))
    if table.closed:
        closed = msg("A manager closed this table.")
        after = (
            msg("This is the last round.")
            if table.live
            else msg("`/blackjack play` starts a new game.")
        )
        refunds = [got_back(refund, names) for refund in table.closed.refunds]
        return [*said, joined([joined(["🔒", closed, after]), joined(refunds, DOT)], "\n")]
    return said + [joined(["📜", line]) for line in _new_rules(live)]


def voided(event: Voided, names: Mapping[int, Text]) -> Message:
    """Say why a table was cleared, and whose chips went back."""
    if not isinstance(event, Restored):
        why = msg("A manager has reset all balances. The hands and bets here are cancelled:")
    elif event.refunds:
        why = msg(
            "The host restored a backup, so everything played after the backup is undone. These "
            "hands and bets are cancelled:"
        )
    else:
        why = msg("The host restored a backup, so everything played after the backup is undone.")
    return joined([joined(["↩️", why]), *[got_back(back, names) for back in event.refunds]], "\n")


def got_back(refund: Refund, names: Mapping[int, Text]) -> Message:
    return msg(
        "**{name}** got {amount} back", name=names[refund.player], amount=chips(refund.amount)
    )


def _new_rules(live: LiveTable) -> list[Message]:
    table, coming, lines = live.state, live.next_rules, []
    last = table.round.rules if table.round else table.rules
    if changes := _changes(last, coming):
        lines.append(msg("From the next round: {changes}", changes=changes))
    if changes := _changes(coming, live.offered or coming):  # a bet has frozen the next round's
        lines.append(msg("After the next round: {changes}", changes=changes))
    return lines


def _changes(old: Rules, new: Rules) -> Message | None:
    return None if old is new or old == new else joined(differences(old, new), DOT)
