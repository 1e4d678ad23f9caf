"""A table's rules in words."""

from bot.engine import Rules
from bot.engine.rules import GROUPS, RULES, keys_in, said
from bot.engine.side_bets import SIDE_BETS
from bot.words import Message, figure, joined, msg


def in_brief(rules: Rules, *keys: str) -> Message:
    """Say how some rules stand, on one line."""
    in_play = [key for key in keys if rules.max_hands >= RULES[key].needs_hands]
    return joined([said(rules, key) for key in in_play], " · ")


def by_group(rules: Rules) -> list[tuple[Message, Message]]:
    """Return every rule, as a heading and a line for each group."""
    return [(group, in_brief(rules, *keys_in(group))) for group in GROUPS]


def other_payouts(rules: Rules) -> Message:
    """Say what insurance and the side bets pay."""
    payouts = [msg("Insurance pays 2:1")]
    if rules.side_bets:
        for side in SIDE_BETS.values():
            odds = [joined([line.name, f"{line.pays}:1"]) for line in side.lines]
            payouts.append(joined([side.name, joined(odds, ", ")], ": "))
    return joined(payouts, "\n")


def edge_sentence(edge: float) -> Message:
    figures = {"edge": figure(abs(edge), ".2%"), "amount": figure(abs(edge) * 1000, ".1f")}
    if edge < 0:
        return msg(
            "Players' edge: **{edge}**. From a fresh shoe, perfect play wins {amount} for every "
            "1,000 you bet, on average.",
            **figures,
        )
    return msg(
        "House edge: **{edge}**. From a fresh shoe, perfect play loses {amount} for every 1,000 "
        "you bet, on average.",
        **figures,
    )
