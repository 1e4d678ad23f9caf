"""`setup`: one panel for every rule and setting."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands

from bot.casino.parsing.chips_name import as_typed, names_emoji, read_chips_name
from bot.casino.parsing.time_zones import read_time_zone
from bot.engine import Refusal
from bot.engine.presets import PRESETS
from bot.store import Fault
from bot.store.servers import SERVER_DEFAULT
from bot.ui.delivery.reply import TROUBLE
from bot.ui.forms import form, typed
from bot.ui.pages import show_page
from bot.ui.routing import Context, ManagerCog, Owner, Parts, Route, served
from bot.ui.shortcuts import OPEN_SETUP
from bot.words import LANGUAGES, Message, joined, msg
from cogs.admin.logic import set_rules, set_settings
from cogs.admin.screens import forms
from cogs.admin.screens.panel import Panel
from cogs.admin.screens.summary import Setup, what_changed

_MOST_REFUSED = 1000

Page = Callable[[Panel], dict[str, Any]]
# Saves what was chosen or typed, given the setup until then, and says what changed.
Save = Callable[[Context, Setup], Awaitable[Message]]


class SetupCog(ManagerCog):
    """What the panel shares with the `rules`, `settings` and `status` commands."""

    async def look(self, ctx: Context, channel: int = SERVER_DEFAULT) -> Setup:
        request, server = ctx.request, await self.casino.servers.get(ctx.request.guild)
        parent = request.parent if channel == request.channel else None  # no other can be a thread
        return Setup(server, ctx.interaction.guild, channel, parent)

    async def change_rules(
        self, ctx: Context, old: Setup, changes: Mapping[str, object], restore: bool = False
    ) -> Message:
        if changes or restore:
            await set_rules(self.casino, ctx.request, old.channel, old.parent, changes, restore)
        return what_changed(old, await self.look(ctx, old.channel))

    async def change_settings(self, ctx: Context, old: Setup, **changes: Any) -> Message:
        if replace(old.settings, **changes) != old.settings:
            await set_settings(self.casino, ctx.request, changes)
        return what_changed(old, await self.look(ctx, old.channel))

    async def edge(self, setup: Setup) -> float | None:
        """Return the house edge, unless the coach is too busy. The rest is worth showing anyway."""
        try:
            return await self.casino.house_edge(setup.rules)
        except (Refusal, Fault):
            return None


class AdminSetup(SetupCog):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        # What was typed into a panel's form that was refused, until that panel next changes.
        self._refused = LRUCache[tuple[int, Owner], dict[str, str]](_MOST_REFUSED)

    def routes(self) -> dict[str, Route]:
        def leads_to(page: Page, save: Save | None = None) -> Route:
            return self.guarded(partial(self._show, page=page, save=save), 1)

        drop_rules = partial(self.change_rules, changes={}, restore=True)
        return {
            OPEN_SETUP: Route(self._open_for_a_manager, 0, points=1),
            "setup-place": self.guarded(self._choose_place, 0),
            "setup-rules": self.guarded(partial(self._ask, forms.rules_form), 2),
            "setup-chips": self.guarded(partial(self._ask, forms.chips_form), 1),
            "setup-zone": self.guarded(partial(self._ask, forms.zone_form), 1),
            "setup": leads_to(Panel.home),
            "setup-preset": leads_to(Panel.home, self._save_preset),
            "setup-drop": leads_to(Panel.home, drop_rules),
            "setup-set": leads_to(Panel.home, self._save_rules),
            "setup-set-chips": leads_to(Panel.home, self._save_chips),
            "setup-set-zone": leads_to(Panel.home, self._save_zone),
            "setup-language": leads_to(Panel.home, self._save_language),
            "setup-channels": leads_to(Panel.channels),
            "setup-allow": leads_to(Panel.channels, self._save_channels),
            "setup-allow-all": leads_to(Panel.channels, self._save_channels),  # none are chosen
            "setup-post": leads_to(Panel.daily_post),
            "setup-post-in": leads_to(Panel.daily_post, self._save_post),
            "setup-post-off": leads_to(Panel.daily_post, self._save_post),
        }

    @app_commands.command(description="Set up the casino: rules, limits, channels and chips")
    @served(1)
    async def setup(self, ctx: Context) -> None:
        await self._show(ctx, self.owner(ctx), SERVER_DEFAULT)

    async def _open_for_a_manager(self, ctx: Context) -> None:
        """Anyone can press this button, and Discord checks only who may use the command."""
        if not ctx.interaction.permissions.manage_guild:
            raise Refusal(
                msg("Only a manager can use Setup. You need the Manage Server permission.")
            )
        setup = await self.look(ctx)
        await ctx.private(**Panel(setup, self.owner(ctx), await self.edge(setup), ctx.say).home())

    async def _choose_place(self, ctx: Context, owner: Owner) -> None:
        await self._show(ctx, owner, int(ctx.chosen[0]) if ctx.chosen else SERVER_DEFAULT)

    async def _show(
        self,
        ctx: Context,
        owner: Owner,
        channel: int,
        page: Page = Panel.home,
        save: Save | None = None,
    ) -> None:
        """If a form is refused, the panel says why, and its answers are kept."""
        self._refused.pop((ctx.request.guild, owner), None)
        try:
            news = await save(ctx, await self.look(ctx, channel)) if save else None
        except Refusal as refusal:
            if ctx.interaction.type is not discord.InteractionType.modal_submit:
                raise
            self._refused[ctx.request.guild, owner] = typed(ctx.interaction.data)
            kept = msg("Open the form again to fix it: what you typed is still there.")
            news = joined(["❌", refusal.message, kept])
        setup = await self.look(ctx, channel)
        await show_page(ctx, **page(Panel(setup, owner, await self.edge(setup), ctx.say, news)))

    async def _ask(
        self, make: Callable[..., forms.Form], ctx: Context, owner: Owner, channel: int, *which: int
    ) -> None:
        title, action, fields = make(await self.look(ctx, channel), ctx.say, *which)
        before = self._refused.get((ctx.request.guild, owner), {})
        fields = [field.filled(before) for field in fields]
        await ctx.form(form(ctx.say(title), action, *owner, channel, fields=fields))

    async def _save_preset(self, ctx: Context, old: Setup) -> Message:
        return await self._save_if_new(ctx, old, PRESETS[ctx.chosen[0]].rules.of_play())

    async def _save_rules(self, ctx: Context, old: Setup) -> Message:
        changes = forms.read_rules(typed(ctx.interaction.data), old.settings.unit)
        return await self._save_if_new(ctx, old, changes)

    async def _save_if_new(self, ctx: Context, old: Setup, rules: Mapping[str, object]) -> Message:
        """An unchanged form must not give a channel rules of its own."""
        is_new = old.rules.changed(rules) != old.rules
        return await self.change_rules(ctx, old, rules if is_new else {})

    async def _save_chips(self, ctx: Context, old: Setup) -> Message:
        answers = typed(ctx.interaction.data)
        name = answers.get("chips_name", "")
        if name == forms.name_shown(old.settings.unit, ctx.say):
            name = as_typed(old.settings.unit)  # so that the default name goes on being translated
        unit = await read_unit(old, name)
        others = forms.read_chips(answers, old.settings)
        return await self.change_settings(ctx, old, unit=unit, **others)

    async def _save_zone(self, ctx: Context, old: Setup) -> Message:
        zone = read_time_zone(typed(ctx.interaction.data).get("time_zone", ""))
        return await self.change_settings(ctx, old, time_zone=zone)

    async def _save_language(self, ctx: Context, old: Setup) -> Message:
        code = ctx.chosen[0] if ctx.chosen[0] in LANGUAGES else ""
        return await self.change_settings(ctx, old, language=code)

    async def _save_channels(self, ctx: Context, old: Setup) -> Message:
        return await self.change_settings(ctx, old, channels=tuple(map(int, ctx.chosen)))

    async def _save_post(self, ctx: Context, old: Setup) -> Message:
        chosen = int(ctx.chosen[0]) if ctx.chosen else 0
        return await self.change_settings(ctx, old, club_channel=chosen)


async def read_unit(setup: Setup, name: str) -> str:
    """Read a name for chips. The bot keeps no list of a server's emojis, so it asks."""
    old, emojis = setup.settings.unit, {}
    if setup.guild and names_emoji(name):
        try:
            emojis = {emoji.name: str(emoji) for emoji in await setup.guild.fetch_emojis()}
        except TROUBLE:
            failed = msg("Discord did not list this server's emojis. Nothing was saved: try again.")
            raise Refusal(failed) from None
    if name == as_typed(old) and name.strip(":") not in emojis:
        return old  # left as it was, so the form's other answers still count
    return read_chips_name(name, emojis)
