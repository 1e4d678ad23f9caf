"""Buttons, selects and their ids.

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


class Option(NamedTuple):
    """One line of a select. The handler finds the chosen `value` in `ctx.chosen`."""

    value: str
    label: str
    description: str | None = None
    default: bool = False


class _Rows(discord.ui.View):
    """Buttons that are only ever sent, as presses are routed by id.

    They are written as Discord's JSON. A view's items, timers and callbacks would slow every
    press, so `View.__init__` is not called. What follows is all that discord.py asks of a view
    when it sends one.
    """

    timeout = None

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        self._written = rows

    def __repr__(self) -> str:
        return f"_Rows({self._written})"

    def to_components(self) -> list[dict[str, Any]]:
        return self._written

    def has_components_v2(self) -> bool:
        return False

    def is_dispatchable(self) -> bool:
        return False

    def is_finished(self) -> bool:
        return True  # or discord.py would keep it for ever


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
        "label": label[:80],
        "custom_id": custom_id(action, *numbers),
        "disabled": not enabled,
    }
    return Button(row, component)


def select(
    placeholder: str, action: str, *numbers: int, options: Iterable[Option], row: int
) -> Button:
    """Return a menu of up to 25 options, of which one is chosen. It fills its row."""
    component = {
        "type": discord.ComponentType.string_select.value,
        "custom_id": custom_id(action, *numbers),
        "placeholder": placeholder[:150],
        "options": [
            {"value": value, "label": label[:100], "default": default}
            | ({"description": description[:100]} if description else {})
            for value, label, description, default in options
        ],
    }
    return Button(row, component)


def channel_select(
    placeholder: str,
    action: str,
    *numbers: int,
    kinds: Iterable[discord.ChannelType],
    chosen: Iterable[int],
    most: int,
    row: int,
) -> Button:
    """Return a menu of the server's channels, which may be left empty. It fills its row."""
    component = {
        "type": discord.ComponentType.channel_select.value,
        "custom_id": custom_id(action, *numbers),
        "placeholder": placeholder[:150],
        "channel_types": [kind.value for kind in kinds],
        "default_values": [{"id": str(channel), "type": "channel"} for channel in chosen],
        "min_values": 0,
        "max_values": most,
    }
    return Button(row, component)


def view(buttons: Iterable[Button]) -> discord.ui.View:
    rows: dict[int, list[dict[str, Any]]] = {}
    for row, component in buttons:
        rows.setdefault(row, []).append(component)
    return _Rows([{"type": _ROW, "components": rows[row]} for row in sorted(rows)])
