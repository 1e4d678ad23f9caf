"""No bet is bound by a change of rules that its table has not shown."""

from bot.casino.tables.live_table import LiveTable
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules, differences
from bot.words import joined, msg


class RulesUnseen(Refusal):
    """The table's message is behind. Show the table, and the same press will count."""

    def __init__(self, shown: Rules, rules: Rules) -> None:
        super().__init__(
            msg(
                "A manager has changed the rules: {changes}. "
                "Nothing was bet: bet again to play by them.",
                changes=joined(differences(shown, rules), " · "),
            )
        )


def check_shown(live: LiveTable, rules: Rules) -> None:
    """Refuse a bet made from a table's message, unless that gives the channel's `rules`."""
    live.offered = rules
    if live.shown_rules and live.shown_rules is not rules and live.shown_rules != rules:
        raise RulesUnseen(live.shown_rules, rules)


def announce(live: LiveTable, rules: Rules) -> None:
    """Have the answer to `play`, which may hold the cards already, say what has changed."""
    state, live.offered = live.state, rules
    if state.version:
        old = state.round.rules if state.round else state.rules
        live.rules_before = state.next_seal.round, old
