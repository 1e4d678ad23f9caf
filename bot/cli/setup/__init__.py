"""Private. `cutcard setup`: from nothing to a bot that starts with its machine."""

import argparse
import asyncio
import logging
import os
import sys
from contextlib import aclosing
from getpass import getpass

from bot.cli.setup import service
from bot.engine import Refusal
from bot.host.env_file import clean, read_env_file, save_setting
from bot.host.logins import logged_in
from bot.host.lost_casino import check_not_lost, is_new
from bot.host.settings import OWN_NAMES, load_settings, read_token
from bot.store.connect import connect
from bot.store.database import Unreachable
from bot.ui.access import install_link, invite_link

_TOKEN = "DISCORD_TOKEN"
_STEPS = """\
The bot needs a token, which is its password at Discord.

  1. Open https://discord.com/developers/applications and log in.
  2. Press New Application and give it a name, or open the one that you have.
  3. Choose Bot on the left, press Reset Token, and then Copy. Leave the intents off.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Setup asks before each change. Run it again to replace the token, restart the bot, or "
        "stop it from starting with the machine."
    )


def run(_: argparse.Namespace) -> int:
    if not (sys.stdin and sys.stdin.isatty()) or os.environ.get("IMAGE_NEEDS_DISK"):
        raise Refusal(
            f"Setup needs a terminal, outside any container. Without one, set {_TOKEN} among your "
            f"service's variables, or write {_TOKEN}=<the token> in a file named .env.\n\n{_STEPS}"
        )
    logging.getLogger("discord").setLevel(logging.CRITICAL)
    try:
        has_token = bool(read_env_file(OWN_NAMES).get(_TOKEN))
        if is_replaced := not has_token or _agrees("A token is saved already. Replace it?", False):
            _ask_for_token()
        if (starter := service.of_this_machine()).file.exists():
            _manage_service(starter, has_new_token=is_replaced)
        else:
            _offer_service(starter)
    except EOFError:
        raise Refusal("Setup was stopped. Run it again to continue.") from None
    return 0


def _agrees(question: str, by_default: bool) -> bool:
    answers = {"": by_default, "y": True, "yes": True, "n": False, "no": False}
    prompt = f"\n{question} [{'Y/n' if by_default else 'y/N'}] "
    while (answer := input(prompt).strip().lower()) not in answers:
        print("Type y or n.")
    return answers[answer]


def _ask_for_token() -> None:
    print(_STEPS)
    while True:
        try:
            pasted = getpass("Paste the token, which stays hidden, and press Enter: ")
            if token := read_token(pasted):
                links = asyncio.run(_links(token))
                break
        except Unreachable:
            raise  # another paste would not help
        except Refusal as refusal:
            print(f"{refusal}\n")
    save_setting(_TOKEN, token)
    print(f"Discord accepts it. It is saved in .env, which only you can read.\n\n{links}")


async def _links(token: str) -> str:
    async with logged_in(token) as client:
        text = f"Open this link to invite {client.user} to your server:\n  {invite_link(client)}"
        if link := install_link(client):
            text += f"\nThis one adds it to your account, to play in any chat:\n  {link}"
        return text


def _offer_service(starter: service.Service) -> None:
    if not _agrees(f"Start the bot now, and {starter.starts}?", False):
        print("Start it yourself with `cutcard run`, or in a clone `scripts/run`.")
        return
    asyncio.run(_check_that_it_would_start())
    asyncio.run(_check_that_no_copy_runs())
    starter.install()
    print(f"The bot is starting, and needs no terminal. Its log: {starter.log}")


def _manage_service(starter: service.Service, has_new_token: bool) -> None:
    print(f"\nThe bot starts {starter.starts}. Its log: {starter.log}")
    if starter.file.read_bytes() != starter.content:
        print("It was set up from another folder or install. A restart switches to this one.")
    if _agrees("Restart the bot? You need to after an update or a new setting.", has_new_token):
        asyncio.run(_check_that_it_would_start())
        starter.remove()
        starter.install()
        print("The bot is starting.")
    elif _agrees("Stop the bot, and turn off its automatic start?", False):
        starter.remove()
        print("The bot is stopped. The casino and .env are untouched.")


async def _check_that_it_would_start() -> None:
    """Refuse here, where the host can see it, and not in the log of a service that has ended."""
    saved = read_env_file(OWN_NAMES)
    for name in (*OWN_NAMES, "PGPASSWORD"):
        if (value := clean(os.environ.get(name, ""))) and value != saved.get(name):
            raise Refusal(
                f"{name} is set in this terminal, where the bot would not see it. Unset it, put "
                "what the bot needs in .env, and run setup again."
            )
    settings = load_settings()
    async with logged_in(settings.token) as client:
        await check_not_lost(settings, client)


async def _check_that_no_copy_runs() -> None:
    """Beside a copy that was started by hand, the service would end at once and stay stopped."""
    settings = load_settings()
    if not await is_new(settings.database_url):
        async with aclosing(await connect(settings.database_url)) as database:
            await database.own(settings.shard_count, settings.shard_ids)
