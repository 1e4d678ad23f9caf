"""Answering a press by editing its message, without asking Discord to send that message back.

discord.py always asks for it and parses it, which is a tenth of the work of a press. It has no
public way to decline, so this makes the same request through its private parts.
"""

from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_UPDATE = discord.InteractionResponseType.message_update.value


async def edit_pressed(interaction: discord.Interaction, **parts: Any) -> bool:
    """Like `interaction.response.edit_message`, but for no files. Return True once it is done."""
    route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
    body = interaction_message_response_params(
        type=_UPDATE, previous_allowed_mentions=interaction.client.allowed_mentions, **parts
    )
    await async_context.get().request(route, interaction._session, payload=body.payload)
    return True
