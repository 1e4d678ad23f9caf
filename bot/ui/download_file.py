"""Writing a file to download, within Discord's limit on size."""

import gzip
import io
from collections.abc import AsyncIterable

import discord

from bot.engine import Refusal
from bot.words import msg


async def download(name: str, pieces: AsyncIterable[str], limit: int) -> discord.File:
    """Return a file, compressed if it is too long as it is. Each form stops growing at `limit`."""
    plain, packed = io.BytesIO(), io.BytesIO()
    with gzip.open(packed, "wb", compresslevel=6) as packer:
        async for piece in pieces:
            packer.write(piece.encode())
            if plain.tell() <= limit:
                plain.write(piece.encode())
            elif packed.tell() > limit:
                break
    for data, filename in (plain, name), (packed, f"{name}.gz"):
        if data.tell() <= limit:
            data.seek(0)
            return discord.File(data, filename)
    raise Refusal(
        msg(
            "Even compressed, that file is over Discord's {megabytes} MB. "
            "The bot's host can export each channel's rounds.",
            megabytes=limit // 2**20,
        )
    )
