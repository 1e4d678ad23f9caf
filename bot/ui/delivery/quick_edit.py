"""Answering a press by editing its message, without asking Discord to send that message back.

discord.py always asks for it and parses it, which is a tenth of the work of a press. It has no
public way to decline, so this makes the same request through its private parts.
"""

from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_UPDATE = discord.InteractionResponseType.message_update.value


def plain_session(client: discord.Client) -> aiohttp.ClientSession:
    """Return a session on a logged-in client's connections, which closes with them.

    It spares each press the client's tracing, and a timer that `Reply` has set already.
    """
    return aiohttp.ClientSession(
        connector=client.http.connector,
        connector_owner=False,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
    )


async def edit_pressed(interaction: discord.Interaction, **parts: Any) -> bool:
    """Like `interaction.response.edit_message`, but for no files. Return True once it is done."""
    route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
    body = interaction_message_response_params(
        type=_UPDATE, previous_allowed_mentions=interaction.client.allowed_mentions, **parts
    )
    session = getattr(interaction.client, "plain_session", interaction._session)
    await async_context.get().request(route, session, payload=body.payload)
    return True
