"""Registering the slash commands with Discord, only when they differ from what it has."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from discord import app_commands

from bot.ui.delivery.reply import TROUBLE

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
    ours = [command.to_dict(tree) for command in tree.get_commands()]
    try:
        # Not fetch_commands, whose objects lose context 0 and so never equal ours.
        theirs = await tree.client.http.get_global_commands(tree.client.application_id)
        if _outline(theirs) != _outline(ours):
            await tree.sync()
            log.info("Slash commands updated")
    except TROUBLE as error:
        log.warning("Slash commands could not be checked or updated: %s", error)
        return False
    return True


def _outline(commands: Iterable[Mapping[str, Any]]) -> object:
    return {
        command["name"]: (
            _shape(command),
            str(command.get("default_member_permissions")),
            command.get("contexts"),
            command.get("integration_types"),
        )
        for command in commands
    }


def _shape(part: Mapping[str, Any]) -> object:
    """Reduce a command or option to what we set. Discord fills in the rest with empty values."""
    plain = {
        key: part[key]
        for key in _MEANINGFUL
        if part.get(key) is not None and part[key] is not False
    }
    nested = [[_shape(inner) for inner in part.get(key) or ()] for key in ("options", "choices")]
    return plain, nested, sorted(part.get("channel_types") or ())
