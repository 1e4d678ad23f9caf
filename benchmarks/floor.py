"""The floor: an ordinary discord.py bot with no game and no storage.

It answers `/blackjack play` and every press with an embed and `DynamicItem` buttons. To give them
the sizes of a real table's, put a JSON list of its messages, each `{"embeds": [...],
"components": [...]}`, in FLOOR_PICTURES. It goes through them in turn.

    python -m tests.loopback.launch URL benchmarks.floor
"""

import asyncio
import gc
import json
import os
import re
import sys
from typing import Any, NamedTuple, Self

import discord
from discord import app_commands
from discord.ext import commands

DEFAULT_EMBED = {
    "title": "Blackjack · table 1",
    "description": "Dealer\n# K♠ ▒\nPlayer · 100 chips · hard 16\n# 9♦ 7♣\nYour move.",
    "footer": {"text": "6 decks · blackjack pays 3:2 · dealer stands on soft 17"},
    "color": 0x1F8B4C,
}
DEFAULT_ROWS = (("Hit", "Stand", "Double", "Split", "Surrender"), ("Hint", "Bet", "Leave"))


class Face(NamedTuple):
    """How one button looks."""

    label: str | None
    row: int
    style: discord.ButtonStyle = discord.ButtonStyle.secondary
    emoji: discord.PartialEmoji | None = None
    disabled: bool = False
    id_length: int = 16


class Picture(NamedTuple):
    content: str | None
    embeds: list[dict[str, Any]]
    faces: list[Face]

    def draw(self, version: int) -> dict[str, Any]:
        view = discord.ui.View(timeout=None)
        for place, face in enumerate(self.faces):
            view.add_item(Move(face, place, version))
        embeds = [discord.Embed.from_dict(embed) for embed in self.embeds]
        return {"content": self.content, "embeds": embeds, "view": view}


class Move(
    discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]],
    template=r"f:(?P<place>\d+):(?P<version>\d+)",
):
    def __init__(self, face: Face, place: int, version: int) -> None:
        prefix = f"f:{place}:"
        button: discord.ui.Button[discord.ui.View] = discord.ui.Button(
            label=face.label,
            style=face.style,
            emoji=face.emoji,
            disabled=face.disabled,
            custom_id=prefix + str(version).zfill(face.id_length - len(prefix)),
        )
        super().__init__(button, row=face.row)
        self.version = version

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: Any, match: re.Match[str]
    ) -> Self:
        place, version = int(match["place"]), int(match["version"])
        return cls(interaction.client.picture(version).faces[place], place, version)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        version = self.version + 1
        await interaction.response.edit_message(**interaction.client.picture(version).draw(version))


class Blackjack(app_commands.Group):
    """An empty table."""

    @app_commands.command(description="Show a table.")
    async def play(self, interaction: discord.Interaction[Any], bet: str) -> None:
        await interaction.response.send_message(**interaction.client.picture(0).draw(0))


class Floor(commands.AutoShardedBot):
    def __init__(self, pictures: list[Picture]) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            shard_count=1,
        )
        self._pictures = pictures

    def picture(self, version: int) -> Picture:
        return self._pictures[version % len(self._pictures)]

    async def setup_hook(self) -> None:
        self.add_dynamic_items(Move)
        self.tree.add_command(Blackjack())
        await self.tree.sync()


def read_pictures(text: str | None) -> list[Picture]:
    if not text:
        faces = [Face(label, row) for row, labels in enumerate(DEFAULT_ROWS) for label in labels]
        return [Picture(None, [DEFAULT_EMBED], faces)]
    return [read_picture(message) for message in json.loads(text)]


def read_picture(message: dict[str, Any]) -> Picture:
    faces = [
        Face(
            button.get("label"),
            row,
            discord.ButtonStyle(button["style"]),
            discord.PartialEmoji.from_dict(button["emoji"]) if button.get("emoji") else None,
            button.get("disabled", False),
            len(button["custom_id"]),
        )
        for row, buttons in enumerate(message["components"])
        for button in buttons["components"]
    ]
    return Picture(message.get("content") or None, message["embeds"], faces)


async def serve() -> None:
    async with Floor(read_pictures(os.environ.get("FLOOR_PICTURES"))) as floor:
        await floor.start(os.environ["DISCORD_TOKEN"])


def main() -> None:
    # On Discord itself, its sync would replace the commands of whichever bot owns the token.
    if not discord.http.Route.BASE.startswith("http://127."):
        print("The floor runs only through tests.loopback.launch.", file=sys.stderr)
        raise SystemExit(2)
    discord.utils.setup_logging()
    gc.freeze()  # the same loop and the same collector settings as `cutcard run`
    gc.set_threshold(10_000, 5, 30)
    try:
        from uvloop import run
    except ImportError:
        run = asyncio.run
    run(serve())


if __name__ == "__main__":
    main()
