"""`import`: balances from another bot, or from a spreadsheet."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.engine import Refusal
from bot.ui.buttons import button, view
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import COSTLY, BaseCog, Context, ManagerCog, Owner, Parts, Route, Waits, served
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.words import Message, msg, msg_in
from cogs.imports.logic.importing import Imports
from cogs.imports.logic.previews import Previews
from cogs.imports.logic.reading.balances import Choices, Reading
from cogs.imports.logic.reading.sheet import check_size
from cogs.imports.queries.imports import State
from cogs.imports.queries.share import ASK_TO_UNDO
from cogs.imports.screens import outcomes
from cogs.imports.screens.controls import controls
from cogs.imports.screens.preview import preview_embed, skipped_file

_DOWNLOAD_SECONDS = 30


class AdminImport(ManagerCog):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.imports = Imports(self.casino)
        self.previews = Previews(self.casino, self.imports)

    async def cog_unload(self) -> None:
        self.previews.worker.stop()

    def routes(self) -> dict[str, Route]:
        return {
            "import-ids": self.guarded(self._choose_ids, 1),
            "import-amounts": self.guarded(self._choose_amounts, 1),
            "import-server": self.guarded(self._choose_server, 1),
            "import-format": self.guarded(self._choose_format, 2),
            "import-cancel": self.guarded(self._cancel, 1),
            "import": self.guarded(self._import, 1, waits=Waits.ALWAYS),
            ASK_TO_UNDO: self.guarded(self._ask_to_undo, 1),
            "import-undo": self.guarded(self._undo, 1, waits=Waits.ALWAYS),
        }

    @app_commands.command(name="import", description="Set balances from a file, after a preview")
    @app_commands.describe(file="Another bot's export or a spreadsheet, as CSV or JSON")
    @served(COSTLY)
    async def preview(self, ctx: Context, file: discord.Attachment) -> None:
        check_size(file.size)
        owner = self.owner(ctx, CONFIRMATION_SECONDS)
        reading = await self.previews.open(ctx.request, await _download(file), owner.until * 1000)
        parts = await self._preview(ctx, owner, reading)
        await ctx.private(**parts, files=skipped_file(reading, ctx.say))

    async def _preview(self, ctx: Context, owner: Owner, reading: Reading) -> dict[str, Any]:
        ctx.asks_to_confirm = bool(reading.members)
        return {
            "embed": preview_embed(reading, await self.unit(ctx), ctx.say),
            "view": view(controls(reading, (*owner, ctx.request.interaction), ctx.say)),
        }

    async def _choose_ids(self, ctx: Context, owner: Owner, import_id: int) -> None:
        await self._choose(ctx, owner, import_id, lambda old: replace(old, ids=int(ctx.chosen[0])))

    async def _choose_amounts(self, ctx: Context, owner: Owner, import_id: int) -> None:
        places = [int(place) for place in ctx.chosen]
        await self._choose(ctx, owner, import_id, lambda old: replace(old, amounts=places))

    async def _choose_server(self, ctx: Context, owner: Owner, import_id: int) -> None:
        await self._choose(ctx, owner, import_id, lambda old: replace(old, server=ctx.chosen[0]))

    async def _choose_format(self, ctx: Context, owner: Owner, import_id: int, place: int) -> None:
        def change(old: Choices) -> Choices:
            return replace(old, decimal_marks=old.decimal_marks | {str(place): ctx.chosen[0]})

        await self._choose(ctx, owner, import_id, change)

    async def _choose(
        self, ctx: Context, owner: Owner, import_id: int, change: Callable[[Choices], Choices]
    ) -> None:
        reading = await self.previews.choose(ctx.request, import_id, change)
        parts = await self._preview(ctx, owner, reading)
        await ctx.update(**parts, attachments=skipped_file(reading, ctx.say))

    async def _cancel(self, ctx: Context, _: Owner, import_id: int) -> None:
        await self.previews.cancel(ctx.request.guild, import_id)
        await _replace(ctx, msg("Nothing was imported."))

    async def _import(self, ctx: Context, _: Owner, import_id: int) -> None:
        await self.imports.confirm(ctx.request, import_id)
        with suppress(*TROUBLE):  # it is confirmed, so it must go on even unseen
            await _replace(ctx, msg("Importing… It will finish even if you close this."))
        ended, undo = await self.imports.finish(import_id), None
        if ended and ended.state == State.DONE:
            label = ctx.say(msg_in("button", "Undo"))
            undo = view([button(label, "import-undo", *self.owner(ctx), import_id)])
            ctx.asks_to_confirm = True
        await _replace(ctx, outcomes.imported(ended), undo)

    async def _ask_to_undo(self, ctx: Context, _: Owner, import_id: int) -> None:
        found = await self.imports.check_undo(ctx.request.guild, import_id)
        question = outcomes.undo_question(found, await self.unit(ctx))
        numbers = *self.owner(ctx, CONFIRMATION_SECONDS), import_id
        yes = msg_in("button", "Undo the import")
        await ctx.private(**ctx.confirmation(question, yes, "import-undo", *numbers))

    async def _undo(self, ctx: Context, _: Owner, import_id: int) -> None:
        await self.imports.undo(ctx.request, import_id)
        with suppress(*TROUBLE):
            await _replace(ctx, msg("Undoing… It will finish even if you close this."))
        ended = await self.imports.finish(import_id)
        await _replace(ctx, outcomes.undone(ended, await self.unit(ctx)))


async def _download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await file.read()
    except TROUBLE:
        raise Refusal(msg("Discord did not send me that file. Upload it again.")) from None


async def _replace(ctx: Context, text: Message, buttons: discord.ui.View | None = None) -> None:
    await ctx.update(content=ctx.say(text), embed=None, view=buttons, attachments=[])


def setup(parts: Parts) -> list[BaseCog]:
    return [AdminImport(parts)]
