"""`setup`: one panel for every rule and setting."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, replace

from cachetools import LRUCache
from discord import app_commands

from bot.casino.parsing.chips_name import as_typed, names_emoji, read_chips_name
from bot.casino.parsing.time_zones import read_time_zone
from bot.engine import Refusal
from bot.engine.presets import PRESETS
from bot.store import Fault
from bot.store.servers import SERVER_DEFAULT, Settings
from bot.ui.delivery.reply import TROUBLE
from bot.ui.forms import Field, form, typed
from bot.ui.pages import show_page
from bot.ui.routing import Context, ManagerCog, Owner, Parts, Route, served
from bot.ui.shortcuts import OPEN_SETUP
from bot.words import LANGUAGES, Message, joined, msg, msg_in
from cogs.admin.logic.actions import set_rules, set_settings
from cogs.admin.screens import forms, panel
from cogs.admin.screens.summary import Setup, what_changed

_MOST_REFUSED = 1000


class SetupCog(ManagerCog):
    """What the panel shares with the `rules`, `settings` and `status` commands."""

    async def look(self, ctx: Context, channel: int = SERVER_DEFAULT) -> Setup:
        request = ctx.request
        parent = request.parent if channel == request.channel else None  # no other can be a thread
        return Setup(
            await self.casino.servers.get(request.guild), ctx.interaction.guild, channel, parent
        )

    async def change_rules(
        self, ctx: Context, channel: int, changes: Mapping[str, object], restore: bool = False
    ) -> Message:
        """Save rules, and say what changed."""
        old = await self.look(ctx, channel)
        if changes or restore:
            await set_rules(self.casino, ctx.request, channel, old.parent, changes, restore)
        return what_changed(old, await self.look(ctx, channel))

    async def change_settings(
        self, ctx: Context, change: Callable[[Settings], Settings]
    ) -> Message:
        """Save settings, and say what changed."""
        old = await self.look(ctx)
        if (new := change(old.server.settings)) != old.server.settings:
            await set_settings(self.casino, ctx.request, asdict(new))
        return what_changed(old, await self.look(ctx))

    async def read_unit(self, ctx: Context, typed: str) -> str:
        """Read a name for chips. The bot keeps no list of a server's emojis, so it asks."""
        old, guild, emojis = await self.unit(ctx), ctx.interaction.guild, {}
        if guild and names_emoji(typed):
            try:
                emojis = {emoji.name: str(emoji) for emoji in await guild.fetch_emojis()}
            except TROUBLE:
                raise Refusal(
                    msg("Discord did not list this server's emojis. Nothing was saved: try again.")
                ) from None
        if typed == as_typed(old) and typed.strip(":") not in emojis:
            return old  # left as it was, so the form's other answers still count
        return read_chips_name(typed, emojis)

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
        return {
            OPEN_SETUP: Route(self._open_for_a_manager, 0, points=1),
            "setup": self.guarded(self._show, 1),
            "setup-place": self.guarded(self._choose_place, 0),
            "setup-preset": self.guarded(self._choose_preset, 1),
            "setup-drop": self.guarded(self._drop_rules, 1),
            "setup-rules": self.guarded(self._ask_rules, 2),
            "setup-set": self._submitting(self._set_rules),
            "setup-chips": self.guarded(self._ask_chips, 1),
            "setup-set-chips": self._submitting(self._set_chips),
            "setup-zone": self.guarded(self._ask_zone, 1),
            "setup-set-zone": self._submitting(self._set_zone),
            "setup-language": self.guarded(self._set_language, 1),
            "setup-channels": self.guarded(self._show_channels, 1),
            "setup-allow": self.guarded(self._allow, 1),
            "setup-allow-all": self.guarded(self._allow, 1),  # choosing no channel allows all
            "setup-post": self.guarded(self._show_post, 1),
            "setup-post-in": self.guarded(self._post_in, 1),
            "setup-post-off": self.guarded(self._post_in, 1),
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
        await ctx.private(
            **panel.home(setup, self.owner(ctx), await self.edge(setup), None, ctx.say)
        )

    async def _show(
        self, ctx: Context, owner: Owner, channel: int, news: Message | None = None
    ) -> None:
        self._refused.pop((ctx.request.guild, owner), None)
        setup = await self.look(ctx, channel)
        await show_page(ctx, **panel.home(setup, owner, await self.edge(setup), news, ctx.say))

    async def _ask(
        self,
        ctx: Context,
        title: Message,
        action: str,
        owner: Owner,
        channel: int,
        fields: list[Field],
    ) -> None:
        before = self._refused.get((ctx.request.guild, owner), {})
        fields = [field.filled(before) for field in fields]
        await ctx.form(form(ctx.say(title), action, *owner, channel, fields=fields))

    def _submitting(self, save: Callable[[Context, Owner, int], Awaitable[None]]) -> Route:
        """Route a form. If it is refused, the panel says why, and its answers are kept."""

        async def submit(ctx: Context, owner: Owner, channel: int) -> None:
            try:
                await save(ctx, owner, channel)
            except Refusal as refusal:
                kept = msg("Open the form again to fix it: what you typed is still there.")
                await self._show(ctx, owner, channel, joined(["❌", refusal.message, kept]))
                self._refused[ctx.request.guild, owner] = typed(ctx.interaction.data)

        return self.guarded(submit, 1)

    async def _choose_place(self, ctx: Context, owner: Owner) -> None:
        await self._show(ctx, owner, int(ctx.chosen[0]) if ctx.chosen else SERVER_DEFAULT)

    async def _choose_preset(self, ctx: Context, owner: Owner, channel: int) -> None:
        await self._save(ctx, owner, channel, PRESETS[ctx.chosen[0]].rules.of_play())

    async def _drop_rules(self, ctx: Context, owner: Owner, channel: int) -> None:
        news = await self.change_rules(ctx, channel, {}, restore=True)
        await self._show(ctx, owner, channel, news)

    async def _ask_rules(self, ctx: Context, owner: Owner, channel: int, place: int) -> None:
        shown, rules = forms.RULE_FORMS[place], (await self.look(ctx, channel)).rules
        fields = forms.rule_fields(shown, rules, ctx.say)
        await self._ask(ctx, shown.name, "setup-set", owner, channel, fields)

    async def _set_rules(self, ctx: Context, owner: Owner, channel: int) -> None:
        changes = forms.read_rules(typed(ctx.interaction.data), await self.unit(ctx))
        await self._save(ctx, owner, channel, changes)

    async def _save(
        self, ctx: Context, owner: Owner, channel: int, changes: Mapping[str, object]
    ) -> None:
        rules = (await self.look(ctx, channel)).rules
        if rules.changed(changes) == rules:
            changes = {}  # or an unchanged form would give the channel rules of its own
        await self._show(ctx, owner, channel, await self.change_rules(ctx, channel, changes))

    async def _ask_chips(self, ctx: Context, owner: Owner, channel: int) -> None:
        fields = forms.chips_fields((await self.look(ctx)).server.settings, ctx.say)
        await self._ask(ctx, msg_in("setup", "Currency"), "setup-set-chips", owner, channel, fields)

    async def _set_chips(self, ctx: Context, owner: Owner, channel: int) -> None:
        answers = typed(ctx.interaction.data)
        name, before = answers.get("chips_name", ""), await self.unit(ctx)
        if name == forms.name_shown(before, ctx.say):
            name = as_typed(before)  # so that the default name goes on being translated
        unit = await self.read_unit(ctx, name)
        news = await self.change_settings(ctx, lambda old: forms.read_chips(answers, unit, old))
        await self._show(ctx, owner, channel, news)

    async def _ask_zone(self, ctx: Context, owner: Owner, channel: int) -> None:
        zone = (await self.look(ctx)).server.settings.time_zone
        title, field = (
            msg_in("setting", "Time zone"),
            forms.setting_field("time_zone", zone, ctx.say),
        )
        await self._ask(ctx, title, "setup-set-zone", owner, channel, [field])

    async def _set_zone(self, ctx: Context, owner: Owner, channel: int) -> None:
        zone = read_time_zone(typed(ctx.interaction.data).get("time_zone", ""))
        news = await self.change_settings(ctx, lambda old: replace(old, time_zone=zone))
        await self._show(ctx, owner, channel, news)

    async def _set_language(self, ctx: Context, owner: Owner, channel: int) -> None:
        code = ctx.chosen[0] if ctx.chosen[0] in LANGUAGES else ""
        news = await self.change_settings(ctx, lambda old: replace(old, language=code))
        await self._show(ctx, owner, channel, news)

    async def _show_channels(
        self, ctx: Context, owner: Owner, channel: int, news: Message | None = None
    ) -> None:
        await ctx.update(**panel.channels(await self.look(ctx, channel), owner, news, ctx.say))

    async def _allow(self, ctx: Context, owner: Owner, channel: int) -> None:
        chosen = tuple(map(int, ctx.chosen))
        news = await self.change_settings(ctx, lambda old: replace(old, channels=chosen))
        await self._show_channels(ctx, owner, channel, news)

    async def _show_post(
        self, ctx: Context, owner: Owner, channel: int, news: Message | None = None
    ) -> None:
        await ctx.update(**panel.daily_post(await self.look(ctx, channel), owner, news, ctx.say))

    async def _post_in(self, ctx: Context, owner: Owner, channel: int) -> None:
        chosen = int(ctx.chosen[0]) if ctx.chosen else 0
        news = await self.change_settings(ctx, lambda old: replace(old, club_channel=chosen))
        await self._show_post(ctx, owner, channel, news)
