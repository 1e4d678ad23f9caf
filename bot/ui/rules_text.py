"""A table's rules in words."""

from bot.engine.names import PERFECT_PAIRS, TWENTY_ONE_PLUS_THREE, line_name
from bot.engine.rule_descriptions import GROUPS, matters, said
from bot.engine.rules import Rules
from bot.engine.side_bets import PAIRS_LINES, TRIO_LINES
from bot.words import Message, figure, joined, msg


def in_brief(rules: Rules, *keys: str) -> Message:
    """Say how some rules stand, on one line."""
    return joined([said(rules, key) for key in keys if matters(rules, key)], " · ")


def by_group(rules: Rules) -> list[tuple[Message, Message]]:
    """Return every rule, as a heading and a line for each group."""
    return [(group.name, in_brief(rules, *group.keys)) for group in GROUPS]


def other_payouts(rules: Rules) -> Message:
    """Say what insurance and the side bets pay."""
    payouts = [msg("Insurance pays 2:1")]
    if rules.side_bets:
        for bet, lines in ((PERFECT_PAIRS, PAIRS_LINES), (TWENTY_ONE_PLUS_THREE, TRIO_LINES)):
            odds = [joined([line_name(line), f"{line.pays}:1"]) for line in lines]
            payouts.append(joined([bet, joined(odds, ", ")], ": "))
    return joined(payouts, "\n")


def edge_sentence(edge: float) -> Message:
    figures = {"edge": figure(abs(edge), ".2%"), "amount": figure(abs(edge) * 1000, ".1f")}
    if edge < 0:
        return msg(
            "Players' edge: **{edge}**. From a fresh shoe, perfect play wins {amount} of every "
            "1,000 bet, on average.",
            **figures,
        )
    return msg(
        "House edge: **{edge}**. From a fresh shoe, perfect play loses {amount} of every "
        "1,000 bet, on average.",
        **figures,
    )
