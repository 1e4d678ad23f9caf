"""A table's buttons."""

import discord
from discord import ButtonStyle

from bot.engine.hands import Move
from bot.engine.payout import is_even_money
from bot.engine.round import Phase, Round, legal_moves
from bot.engine.table import Table
from bot.ui.buttons import Button, button, view

_STYLES = {
    Move.HIT: ButtonStyle.primary,
    Move.STAND: ButtonStyle.success,
    Move.DOUBLE: ButtonStyle.secondary,
    Move.SPLIT: ButtonStyle.secondary,
    Move.SURRENDER: ButtonStyle.secondary,
}


def table_view(table: Table) -> discord.ui.View:
    """Return a table's buttons. Moves have the first row, where Again never is.

    Each names the table, the round and the version that it was drawn at.
    """
    at = table.number, table.seal.round, table.version
    if round_ := table.live:
        hint = [button("Hint", "hint", *at, row=1)] if round_.rules.hints else []
        return view([*_moves(round_, at), button("Bet", "bet", *at, row=1), *hint])
    if not table.round or table.gathering:
        bet = button("Bet", "bet", *at, style=ButtonStyle.success)
        return view([bet, button("Leave", "leave", *at)])
    return view(
        [
            button("Review", "review", *at),
            button("Verify", "verify", *at),
            button("Again", "again", *at, style=ButtonStyle.success, row=1),
            button("Bet", "bet", *at, style=ButtonStyle.primary, row=1),
            button("Leave", "leave", *at, row=1),
        ]
    )


def _moves(round_: Round, at: tuple[int, int, int]) -> list[Button]:
    awaited = round_.awaited
    if round_.phase is Phase.INSURANCE:
        even = all(is_even_money(box, round_) for box in awaited)
        label = "Insurance (Even money)" if even else "Insurance"
        return [
            button(label, Move.INSURE, *at),
            button("No insurance", Move.DECLINE, *at, style=ButtonStyle.primary),
        ]
    legal = {move for box in awaited for move in legal_moves(round_, box)}
    return [
        button(move.title(), move, *at, style=style, enabled=move in legal)
        for move, style in _STYLES.items()
        if move is not Move.SURRENDER or round_.rules.surrender
    ]
