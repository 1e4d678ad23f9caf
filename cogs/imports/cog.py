"""`import`: balances from another bot, or from a spreadsheet."""

import asyncio
from contextlib import suppress
from typing import Any

import discord
from discord import ButtonStyle, app_commands

from bot.engine import Refusal
from bot.store import Fault
from bot.ui.buttons import button, view
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import COSTLY, BaseCog, Context, ManagerCog, Owner, Parts, Route, served
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.words import Message, msg, msg_in
from cogs.imports.logic.balance_files import check_size
from cogs.imports.logic.balances import Reading, read_balances
from cogs.imports.logic.importing import Imports
from cogs.imports.screens import outcome, preview_embed, skipped_file

_DOWNLOAD_SECONDS = 30


class AdminImport(ManagerCog):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.imports = Imports(self.casino)

    def routes(self) -> dict[str, Route]:
        return {
            "import": self.guarded(self._import, 1),
            "import-cancel": self.guarded(self._cancel, 1),
        }

    @app_commands.command(name="import", description="Set balances from a file, after a preview")
    @app_commands.describe(file="CSV with user_id and balance columns, or UnbelievaBoat's JSON")
    @served(COSTLY)
    async def preview(self, ctx: Context, file: discord.Attachment) -> None:
        check_size(file.size)
        reading = await self._read(await _download(file))
        parts: dict[str, Any] = {"embed": preview_embed(reading, await self.unit(ctx), ctx.say)}
        if skipped := skipped_file(reading, ctx.say):
            parts["file"] = skipped
        if reading.members:
            owner = self.owner(ctx, CONFIRMATION_SECONDS)
            ids = *owner, await self.imports.offer(ctx.request, reading, owner.until * 1000)
            confirm = ctx.say(msg_in("button", "Import"))
            parts["view"] = view(
                [
                    button(confirm, "import", *ids, style=ButtonStyle.danger),
                    button(ctx.say(msg_in("button", "Cancel")), "import-cancel", *ids),
                ]
            )
        await ctx.private(**parts)

    async def _read(self, data: bytes) -> Reading:
        try:
            return await self.casino.slow_worker.run(read_balances, data)
        except Fault as fault:  # the worker gives way to everything else, and may run out of time
            raise Fault(
                msg(
                    "I could not finish reading that file, so nothing was imported. Upload it "
                    "again, or split it up if that happens twice."
                ),
                fault.cause,
            ) from None

    async def _import(self, ctx: Context, _: Owner, import_id: int) -> None:
        await self.imports.confirm(ctx.request, import_id)
        with suppress(*TROUBLE):  # it is confirmed, so it must go on even unseen
            await _replace(ctx, msg("Importing… It will finish even if you close this."))
        await _replace(ctx, outcome(await self.imports.finish(import_id)))

    async def _cancel(self, ctx: Context, _: Owner, import_id: int) -> None:
        if not await self.imports.cancel(import_id):
            raise Refusal(msg("That file is being imported, or has been. It counts only once."))
        await _replace(ctx, msg("Nothing was imported."))


async def _download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await file.read()
    except TROUBLE:
        raise Refusal(msg("Discord did not hand over that file. Upload it again.")) from None


async def _replace(ctx: Context, text: Message) -> None:
    await ctx.update(content=ctx.say(text), embed=None, view=None, attachments=[])


def setup(parts: Parts) -> list[BaseCog]:
    return [AdminImport(parts)]
