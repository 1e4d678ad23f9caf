"""`rules` and `settings`: what the setup panel does, in one command each."""

from typing import Any, Literal, cast

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.casino.parsing.chips_name import LONGEST_TYPED
from bot.casino.parsing.time_zones import read_time_zone
from bot.engine import CHIP, Refusal
from bot.engine.money import MAX_BET
from bot.engine.presets import PRESETS
from bot.engine.rules import KEYS, RULES
from bot.store.servers import SERVER_DEFAULT
from bot.ui.channels import MOST_ALLOWED, existing
from bot.ui.embeds import text_embed
from bot.ui.options import SlashOption, with_options
from bot.ui.routing import Context, served
from bot.ui.rules_text import by_group
from bot.ui.time_zones import TimeZone, suggest_time_zones
from bot.words import LANGUAGES, msg
from cogs.admin.cog.panel import SetupCog, read_unit
from cogs.admin.screens.forms import SETTINGS
from cogs.admin.screens.panel import AUTOMATIC, edge_explained
from cogs.admin.screens.summary import about_rules, settings_said, warnings

_MOST = MAX_BET // CHIP
_BOTH_TIMES = "Seconds for a move. Also sets solo_seconds, if you leave that empty"


# Those that can hold a table, themselves or in their threads and posts.
Channel = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.ForumChannel


def _option(key: str) -> SlashOption:
    values, kind = RULES[key].values, cast(Any, bool)
    if isinstance(values, range):
        kind = cast(Any, Range)[int, values[0], values[-1]]
    elif isinstance(values[0], str):
        kind = cast(Any, Literal)[values]
    return SlashOption(key, kind, _BOTH_TIMES if key == "turn_seconds" else str(RULES[key].meaning))


class AdminSettings(SetupCog):
    @app_commands.command(description="See or change the rules, from the next round on")
    @app_commands.describe(
        scope="Where the rules apply. Default: this channel",
        preset="Start from a ready-made set of rules",
        restore="Delete earlier changes first, so a channel uses the server's rules again",
        channel="Another channel or a forum, instead of this one",
    )
    @app_commands.choices(preset=[Choice(name=name, value=name) for name in PRESETS])
    @served(1)
    @with_options({key: _option(key) for key in KEYS})  # those that don't fit are in `setup` alone
    async def rules(
        self,
        ctx: Context,
        /,
        scope: Literal["channel", "server"] = "channel",
        preset: str | None = None,
        restore: bool = False,
        channel: Channel | None = None,
        **rules: object,
    ) -> None:
        if channel and scope == "server":
            raise Refusal(msg("Choose a `channel` or `scope:server`, not both."))
        where = channel.id if channel else ctx.request.channel
        old = await self.look(ctx, SERVER_DEFAULT if scope == "server" else where)
        changes = PRESETS[preset].rules.of_play() if preset else {}
        changes |= {key: value for key, value in rules.items() if value is not None}
        if "turn_seconds" in changes:
            changes.setdefault("solo_seconds", changes["turn_seconds"])
        news = await self.change_rules(ctx, old, changes, restore) if changes or restore else None
        setup = await self.look(ctx, old.channel)
        edge = await self.edge(setup)
        about = about_rules(setup, edge, msg("To delete those rules, use `restore:True`."))
        groups = [msg("**{name}:** {rules}", name=n, rules=r) for n, r in by_group(setup.rules)]
        top, footer = [news, *warnings(setup, edge)], edge_explained(edge)
        await ctx.private(embed=text_embed(ctx.say, top, about, groups, footer=footer))

    @app_commands.command(description="See or change this server's settings")
    @app_commands.describe(
        allow_channel="Allow blackjack in a channel and its threads",
        remove_channel="Take a channel off the allowed list",
        all_channels="Allow blackjack in every channel",
        **{key: str(meaning) for key, (_, meaning) in SETTINGS.items()},
        language=(
            "The language of tables and public messages. Private replies use each member's language"
        ),
        club_channel="Post a recap of yesterday's games in this channel each morning",
        no_club_channel="Turn off the daily post",
    )
    @app_commands.autocomplete(time_zone=suggest_time_zones)
    @app_commands.choices(
        language=[
            Choice(name=AUTOMATIC, value=AUTOMATIC),
            *[Choice(name=known.name, value=code) for code, known in LANGUAGES.items()],
        ]
    )
    @served(1)
    async def settings(
        self,
        ctx: Context,
        allow_channel: Channel | None = None,
        remove_channel: Channel | None = None,
        all_channels: bool = False,
        starting_chips: Range[int, 0, _MOST] | None = None,
        daily_chips: Range[int, 0, _MOST] | None = None,
        gifts: bool | None = None,
        chips_name: Range[str, 1, LONGEST_TYPED] | None = None,
        language: str | None = None,
        time_zone: TimeZone | None = None,
        club_channel: discord.TextChannel | None = None,
        no_club_channel: bool = False,
    ) -> None:
        if club_channel and no_club_channel:
            raise Refusal(msg("Choose a `club_channel` or `no_club_channel`, not both."))
        old = await self.look(ctx)
        given: dict[str, Any] = {
            "starting_chips": None if starting_chips is None else starting_chips * CHIP,
            "daily_chips": None if daily_chips is None else daily_chips * CHIP,
            "gifts": gifts,
            "language": "" if language == AUTOMATIC else language,
            "time_zone": time_zone and read_time_zone(time_zone),
            "club_channel": 0 if no_club_channel else club_channel and club_channel.id,
            "unit": None if chips_name is None else await read_unit(old, chips_name),
        }
        changes = {key: value for key, value in given.items() if value is not None}
        if allow_channel or remove_channel or all_channels:
            kept = () if all_channels else existing(old.guild, old.settings.channels)
            changes["channels"] = _channels(kept, allow_channel, remove_channel)
        news = await self.change_settings(ctx, old, **changes) if changes else None
        setup = await self.look(ctx)
        about = [msg("**Settings**"), *settings_said(setup).values()]
        await ctx.private(embed=text_embed(ctx.say, [news, *warnings(setup)], about))


def _channels(
    old: tuple[int, ...], allow: Channel | None, remove: Channel | None
) -> tuple[int, ...]:
    channels = [*old, allow.id] if allow and allow.id not in old else [*old]
    if remove:
        if remove.id not in channels:
            raise Refusal(
                msg("That channel is not on the list. List the allowed ones with `allow_channel`.")
            )
        channels.remove(remove.id)
        if not channels:
            raise Refusal(
                msg("That is the only allowed channel. Allow another, or use `all_channels`.")
            )
    if len(channels) > MOST_ALLOWED:
        raise Refusal(
            msg("At most {most} channels can be listed. Remove one first.", most=MOST_ALLOWED)
        )
    return tuple(channels)
