"""What a table says of managers' doings: new rules, a closing, a reset or a restore."""

from collections.abc import Mapping

from bot.casino.tables.live_table import LiveTable
from bot.engine import Round, Rules, chips
from bot.engine.events import Refund, Restored, Voided
from bot.engine.rules import differences
from bot.ui.table.hands import DOT
from bot.words import Message, Text, joined, msg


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
