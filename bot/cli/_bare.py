"""`cutcard` alone: the bot if there is a token, or else the demo."""

import argparse

from bot.cli import demo
from bot.cli import run as bot
from bot.host.login_advice import HOW_TO_GET_A_TOKEN
from bot.host.settings import load_settings


def run(args: argparse.Namespace) -> int:
    if load_settings().token or not demo.is_installed():
        return bot.run(args)
    print(f"{HOW_TO_GET_A_TOKEN}\nUntil then, here is the demo.\n", flush=True)
    parser = argparse.ArgumentParser()
    demo.configure(parser)
    return demo.run(parser.parse_args([]))
