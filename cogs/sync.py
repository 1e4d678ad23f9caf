"""Registering the slash commands with Discord, only when they differ from what it has."""

import logging
from collections.abc import Mapping
from typing import Any

from discord import app_commands

from bot.ui.reply import TROUBLE

log = logging.getLogger(__name__)

_MEANINGFUL = (
    "name",
    "description",
    "type",
    "required",
    "value",
    "min_value",
    "max_value",
    "min_length",
    "max_length",
)


async def sync_if_changed(tree: app_commands.CommandTree[Any]) -> bool:
    """Say whether Discord now has our commands."""
    ours = {command.name: command.to_dict(tree) for command in tree.get_commands()}
    try:
        theirs = {command.name: command for command in await tree.fetch_commands()}
        if theirs.keys() != ours.keys() or any(_differs(theirs[name], ours[name]) for name in ours):
            await tree.sync()
            log.info("Slash commands updated")
    except TROUBLE as error:
        log.warning("Slash commands could not be checked or updated: %s", error)
        return False
    return True


def _differs(theirs: app_commands.AppCommand, ours: Mapping[str, Any]) -> bool:
    permissions, contexts = theirs.default_member_permissions, theirs.allowed_contexts
    return (
        _shape(theirs.to_dict()) != _shape(ours)
        or (permissions.value if permissions else None) != ours["default_member_permissions"]
        or (contexts.to_array() if contexts else None) != ours["contexts"]
    )


def _shape(part: Mapping[str, Any]) -> object:
    """Reduce a command or option to what we set. Discord fills in the rest with empty values."""
    plain = {
        key: part[key]
        for key in _MEANINGFUL
        if part.get(key) is not None and part[key] is not False
    }
    nested = [[_shape(inner) for inner in part.get(key) or ()] for key in ("options", "choices")]
    return plain, nested, sorted(part.get("channel_types") or ())
