"""How an import ended, and undoing it."""

from bot.engine import chips
from bot.ui.text import currency
from bot.words import Message, joined, msg, plural
from bot.words.times import date_and_time
from cogs.imports.logic.importing import UNDO_MS
from cogs.imports.queries.imports import Import, State

_WHAT_UNDO_DOES = msg(
    "Undo takes back what the import changed. Wins and losses since then stay, and no wallet goes "
    "below zero."
)


def imported(ended: Import | None) -> Message:
    if not ended or ended.state == State.DROPPED:
        return msg("A manager reset all balances, so the import stopped.")
    done = plural("✅ {count} balance is set.", "✅ {count} balances are set.", ended.applied)
    left_out = plural(
        "{count} member had erased their data, and was left out.",
        "{count} members had erased their data, and were left out.",
        ended.members - ended.applied,
    )
    undo = joined(
        [_WHAT_UNDO_DOES, msg("You can undo the import for a week, in `/blackjack-admin status`.")]
    )
    return joined([joined([done, left_out if ended.members > ended.applied else None]), undo], "\n")


def undo_question(found: Import, unit: str) -> Message:
    question = plural(
        "**Undo the import of {time}?** It set {count} balance, {amount} {unit} in all.",
        "**Undo the import of {time}?** It set {count} balances, {amount} {unit} in all.",
        found.applied,
        time=date_and_time(found.undo_until - UNDO_MS),
        amount=chips(int(found.total)),
        unit=currency(unit),
    )
    return joined([question, _WHAT_UNDO_DOES], "\n")


def undone(ended: Import | None, unit: str) -> Message:
    if not ended or ended.state == State.DROPPED:
        return msg("A manager reset all balances, so nothing is left to undo.")
    done = plural(
        "✅ The import is undone, in {count} wallet.",
        "✅ The import is undone, in {count} wallets.",
        ended.undone,
    )
    short = msg(
        "Not taken back, because it was lost, given away or is at stake: {amount} {unit}.",
        amount=chips(int(ended.shortfall)),
        unit=currency(unit),
    )
    return joined([done, short if int(ended.shortfall) else None], "\n")
