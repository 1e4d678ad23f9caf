"""Forms of text boxes and selects. A form is routed by its id, so it outlives a restart."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import discord

from bot.ui.buttons import Option, custom_id, select_options


class Field(NamedTuple):
    """`name` is the key under which `typed` returns the answer. `options` make it a select."""

    name: str
    label: str
    description: str | None = None
    default: str | None = None
    placeholder: str | None = None
    required: bool = True
    longest: int = 100
    options: Sequence[Option] = ()

    def filled(self, answers: Mapping[str, str]) -> "Field":
        """Return this field with the answer that it was given before, if there is one."""
        if (answer := answers.get(self.name)) is None:
            return self
        options = [option._replace(default=option.value == answer) for option in self.options]
        return self._replace(default=answer, options=options)


def form(title: str, action: str, *numbers: int, fields: Iterable[Field]) -> discord.ui.Modal:
    """Return a form of up to five fields. Text that Discord would refuse as too long is cut."""
    modal = discord.ui.Modal(title=title[:45], custom_id=custom_id(action, *numbers))
    for field in fields:
        description = field.description and field.description[:100]
        modal.add_item(
            discord.ui.Label(
                text=field.label[:45], description=description, component=_input(field)
            )
        )
    modal.stop()  # or discord.py would keep it for ever
    return modal


def typed(data: Any) -> dict[str, str]:
    """Return what was typed or chosen in each field, from a submitted form's `interaction.data`."""
    return {
        inner.get("custom_id", ""): inner.get("value") or "".join(inner.get("values") or ())
        for outer in data["components"]
        for inner in outer.get("components") or [outer.get("component", {})]
    }


def _input(field: Field) -> discord.ui.Item[discord.ui.Modal]:
    if field.options:
        return discord.ui.Select(
            custom_id=field.name,
            options=select_options(field.options),
            required=field.required,
            min_values=int(field.required),  # Discord refuses 0 in a select that is required
        )
    return discord.ui.TextInput(
        custom_id=field.name,
        default=field.default,
        placeholder=field.placeholder and field.placeholder[:100],
        required=field.required,
        max_length=field.longest,
    )
