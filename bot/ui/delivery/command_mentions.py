"""Making the commands that a message names tappable, on its way to Discord.

Messages write a command as code: `/blackjack play`. Once Discord has told us the command's id,
that becomes a mention. What users wrote never matches, since `plain` breaks up its slashes.
"""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import discord

from bot.ui import limits
from bot.ui.text import length

_COMMAND = re.compile(r"`/(?P<name>[a-z][a-z -]*[a-z])(?: (?P<options>\w+:[^`\n]*))?`")


def with_mentions(client: discord.Client, parts: dict[str, Any]) -> dict[str, Any]:
    """Return a message's parts with mentions, in the places that show them and have room."""
    ids: Mapping[str, str] = getattr(client, "command_ids", {})
    parts = dict(parts)
    if content := parts.get("content"):
        parts["content"] = _in_text(content, ids, limits.CONTENT)
    if (embed := parts.get("embed")) is not None:
        parts["embed"] = _in_embed(embed, ids)
    return parts


def _in_text(text: str, ids: Mapping[str, str], longest: int) -> str:
    def mention(found: re.Match[str]) -> str:
        name, options = found.groups()
        if name not in ids:
            return found[0]
        return f"</{name}:{ids[name]}>" + (f" `{options}`" if options else "")

    longer = _COMMAND.sub(mention, text)
    return longer if length(longer) <= longest else text


def _in_embed(embed: discord.Embed, ids: Mapping[str, str]) -> discord.Embed:
    if not any(
        "`/" in (text or "") for text in (embed.description, *(f.value for f in embed.fields))
    ):
        return embed
    data = deepcopy(embed.to_dict())  # the caller may keep its embed, to compare with the next
    if "description" in data:
        data["description"] = _in_text(data["description"], ids, limits.DESCRIPTION)
    for field in data.get("fields", ()):
        field["value"] = _in_text(field["value"], ids, limits.FIELD)
    longer = discord.Embed.from_dict(data)
    # len counts an emoji as one, and Discord may count it as two.
    whole = len(longer) + length(text := str(data)) - len(text)
    return longer if whole <= limits.EMBED else embed
