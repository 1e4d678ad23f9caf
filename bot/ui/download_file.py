"""Writing a file to download, within Discord's limit on size."""

import io
import zlib

import discord

from bot.engine import Refusal
from bot.words import msg


class Download:
    """A file that is sent compressed if it is too long as it is. Neither form outgrows `limit`."""

    def __init__(self, name: str, limit: int) -> None:
        self._name = name
        self._limit = limit
        self._plain: io.BytesIO | None = io.BytesIO()
        self._packed = io.BytesIO()
        self._packer = zlib.compressobj(wbits=31)  # in gzip's wrapping

    def write(self, text: str) -> None:
        data = text.encode()
        if self._plain and self._plain.tell() + len(data) <= self._limit:
            self._plain.write(data)
        else:
            self._plain = None
        self._pack(self._packer.compress(data))

    def finish(self) -> discord.File:
        if not self._plain:
            self._pack(self._packer.flush())
        data = self._plain or self._packed
        data.seek(0)
        return discord.File(data, self._name if self._plain else f"{self._name}.gz")

    def _pack(self, data: bytes) -> None:
        self._packed.write(data)
        if not self._plain and self._packed.tell() > self._limit:
            raise Refusal(
                msg(
                    "Even compressed, that file is over Discord's {megabytes} MB. "
                    "The bot's host can export each channel's rounds.",
                    megabytes=self._limit // 2**20,
                )
            )
