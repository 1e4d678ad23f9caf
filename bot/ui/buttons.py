"""Buttons and their ids.

An id is `bj:action:number:number...`. Posted buttons outlive releases, so an action's name and
the meaning of its numbers never change.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

from bot.engine.hands import Move
from bot.engine.payout import is_even_money
from bot.engine.round import Phase, Round, legal_moves
from bot.engine.table import Table

_PREFIX = "bj"
_ROW, _BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value
_STYLES = {
    Move.HIT: ButtonStyle.primary,
    Move.STAND: ButtonStyle.success,
    Move.DOUBLE: ButtonStyle.secondary,
    Move.SPLIT: ButtonStyle.secondary,
    Move.SURRENDER: ButtonStyle.secondary,
}


class Button(NamedTuple):
    row: int
    component: dict[str, Any]


class _Rows(discord.ui.View):
    """Buttons that are only ever sent, as presses are routed by id.

    Writing them out directly spares each press a tree of items and its garbage.
    """

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        super().__init__(timeout=None)
        self._written = rows
        self.stop()  # or discord.py would keep it for ever

    def to_components(self) -> list[dict[str, Any]]:
        return self._written


def custom_id(action: str, *numbers: int) -> str:
    return ":".join((_PREFIX, action, *map(str, numbers)))


def read_id(text: str) -> tuple[str, list[int]]:
    """Return an id's action and numbers, or no action for an id that is not ours."""
    prefix, _, rest = text.partition(":")
    action, *words = rest.split(":")
    if prefix == _PREFIX and all(word.isdecimal() for word in words):
        numbers = list(map(int, words))
        if max(numbers, default=0) < 2**63:
            return action, numbers
    return "", []


def button(
    label: str,
    action: str,
    *numbers: int,
    style: ButtonStyle = ButtonStyle.secondary,
    row: int = 0,
    enabled: bool = True,
) -> Button:
    component = {
        "type": _BUTTON,
        "style": style.value,
        "label": label,
        "custom_id": custom_id(action, *numbers),
        "disabled": not enabled,
    }
    return Button(row, component)


def view(buttons: Iterable[Button]) -> discord.ui.View:
    rows: dict[int, list[dict[str, Any]]] = {}
    for row, component in buttons:
        rows.setdefault(row, []).append(component)
    return _Rows([{"type": _ROW, "components": rows[row]} for row in sorted(rows)])


def pager(action: str, *numbers: int, page: int, more: bool, row: int = 0) -> list[Button]:
    """Return Previous and Next, whose ids end in the page that they lead to."""
    if not (page or more):
        return []
    return [
        button("Previous", action, *numbers, max(page - 1, 0), row=row, enabled=page > 0),
        button("Next", action, *numbers, page + 1, row=row, enabled=more),
    ]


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
