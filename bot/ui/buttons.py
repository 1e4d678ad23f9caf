"""Buttons and their ids.

An id is `bj:action:number:number...`. Posted buttons outlive releases, so an action's name and
the meaning of its numbers never change.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

_PREFIX = "bj"
_ROW, _BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value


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
