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
    """Return a quicker session on a logged-in client's connections. It closes with them.

    It has no timeout, because `Reply` sets its own. Nor does it read the time from responses, as
    the client's session does: every other request still keeps the bot's clock right.
    """
    return aiohttp.ClientSession(
        connector=client.http.connector,
        connector_owner=False,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
    )


async def edit_pressed(interaction: discord.Interaction, **parts: Any) -> bool:
    """Like `interaction.response.edit_message`, but it cannot upload files.

    It returns True, because `Reply` takes None to mean that Discord had an answer already.
    """
    route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
    body = interaction_message_response_params(
        type=_UPDATE, previous_allowed_mentions=interaction.client.allowed_mentions, **parts
    )
    # Only `cutcard run` makes a plain session. A simulated client has no connections.
    session = getattr(interaction.client, "plain_session", interaction._session)
    await async_context.get().request(route, session, payload=body.payload)
    return True
