"""Checks of the application at Discord. They only read, and never open the gateway."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

import discord

from bot.cli.doctor.finding import fine, note, wrong
from bot.engine import Chance, Refusal
from bot.host.client import Cutcard
from bot.host.login_advice import HOW_TO_GET_A_TOKEN, REJECTED, unreachable
from bot.host.logins import SPARE_LOGINS
from bot.host.lost_casino import REMOVE_NEW_CASINO, Lost, check_not_lost, is_new
from bot.host.settings import Settings
from bot.host.slash_commands import is_registered
from bot.store import Fault
from bot.store.backends.sqlite import Sqlite
from bot.ui.access import install_link, invite_link
from bot.ui.delivery.reply import TROUBLE
from bot.ui.images.card_emojis import EMOJI_NAMES

_PATIENCE_SECONDS = 20
_PORTAL = "Discord's developer portal"


class _Idle(Cutcard):
    """Knows the bot's commands, but publishes nothing and never opens its database."""

    async def setup_hook(self) -> None:
        await self.add_commands()


async def examine(settings: Settings) -> AsyncIterator[str]:
    if not settings.token:
        yield wrong("Token", HOW_TO_GET_A_TOKEN)
        return
    async with _Idle(Sqlite(Path()), Chance()) as bot:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await bot.login(settings.token)
                found = [await _token(bot), await _commands(bot), await _card_art(bot)]
                casino = await _casino(bot, settings)
            for finding in filter(None, [*found, casino]):
                yield finding
            yield _invite(bot)
            yield _user_installs(bot)
            yield _privacy_policy(bot)
        except discord.LoginFailure:
            yield wrong("Token", REJECTED)
        except TROUBLE as error:
            yield wrong("Discord", unreachable(error))


async def _token(bot: Cutcard) -> str:
    left = (await bot.fetch_session_start_limits()).remaining
    found = f"Discord accepts it for {bot.user}, with {left:,} of today's logins left"
    if left < SPARE_LOGINS:
        return wrong("Token", f"{found}. The bot will wait for more. Find out why it restarts.")
    return fine("Token", found)


async def _commands(bot: Cutcard) -> str:
    if bot.application and bot.application.interactions_endpoint_url:
        return wrong(
            "Commands",
            "Discord sends them to a web address, and not to this bot. Clear Interactions "
            f"Endpoint URL on the General Information page of {_PORTAL}.",
        )
    if not await is_registered(bot.tree):
        return wrong(
            "Commands",
            "Discord has another version's commands. Start or restart the bot, which registers "
            "them. If they change back, another program is using this token.",
        )
    return fine("Commands", "registered")


async def _casino(bot: Cutcard, settings: Settings) -> str | None:
    try:
        await check_not_lost(settings, bot.tree)
        if settings.new_casino and not await is_new(settings.database_url):
            return note("Casino", REMOVE_NEW_CASINO)
    except Lost as lost:
        return wrong("Casino", str(lost))
    except (Refusal, Fault):
        pass  # the database cannot be opened, as its own check has said
    return None


async def _card_art(bot: Cutcard) -> str:
    present = EMOJI_NAMES.keys() & {emoji.name for emoji in await bot.fetch_application_emojis()}
    found = f"{len(present)} of {len(EMOJI_NAMES)} pictures are uploaded"
    if len(present) < len(EMOJI_NAMES):
        mend = "Start or restart the bot and give it a few minutes. Its log says if that fails."
        return wrong("Card art", f"{found}, so cards may show as text. {mend}")
    return fine("Card art", found)


def _invite(bot: Cutcard) -> str:
    link, application = invite_link(bot), bot.application
    if application and application.bot_require_code_grant:
        mend = f"Turn off Requires OAuth2 Code Grant on the Bot page of {_PORTAL}."
        return wrong("Invite link", f"it cannot add the bot. {mend}")
    if application and not application.bot_public:
        return note("Invite link", f"Public Bot is off, so it works only for you: {link}")
    return fine("Invite link", link)


def _user_installs(bot: Cutcard) -> str:
    switch = f"User Install on the Installation page of {_PORTAL}, and restart the bot"
    if link := install_link(bot):
        found = f"on, as in any new application, so this link adds the bot to an account: {link}"
        return fine("User install", f"{found} To keep it out of other chats, untick {switch}.")
    found = "turned off, so outside its servers the bot plays only in its own DMs"
    return note("User install", f"{found}. To play in any chat, tick {switch}.")


def _privacy_policy(bot: Cutcard) -> str:
    if url := bot.application and bot.application.privacy_policy_url:
        return fine("Privacy policy", url)
    return note(
        "Privacy policy",
        "Discord's terms ask you to link one. Publish docs/privacy.md with your name in it, put "
        f"its address in Privacy Policy URL on the General Information page of {_PORTAL}, and "
        "restart the bot. Until then, players are shown a short built-in one.",
    )
