"""`import`: balances from another bot, or from a spreadsheet."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import discord
from cachetools import LRUCache
from discord import app_commands

from bot.casino.workers import Worker
from bot.engine import Refusal
from bot.store import Fault
from bot.ui.buttons import button, view
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import COSTLY, BaseCog, Context, ManagerCog, Owner, Parts, Route, Waits, served
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.words import Message, msg, msg_in
from cogs.imports import screens
from cogs.imports.logic.balances import Choices, read_balances
from cogs.imports.logic.importing import CLOSED, Imports
from cogs.imports.logic.sheets import MOST_MEGABYTES
from cogs.imports.queries import ASK_TO_UNDO, State

_DOWNLOAD_SECONDS = 30
_MOST_BYTES = MOST_MEGABYTES * 2**20


class Upload(NamedTuple):
    data: bytes
    choices: Choices


class AdminImport(ManagerCog):
    """A file is never stored. It stays in memory for its preview, to be read after each choice."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.imports = Imports(self.casino)
        # Not one of the coach's workers, which run at a low priority and may have a queue.
        self.worker = Worker(self.casino.clock, most_waiting=10, niceness=0, seconds=30)
        self._uploads = LRUCache[int, Upload](4 * _MOST_BYTES, lambda upload: len(upload.data))

    async def cog_unload(self) -> None:
        self.worker.stop()

    def routes(self) -> dict[str, Route]:
        return {
            "import-ids": self.guarded(partial(self._choose, "ids"), 1),
            "import-amounts": self.guarded(partial(self._choose, "amounts"), 1),
            "import-server": self.guarded(partial(self._choose, "server"), 1),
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
        owner = self.owner(ctx, CONFIRMATION_SECONDS)
        parts, files = await self._preview(ctx, owner, Upload(await _download(file), {}))
        await ctx.private(**parts, files=files)

    async def _choose(self, select: str, ctx: Context, owner: Owner, import_id: int) -> None:
        if not (old := self._uploads.get(import_id)):
            raise Refusal(CLOSED)
        upload = Upload(old.data, {**old.choices, select: ctx.chosen})
        parts, files = await self._preview(ctx, owner, upload, replaces=import_id)
        await ctx.update(**parts, attachments=files)

    async def _choose_format(self, ctx: Context, owner: Owner, import_id: int, place: int) -> None:
        await self._choose(f"format:{place}", ctx, owner, import_id)

    async def _preview(
        self, ctx: Context, owner: Owner, upload: Upload, replaces: int = 0
    ) -> tuple[dict[str, Any], list[discord.File]]:
        try:
            reading = await self.worker.run(read_balances, *upload, ctx.request.guild)
        except Fault as fault:
            why = msg(
                "I could not finish reading that file, so nothing was imported. Upload it again, "
                "or split it up if that happens twice."
            )
            raise Fault(why, fault.cause) from None
        await self.imports.offer(ctx.request, reading, owner.until * 1000, replaces)
        await self._forget(replaces)
        import_id = ctx.request.interaction
        self._uploads[import_id] = upload
        seconds = owner.until - self.casino.clock.now() / 1000
        forget = partial(self._forget, import_id)
        self.casino.scheduler.after(seconds, ("Forgetting an upload", import_id), forget)
        ctx.asks_to_confirm = bool(reading.members)
        embed = screens.preview_embed(reading, await self.unit(ctx), ctx.say)
        controls = view(screens.controls(reading, (*owner, import_id), ctx.say))
        return {"embed": embed, "view": controls}, screens.skipped_file(reading, ctx.say)

    async def _forget(self, import_id: int) -> None:
        self._uploads.pop(import_id, None)

    async def _cancel(self, ctx: Context, _: Owner, import_id: int) -> None:
        await self.imports.cancel(ctx.request.guild, import_id)
        await self._forget(import_id)
        await _replace(ctx, msg("Nothing was imported."))

    async def _import(self, ctx: Context, _: Owner, import_id: int) -> None:
        await self.imports.confirm(ctx.request, import_id)
        await self._forget(import_id)
        with suppress(*TROUBLE):  # it is confirmed, so it must go on even unseen
            await _replace(ctx, msg("Importing… It will finish even if you close this."))
        ended, undo = await self.imports.finish(import_id), None
        if ended and ended.state == State.DONE:
            label = ctx.say(msg_in("button", "Undo"))
            undo = view([button(label, "import-undo", *self.owner(ctx), import_id)])
            ctx.asks_to_confirm = True
        await _replace(ctx, screens.imported(ended), undo)

    async def _ask_to_undo(self, ctx: Context, _: Owner, import_id: int) -> None:
        found = await self.imports.check_undo(ctx.request.guild, import_id)
        question = screens.undo_question(found, await self.unit(ctx))
        numbers = *self.owner(ctx, CONFIRMATION_SECONDS), import_id
        yes = msg_in("button", "Undo the import")
        await ctx.private(**ctx.confirmation(question, yes, "import-undo", *numbers))

    async def _undo(self, ctx: Context, _: Owner, import_id: int) -> None:
        await self.imports.undo(ctx.request, import_id)
        with suppress(*TROUBLE):
            await _replace(ctx, msg("Undoing… It will finish even if you close this."))
        ended = await self.imports.finish(import_id)
        await _replace(ctx, screens.undone(ended, await self.unit(ctx)))


async def _download(file: discord.Attachment) -> bytes:
    if file.size > _MOST_BYTES:
        raise Refusal(msg("That file is over {most} MB. Split it up.", most=MOST_MEGABYTES))
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await file.read()
    except TROUBLE:
        raise Refusal(msg("Discord did not send me that file. Upload it again.")) from None


async def _replace(ctx: Context, text: Message, buttons: discord.ui.View | None = None) -> None:
    await ctx.update(content=ctx.say(text), embed=None, view=buttons, attachments=[])


def setup(parts: Parts) -> list[BaseCog]:
    return [AdminImport(parts)]
