"""`cutcard doctor`: check all that the bot needs, and say how to fix what is wrong."""

import argparse
import asyncio
import logging
import os
import platform
import shutil
import time
from pathlib import Path

from bot.cli._auditing import nobody_has_played
from bot.engine import Chance, Refusal
from bot.host.backups import files
from bot.host.backups.files import megabytes
from bot.host.client import Cutcard
from bot.host.logins import HOW_TO_GET_A_TOKEN, SPARE_LOGINS, failures_explained
from bot.host.lost_casino import REMOVE_NEW_CASINO, Lost, check_disk, check_not_lost, is_new
from bot.host.notices import DMS_REFUSED, HOW_TO_OPEN_DMS
from bot.host.redaction import redact
from bot.host.settings import Settings, load_settings
from bot.host.slash_commands import is_registered
from bot.store import Fault, meta, schema
from bot.store.backends.sqlite import HOW_TO_RESTORE, Sqlite, check_library
from bot.store.backups import checks
from bot.store.connect import Empty, existing, place_of, sqlite_path
from bot.store.database import Unreachable
from bot.ui.access import install_link, invite_link
from bot.ui.images.card_emojis import EMOJI_NAMES

_OK, _NOTE, _WRONG = "ok", "note", "WRONG"  # a note may be about what the host wants
_OVERDUE_HOURS = 36
_PATIENCE_SECONDS = 20
_PORTAL = "Discord's developer portal"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It changes nothing, prints no secret, uses up no login to Discord's gateway, and works "
        "while the bot runs. It exits 1 if anything is wrong."
    )


async def run(_: argparse.Namespace) -> int:
    logging.getLogger("discord").setLevel(logging.CRITICAL)  # its lines may hold addresses
    say = _Findings()
    say(_OK, "Python", platform.python_version())  # an older one cannot install this
    try:
        settings = load_settings()
    except Refusal as refusal:
        say(_WRONG, "Settings", f"{refusal} Fix that first, then run doctor again.")
    else:
        say.secrets = settings.secrets
        await _check_machine(say, settings)
        await _check_discord(say, settings)
    print(f"Problems found: {say.problems}." if say.problems else "Nothing is wrong.")
    return 1 if say.problems else 0


class _Findings:
    """Prints each one as it comes, since a large database or a bad network takes a while."""

    def __init__(self) -> None:
        self.problems = 0
        self.secrets: set[str] = set()

    def __call__(self, verdict: str, subject: str, text: object) -> None:
        print(redact(f"{verdict:5} {subject}: {text}", self.secrets), flush=True)
        self.problems += verdict == _WRONG


async def _check_machine(say: _Findings, settings: Settings) -> None:
    url, kept, dotenv = settings.database_url, settings.backups_kept, Path.cwd() / ".env"
    sources = f" and {dotenv}" if dotenv.is_file() else f", as there is no {dotenv}"
    say(_OK, "Settings", f"read from the environment{sources}")
    try:
        check_disk(settings)
    except Refusal as refusal:
        say(_WRONG, "Mount", refusal)
    try:
        if sqlite_path(url):
            say(_OK, "SQLite", check_library())
        casino, home = await _check_database(say, url), files.home_of(url)
        if not settings.holds_backups:
            say(
                _NOTE, "Backups", "the process with shard 0 makes them. Run `cutcard doctor` there."
            )
            return
        if casino.first_entry_at is not None:
            _check_backups(say, home, casino.tag, casino.first_entry_at / 1000, kept)
        if kept or sqlite_path(url):
            _check_space(say, home.resolve(), files.room_needed(casino.size if kept else 0))
    except (Refusal, Fault, OSError) as error:
        say(_WRONG, "Database", error)


async def _check_database(say: _Findings, url: str) -> checks.Summary:
    try:
        async with existing(url, or_older=True) as database:
            await database.read(schema.refuse_drift)
            await database.read(checks.refuse_damage)
            is_old = await database.read(schema.version) < schema.latest()
            casino = await database.read(checks.summary)
            if await meta.read(database, DMS_REFUSED):
                say(_WRONG, "Owner", HOW_TO_OPEN_DMS)
    except checks.Broken as broken:
        raise Refusal(f"{place_of(url)} is damaged: {broken.args[0]}. {HOW_TO_RESTORE}") from None
    except Empty:
        casino = checks.Summary(tag="", first_entry_at=None, size=0)
    if casino.first_entry_at is not None:
        upgrade = ", and the next start will upgrade it" if is_old else ""
        say(_OK, "Database", f"{place_of(url)} opens{upgrade}. `cutcard audit` checks its chips.")
    elif backups := files.listed(files.home_of(url)):
        fix = f"To bring it back, stop the bot and run: cutcard restore {backups[0].path}"
        say(_WRONG, "Database", f"{place_of(url)} has no players, but it had a casino. {fix}")
    else:
        say(_NOTE, "Database", nobody_has_played(url))
    return casino


