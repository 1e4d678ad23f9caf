"""Slash commands without their translations, which are most of the work in starting a bot."""

from unittest.mock import patch


def english_commands():
    async def untranslated(tree):
        return [command.to_dict(tree) for command in tree.get_commands()]

    return patch("bot.host.slash_commands._ours", untranslated)
