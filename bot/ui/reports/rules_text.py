"""A table's rules in words."""

from functools import lru_cache

from bot.engine.rules import Rules
from bot.engine.side_bets import PAIRS_LINES, TRIO_LINES
from bot.ui.text import counted


@lru_cache(maxsize=256)
def one_line(rules: Rules) -> str:
    parts = [
        counted(rules.decks, "deck"),
        f"blackjack pays {rules.blackjack_pays}",
        f"dealer {'hits' if rules.hit_soft_17 else 'stands on'} soft 17",
        *([] if rules.peek else ["no hole card"]),
        f"bets {rules.min_bet:,}–{rules.max_bet:,}",
    ]
    return " · ".join(parts)


def in_full(rules: Rules) -> dict[str, str]:
    """Return every rule, under headings."""
    shuffle = f"once {rules.penetration}% is dealt" if rules.penetration else "after every round"
    pace = "Everyone plays at once" if rules.pace == "together" else "Seats play in turn"
    return {
        "The dealer": _bullets(
            f"{counted(rules.decks, 'deck')}, shuffled {shuffle}",
            f"Blackjack pays {rules.blackjack_pays}; insurance pays 2:1",
            f"{'Hits' if rules.hit_soft_17 else 'Stands on'} soft 17",
            "Checks for blackjack before you move"
            if rules.peek
            else "Takes no hole card; a blackjack wins doubles and splits too",
        ),
        "Your moves": _bullets(*_moves(rules)),
        "The table": _bullets(
            f"Bets from {rules.min_bet:,} to {rules.max_bet:,}",
            f"{counted(rules.seats, 'seat')}; up to {counted(rules.tables, 'table')} in a channel",
            f"{pace}, with {rules.turn_seconds} s to move and {rules.bet_seconds} s to bet",
            f"Hints are {'on' if rules.hints else 'off'}",
        ),
        "Side bets": _bullets(
            *(
                f"{name}: " + ", ".join(f"{line.name} {line.pays}:1" for line in lines)
                for name, lines in (("Perfect Pairs", PAIRS_LINES), ("21+3", TRIO_LINES))
            )
        )
        if rules.side_bets
        else "Off",
    }


def edge_sentence(edge: float) -> str:
    side = "House edge" if edge >= 0 else "Players' edge"
    verb = "loses" if edge >= 0 else "wins"
    return (
        f"{side}: **{abs(edge):.2%}**. From a fresh shoe, perfect play {verb} "
        f"{abs(edge) * 1000:.1f} of every 1,000 bet, on average."
    )


def _moves(rules: Rules) -> list[str]:
    totals = "any two cards" if rules.double_on == "any" else f"hard {rules.double_on}"
    after = "also" if rules.double_after_split else "but not"
    moves = [f"Double on {totals}", "No splitting"]
    if rules.max_hands > 1:
        aces = "can be hit" if rules.hit_split_aces else "get one card each"
        again = "may" if rules.resplit_aces and rules.max_hands > 2 else "can't"
        moves = [
            f"Double on {totals}, {after} after a split",
            f"Split to {rules.max_hands} hands",
            f"Split aces {aces}, and {again} be split again",
        ]
    return [*moves, "Late surrender" if rules.surrender else "No surrender"]


def _bullets(*lines: str) -> str:
    return "\n".join(f"- {line}" for line in lines)