def _check_backups(say: _Findings, home: Path, casino: str, since: float, kept: int) -> None:
    own = files.of_casino(home, casino, time.time())
    hours = (time.time() - (own[0].at if own else since)) / 3600
    found = f"the latest is {hours:,.0f} h old: {own[0].path}" if own else "there is none yet"
    if not kept:
        say(_NOTE, "Backups", "off, as BACKUPS_KEPT is 0. Use `cutcard backup FILE` yourself.")
    elif hours > _OVERDUE_HOURS:
        fix = "The bot makes one a minute after it starts, or says in its log why it cannot."
        say(_WRONG, "Backups", f"{found}. {fix}")
    elif own and own[0].is_damaged:
        fix = "`cutcard audit` says why, and `cutcard release` fixes a damaged table."
        say(_WRONG, "Backups", f"{found}. It failed its audit. {fix}")
    else:
        say(_OK if own else _NOTE, "Backups", found)
    if others := [backup for backup in files.listed(home) if backup.casino != casino]:
        fix = "If that is the real one, restore it. The bot never deletes another casino's backups."
        say(_NOTE, "Backups", f"an earlier casino left {others[0].path}. {fix}")


def _check_space(say: _Findings, home: Path, needed: int) -> None:
    folder = files.disk_of(home)
    for place in (folder, home, files.folder_of(home)):
        if place.exists() and not (os.access(place, os.W_OK) and folder.is_dir()):
            fix = "Let the bot's user write to it, or set DATABASE_URL to another place."
            say(_WRONG, "Disk", f"{place} cannot be written. {fix}")
            return
    if (free := shutil.disk_usage(folder).free) < needed:
        short = f"{megabytes(free)} is free at {folder}, and {megabytes(needed)} is needed"
        say(_WRONG, "Disk", f"{short}. Delete something, or lower BACKUPS_KEPT.")
    else:
        say(_OK, "Disk", f"{megabytes(free)} free")


class _Idle(Cutcard):
    """Knows the bot's commands, but publishes nothing and never opens its database."""

    async def setup_hook(self) -> None:
        await self.add_commands()


async def _check_discord(say: _Findings, settings: Settings) -> None:
    """These checks only read, and never open the gateway."""
    if not settings.token:
        say(_WRONG, "Token", HOW_TO_GET_A_TOKEN)
        return
    try:
        with failures_explained():
            async with _Idle(Sqlite(Path()), Chance()) as bot, asyncio.timeout(_PATIENCE_SECONDS):
                await bot.login(settings.token)
                await _check_what_discord_holds(say, bot)
                await _check_not_lost(say, bot, settings)
                _check_portal(say, bot)
    except Refusal as refusal:
        say(_WRONG, "Discord" if isinstance(refusal, Unreachable) else "Token", refusal)


async def _check_what_discord_holds(say: _Findings, bot: Cutcard) -> None:
    left = (await bot.fetch_session_start_limits()).remaining
    found = f"Discord accepts it for {bot.user}, with {left:,} of today's logins left"
    if left < SPARE_LOGINS:
        say(_WRONG, "Token", f"{found}. The bot will wait for more. Find out why it restarts.")
    else:
        say(_OK, "Token", found)

    if bot.application and bot.application.interactions_endpoint_url:
        fix = f"Clear Interactions Endpoint URL on the General Information page of {_PORTAL}."
        say(_WRONG, "Commands", f"Discord sends them to a web address, and not to this bot. {fix}")
    elif not await is_registered(bot.tree):
        fix = (
            "Start or restart the bot, which registers them. If they change back, another program "
            "is using this token."
        )
        say(_WRONG, "Commands", f"Discord has another version's commands. {fix}")
    else:
        say(_OK, "Commands", "registered")

    present = EMOJI_NAMES.keys() & {emoji.name for emoji in await bot.fetch_application_emojis()}
    found = f"{len(present)} of {len(EMOJI_NAMES)} pictures are uploaded"
    if len(present) < len(EMOJI_NAMES):
        fix = "Start or restart the bot and give it a few minutes. Its log says if that fails."
        say(_WRONG, "Card art", f"{found}, so cards may show as text. {fix}")
    else:
        say(_OK, "Card art", found)


async def _check_not_lost(say: _Findings, bot: Cutcard, settings: Settings) -> None:
    try:
        await check_not_lost(settings, bot)
        if settings.new_casino and not await is_new(settings.database_url):
            say(_NOTE, "Casino", REMOVE_NEW_CASINO)
    except Lost as lost:
        say(_WRONG, "Casino", lost)
    except (Refusal, Fault):
        pass  # the database cannot be opened, as its own check has said


def _check_portal(say: _Findings, bot: Cutcard) -> None:
    assert bot.application  # it has logged in
    if bot.application.bot_require_code_grant:
        fix = f"Turn off Requires OAuth2 Code Grant on the Bot page of {_PORTAL}."
        say(_WRONG, "Invite link", f"it cannot add the bot. {fix}")
    elif not bot.application.bot_public:
        say(
            _NOTE, "Invite link", f"Public Bot is off, so it works only for you: {invite_link(bot)}"
        )
    else:
        say(_OK, "Invite link", invite_link(bot))

    switch = f"User Install on the Installation page of {_PORTAL}, and restart the bot"
    if link := install_link(bot):
        found = f"on, as in any new application, so this link adds the bot to an account: {link}"
        say(_OK, "User install", f"{found} To keep it out of other chats, untick {switch}.")
    else:
        found = "turned off, so outside its servers the bot plays only in its own DMs"
        say(_NOTE, "User install", f"{found}. To play in any chat, tick {switch}.")

    fix = (
        "Discord's terms ask you to link one. Publish docs/privacy.md with your name in it, put "
        f"its address in Privacy Policy URL on the General Information page of {_PORTAL}, and "
        "restart the bot. Until then, players are shown a short built-in one."
    )
    policy = bot.application.privacy_policy_url
    say(_OK if policy else _NOTE, "Privacy policy", policy or fix)
