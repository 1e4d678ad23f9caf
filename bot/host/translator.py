"""Descriptions of commands, options and choices in other languages. Names stay English.

discord.py makes a `locale_str` of each one, so a cog writes them as plain strings.
`scripts/words` finds them by asking the bot for its commands.
"""

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Place

from bot.words import ENGLISH, Sentence, language

CONTEXT = "in the list of commands, at most 100 characters"
_LONGEST = 100  # one text over this would make Discord refuse every command
_TRANSLATED = {
    Place.group_description,
    Place.command_description,
    Place.parameter_description,
    Place.choice_name,
}


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        say = language(locale)
        if say == ENGLISH or context.location not in _TRANSLATED:
            return None
        text = say(Sentence(string.message, {}, context=CONTEXT))
        return None if text == string.message else text[:_LONGEST]
