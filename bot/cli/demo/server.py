"""The demo's simulated server: one channel, three players and the bot."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import discord
import simcord
from simcord.backend.cdn import CDN_BASE

from bot.cli.demo.client import DemoBot
from bot.cli.demo.page import LivePage, RealTime
from bot.store import connect
from bot.ui.images.card_art import card_png
from bot.ui.images.card_emojis import EMOJI_NAMES
from bot.words import Language, language, msg_in

_STUCK_SECONDS = 60
_HOUR, _DAY = 3600, 86400
_LOCALES = discord.Locale.british_english, *discord.Locale
_WELCOME = """\
## Welcome to Cutcard
**To play:** type `/blackjack play 100` below and press Enter. You have 1,000 chips.
**With friends:** change player under **Viewing as** at the top, then press **{join}** on the table.
**A match:** type `/blackjack match`, against another player or the coach.
**A tournament** is on: press **{play}** just above. Before it is the daily post.
**New to blackjack?** Try `/blackjack help`. Ann, the manager, also has `/blackjack-admin`.
-# The real bot in a simulated Discord. Nothing is kept when the demo ends. \
For real Discord, run `cutcard setup` in a terminal."""


@asynccontextmanager
async def open_demo(folder: Path, say: Language) -> AsyncIterator[LivePage]:
    """Run the bot on a new database in `folder`, and serve its channel on loopback."""
    async with AsyncExitStack() as opened:
        database = await connect.connect(f"sqlite:///{folder / 'demo.db'}")
        opened.push_async_callback(database.close)
        await connect.migrate(database)
        locale = next(locale for locale in _LOCALES if language(locale) == say)
        bot = DemoBot(database, locale)
        opened.push_async_callback(bot.casino.close)
        env = bot.env = simcord.Env(bot, settle_timeout=_STUCK_SECONDS)
        await env.start()
        opened.push_async_callback(env.shutdown)
        clock = RealTime(env)
        await env.advance_time(1)  # the commands and the card art go up
        channel, players = await _furnish(env, bot, clock)
        art = await _card_art(bot)
        preview = env.preview(
            channel, viewers=players, layout="channel", locale=locale.value, assets=art
        )
        page = LivePage(preview, clock, {picture for _, picture in art.values()})
        await opened.enter_async_context(preview)
        yield page


async def _furnish(
    env: simcord.Env, bot: DemoBot, clock: RealTime
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    if bot.user:
        await bot.user.edit(username="Cutcard")
    ann = env.create_user("Ann")
    guild = env.create_guild("Cutcard demo", owner=ann, preferred_locale=bot.locale.value)
    channel = guild.create_text_channel("casino", topic="Type /blackjack play to get your cards")
    managers = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    players = [
        guild.add_member(ann, roles=[managers]),
        guild.add_member(env.create_user("Bob")),
        guild.add_member(env.create_user("Cleo")),
    ]
    await env.settle()
    say = language(bot.locale)
    noon = (time.time() - 10 * _HOUR) // _DAY * _DAY - 12 * _HOUR  # posts are out by 10:00 UTC
    await env.advance_time(max(noon - env.now().timestamp(), 0))
    await players[0].slash(channel, "blackjack-admin settings", club_channel=channel)
    await _play_yesterday(env, guild, say)
    await clock.catch_up()
    terms = {"duration": "2 hours", "hands": 5, "first_prize": "500"}
    await players[0].slash(channel, "blackjack-admin tournament", **terms)
    labels = {"join": say(msg_in("button", "Join")), "play": say(msg_in("button", "Play"))}
    await bot.get_partial_messageable(channel.id).send(_WELCOME.format(**labels))
    await env.settle()
    return channel, players


async def _play_yesterday(env: simcord.Env, guild: simcord.GuildHandle, say: Language) -> None:
    """Have two members play a match in another channel, so that the daily post has some news."""
    lounge = guild.create_text_channel("lounge")
    dan, eve = (guild.add_member(env.create_user(name)) for name in ("Dan", "Eve"))
    await dan.slash(lounge, "blackjack match", hands=1)
    join, start = say(msg_in("button", "Join")), say(msg_in("button", "Start"))
    for who, label in (eve, join), (dan, start), (dan, "100"), (eve, "50"):
        await env.advance_time(2)
        await who.click(lounge.history()[-1], label=label)
    await env.advance_time(22 * _HOUR)  # in which their time runs out, so they stand


async def _card_art(bot: DemoBot) -> dict[str, tuple[str, bytes]]:
    """Return the emojis' pictures by address, because SimCord drops those that are uploaded."""
    return {
        f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.id}.png", card_png(EMOJI_NAMES[emoji.name]))
        for emoji in await bot.fetch_application_emojis()
    }
