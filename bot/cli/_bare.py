"""`cutcard` alone: the bot if there is a token, or else the demo."""

import argparse

from bot.cli import demo
from bot.cli import run as bot
from bot.host.settings import load_settings


def run(_: argparse.Namespace) -> int:
    command = bot if load_settings().token or not demo.is_installed() else demo
    if command is demo:
        print("DISCORD_TOKEN is not set, so here is the demo.", flush=True)
    parser = argparse.ArgumentParser()
    command.configure(parser)
    status: int = command.run(parser.parse_args([]))
    return status
