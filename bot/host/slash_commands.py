"""Registering the slash commands with Discord, only when they differ from what it has.

Descriptions and choices are translated, and names stay English. discord.py makes a `locale_str` of
each text, so a cog writes plain strings. `scripts/words` finds them by asking for the commands.
"""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location
from discord.http import Route

from bot.ui.delivery.reply import TROUBLE
from bot.words import ENGLISH, Sentence, language

log = logging.getLogger(__name__)

_ENTRY_POINT = 4  # a type of command
_LIMITS = "min_value", "max_value", "min_length", "max_length"
_MEANINGFUL = "name", "description", "type", "required", "value", *_LIMITS
CONTEXT = "in the list of commands, at most 100 characters"
_LONGEST = 100  # one text over this would make Discord refuse every command
_TRANSLATED = {
    Location.group_description,
    Location.command_description,
    Location.parameter_description,
    Location.choice_name,
}


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        say = language(locale)
        if say == ENGLISH or context.location not in _TRANSLATED:
            return None
        text = say(Sentence(string.message, {}, context=CONTEXT))
        return None if text == string.message else text[:_LONGEST]


def offer_outside_servers(group: app_commands.Group, user_installs: bool) -> None:
    """Offer commands in DMs with the bot and, with `user_installs`, everywhere else."""
    group.allowed_installs = app_commands.AppInstallationType(guild=True, user=user_installs)
    group.allowed_contexts = app_commands.AppCommandContext(
        guild=True, dm_channel=True, private_channel=user_installs
    )


async def sync_if_changed(tree: app_commands.CommandTree[Any], may_change: bool) -> dict[str, str]:
    """Return the id that mentions each command, such as `blackjack play`. Empty: try again."""
    try:
        theirs = await commands_at_discord(tree.client)
        if may_change and _outline(theirs) != _outline(ours := await _ours(tree)):
            # Discord refuses a list that leaves out an Activity's Entry Point command.
            ours += [command for command in theirs if command["type"] == _ENTRY_POINT]
            theirs = await tree.client.http.request(_route("PUT", tree.client), json=ours)
            log.info("Slash commands updated")
    except TROUBLE as error:
        log.warning("Slash commands could not be checked or updated: %s", error)
        return {}
    ids = {command["name"]: command["id"] for command in theirs if command["type"] != _ENTRY_POINT}
    names = [c.qualified_name for c in tree.walk_commands() if isinstance(c, app_commands.Command)]
    return {name: ids[top] for name in names if (top := name.split()[0]) in ids}


async def is_registered(tree: app_commands.CommandTree[Any]) -> bool:
    return _outline(await commands_at_discord(tree.client)) == _outline(await _ours(tree))


async def _ours(tree: app_commands.CommandTree[Any]) -> list[dict[str, Any]]:
    commands = tree.get_commands()
    await tree.set_translator(translator := Translator())
    return [await command.get_translated_payload(tree, translator) for command in commands]


async def commands_at_discord(client: discord.Client) -> list[dict[str, Any]]:
    """Ask Discord directly: `fetch_commands` loses context 0 and all translations."""
    translated = {"with_localizations": "true"}
    return list(await client.http.request(_route("GET", client), params=translated))


def _route(method: str, client: discord.Client) -> Route:
    return Route(method, "/applications/{id}/commands", id=client.application_id)


def _outline(commands: Iterable[Mapping[str, Any]]) -> object:
    return {
        command["name"]: (
            _shape(command),
            str(command.get("default_member_permissions")),
            command.get("contexts"),
            command.get("integration_types"),
        )
        for command in commands
        if command["type"] != _ENTRY_POINT
    }


def _shape(part: Mapping[str, Any]) -> object:
    """Reduce a command or option to what we set. Discord fills in the rest with empty values."""
    plain = {
        key: part[key]
        for key in _MEANINGFUL
        if part.get(key) is not None and part[key] is not False
    }
    nested = [[_shape(inner) for inner in part.get(key) or ()] for key in ("options", "choices")]
    translations = [part.get(f"{key}_localizations") or {} for key in ("name", "description")]
    return plain, translations, nested, sorted(part.get("channel_types") or ())
