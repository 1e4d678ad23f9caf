"""Managers set the casino up: `rules` and `settings`."""

import unicodedata
from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.casino.admin import PRESETS
from bot.casino.request import Request
from bot.coach import grading
from bot.engine.chips import CHIP, MAX_BET, chips
from bot.engine.refusal import Refusal
from bot.engine.rules import KEYS
from bot.store.faults import Fault
from bot.store.servers import SERVER_DEFAULT, Server, Settings
from bot.ui.reports.rules_text import edge_sentence, in_full
from bot.ui.text import plain
from bot.ui.theme import FELT
from cogs.base import BaseCog, served
from cogs.context import Context

_MOST = MAX_BET // CHIP
_MOST_CHANNELS = 25
_MOST_UNIT = 20
_SAVED = "Saved. At each table, they apply from the next round that has no bet on it yet."


class _Place(app_commands.Transformer):
    """A channel that can hold a table, itself or in its threads. Only its id is needed."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        kinds = discord.ChannelType
        return [kinds.text, kinds.news, kinds.voice, kinds.forum]

    async def transform(self, _: discord.Interaction, channel: discord.abc.Snowflake, /) -> int:
        return channel.id


Place = app_commands.Transform[int, _Place]


class AdminSettings(BaseCog):
    @app_commands.command(description="See or change the rules, from the next round on")
    @app_commands.describe(
        scope="Where they apply; this channel unless you choose",
        preset="Start from a casino's rules of play",
        restore="First drop earlier changes: a channel follows the server again",
        decks="Decks in the shoe",
        hit_soft_17="The dealer hits soft 17",
        blackjack_pays="What a blackjack pays",
        double_on="Which two cards may be doubled; totals are hard",
        double_after_split="A split hand may be doubled",
        max_hands="How many hands one bet may be split into",
        resplit_aces="Split aces may be split again",
        hit_split_aces="Split aces may be hit",
        surrender="Late surrender",
        peek="The dealer takes a hole card and checks it; false is European",
        penetration="Per cent of the shoe dealt before a shuffle; 0 shuffles every round",
        side_bets="Perfect Pairs and 21+3",
        hints="The Hint button",
        min_bet="The smallest bet",
        max_bet="The largest bet",
        seats="Seats at a table",
        tables="Tables at once in a channel; with 1, everyone shares",
        pace="Everyone plays at once, or seat by seat",
        bet_seconds="How long a table waits for more bets",
        turn_seconds="How long a player has for a move",
    )
    @app_commands.choices(preset=[Choice(name=name, value=name) for name in PRESETS])
    @served(1)
    async def rules(
        self,
        ctx: Context,
        scope: Literal["channel", "server"] = "channel",
        preset: str | None = None,
        restore: bool = False,
        decks: Range[int, 1, 8] | None = None,
        hit_soft_17: bool | None = None,
        blackjack_pays: Literal["3:2", "6:5", "1:1"] | None = None,
        double_on: Literal["any", "9-11", "10-11"] | None = None,
        double_after_split: bool | None = None,
        max_hands: Range[int, 1, 4] | None = None,
        resplit_aces: bool | None = None,
        hit_split_aces: bool | None = None,
        surrender: bool | None = None,
        peek: bool | None = None,
        penetration: Range[int, 0, 90] | None = None,
        side_bets: bool | None = None,
        hints: bool | None = None,
        min_bet: Range[int, 1, _MOST] | None = None,
        max_bet: Range[int, 1, _MOST] | None = None,
        seats: Range[int, 1, 7] | None = None,
        tables: Range[int, 1, 25] | None = None,
        pace: Literal["together", "turns"] | None = None,
        bet_seconds: Range[int, 1, 600] | None = None,
        turn_seconds: Range[int, 1, 600] | None = None,
    ) -> None:
        request, whole_server = ctx.request, scope == "server"
        chosen = {key: value for key, value in ctx.interaction.namespace if key in KEYS}
        changes = {**(PRESETS[preset] if preset else {}), **chosen}
        if changes or restore:
            await self.casino.admin.set_rules(request, whole_server, changes, restore)
        server = await self.casino.servers.get(request.guild)
        rules = server.rules() if whole_server else server.rules(request.channel, request.parent)
        notes = [_SAVED] if changes or restore else []
        notes += _reach(server, request, whole_server)
        try:
            edge = await self.casino.coaching.slow.run(grading.edge, rules)
        except (Refusal, Fault):
            notes.append("The coach is busy. Use this command again soon for the house edge.")
        else:
            notes.append(ctx.say(edge_sentence(edge)))
            if edge < 0:
                notes.append("⚠️ **These rules favour the players**: chips will keep growing.")
        title = "The server's default rules" if whole_server else "This channel's rules"
        embed = discord.Embed(title=title, description="\n".join(notes), colour=FELT)
        for name, text in in_full(rules, ctx.say).items():
            embed.add_field(name=name, value=text, inline=False)
        await ctx.private(embed=embed)

    @app_commands.command(description="See or change this server's settings")
    @app_commands.describe(
        allow_channel="Add a channel to those where blackjack is played; its threads follow",
        remove_channel="Take a channel off that list",
        all_channels="Empty the list, so that every channel is allowed",
        starting_chips="What a new player has",
        daily_chips="The daily gift; 0 turns it and rescues off",
        gifts="Members may give each other chips",
        chips_name="What chips are called, in the plural",
    )
    @served(1)
    async def settings(
        self,
        ctx: Context,
        allow_channel: Place | None = None,
        remove_channel: Place | None = None,
        all_channels: bool = False,
        starting_chips: Range[int, 0, _MOST] | None = None,
        daily_chips: Range[int, 0, _MOST] | None = None,
        gifts: bool | None = None,
        chips_name: Range[str, 1, _MOST_UNIT] | None = None,
    ) -> None:
        def change(old: Settings) -> Settings:
            return replace(
                old,
                channels=_channels(
                    () if all_channels else old.channels, allow_channel, remove_channel
                ),
                starting_chips=old.starting_chips
                if starting_chips is None
                else starting_chips * CHIP,
                daily_chips=old.daily_chips if daily_chips is None else daily_chips * CHIP,
                gifts=old.gifts if gifts is None else gifts,
                unit=old.unit if chips_name is None else _unit(chips_name),
            )

        changing = bool(list(ctx.interaction.namespace))
        if changing:
            await self.casino.admin.set_settings(ctx.request, change)
        now = (await self.casino.servers.get(ctx.request.guild)).settings
        lines = [
            f"Channels: {', '.join(f'<#{channel}>' for channel in now.channels) or 'all'}",
            f"Starting chips: {chips(now.starting_chips)}",
            f"Daily gift: {chips(now.daily_chips)}",
            f"Gifts: {'on' if now.gifts else 'off'}",
            f"Chips are called: {plain(now.unit)}",
        ]
        title = "Settings saved" if changing else "Settings"
        await ctx.private(
            embed=discord.Embed(title=title, description="\n".join(lines), colour=FELT)
        )


def _reach(server: Server, request: Request, whole_server: bool) -> list[str]:
    """Say where these rules hold, since a channel's own hide the server's."""
    own = [channel for channel in server.channel_rules if channel != SERVER_DEFAULT]
    if whole_server:
        places = ", ".join(f"<#{channel}>" for channel in own[:_MOST_CHANNELS])
        places += " and more" * (len(own) > _MOST_CHANNELS)
        note = f"These keep rules of their own until `restore:True` is used there: {places}."
        return [note] if own else []
    if request.channel in own:
        return ["These rules are this channel's own. `restore:True` drops them."]
    followed = f"<#{request.parent}>" if request.parent in own else "the server's default"
    return [f"This channel follows {followed}."]


def _channels(old: tuple[int, ...], allow: int | None, remove: int | None) -> tuple[int, ...]:
    channels = [*old, allow] if allow and allow not in old else [*old]
    if remove:
        if remove not in channels:
            raise Refusal(
                "That channel is not on the list. List the allowed ones with `allow_channel`."
            )
        channels.remove(remove)
        if not channels:
            raise Refusal("That is the only allowed channel. Allow another, or use `all_channels`.")
    if len(channels) > _MOST_CHANNELS:
        raise Refusal(f"At most {_MOST_CHANNELS} channels can be listed. Remove one first.")
    return tuple(channels)


def _unit(typed: str) -> str:
    unit = " ".join(typed.split())
    shows = any(unicodedata.category(letter)[0] in "LPS" for letter in unit)
    # A digit in the name would make a bet such as "5 7s" ambiguous.
    if not shows or len(unit) > _MOST_UNIT or any(c.isnumeric() or c < " " for c in unit):
        raise Refusal(f"The chips' name takes 1 to {_MOST_UNIT} visible characters, and no digits.")
    return unit
