"""Buttons, selects and their ids.

An id is `bj:action:number:number...`. Posted buttons outlive releases, so an action's name and
the meaning of its numbers never change.
"""

from collections.abc import Iterable
from typing import NamedTuple

import discord
from discord import ButtonStyle

_PREFIX = "bj"

Button = discord.ui.Item[discord.ui.View]


class Option(NamedTuple):
    """One line of a select. The handler finds the chosen `value` in `ctx.chosen`."""

    value: str
    label: str
    description: str | None = None
    default: bool = False
    emoji: str | None = None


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
    id_ = custom_id(action, *numbers)
    return discord.ui.Button(
        style=style, label=label[:80], custom_id=id_, disabled=not enabled, row=row
    )


def select(
    placeholder: str, action: str, *numbers: int, options: Iterable[Option], row: int, most: int = 1
) -> Button:
    """Return a menu of up to 25 options, of which 1 to `most` are chosen. It fills its row."""
    return discord.ui.Select(
        custom_id=custom_id(action, *numbers),
        placeholder=placeholder[:150],
        options=select_options(options),
        max_values=most,
        row=row,
    )


def select_options(options: Iterable[Option]) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(
            value=value,
            label=label[:100],
            description=about and about[:100],
            default=default,
            emoji=emoji,
        )
        for value, label, about, default, emoji in options
    ]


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
    return discord.ui.ChannelSelect(
        custom_id=custom_id(action, *numbers),
        placeholder=placeholder[:150],
        channel_types=list(kinds),
        default_values=[discord.Object(channel) for channel in chosen],
        min_values=0,
        max_values=most,
        row=row,
    )


def view(buttons: Iterable[Button]) -> discord.ui.View:
    """Return buttons to send. The dispatcher routes presses by id, so the view takes none."""
    rows = discord.ui.View(timeout=None)
    for item in buttons:
        rows.add_item(item)
    rows.stop()  # or discord.py would keep it for ever
    return rows
