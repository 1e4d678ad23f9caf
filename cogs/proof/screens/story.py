"""A finished round, told move by move."""

import discord

from bot.cards import Card
from bot.casino.place_names import table_name
from bot.engine.narration import story
from bot.engine.transcript import replay_round
from bot.ui import limits
from bot.ui.embeds import FELT
from bot.ui.images.card_emojis import CardEmojis, text_cards
from bot.ui.text import length, named
from bot.words import Language, Text, joined, msg
from cogs.proof.logic.rounds import PastRound


def story_embed(past: PastRound, cards: CardEmojis, say: Language) -> discord.Embed:
    """Tell a round. If it is too long, cards become text, and then others' moves are left out."""
    steps, seats = list(replay_round(past.lines)), list(past.names)

    def name(player: int) -> Text:
        return named(past.names[player])

    def seat(player: int) -> Text:
        return msg("Seat {number}", number=seats.index(player) + 1)

    def as_picture(card: Card) -> str:
        return cards.write([card])

    def as_text(card: Card) -> str:
        return text_cards([card])

    for face in (as_picture, as_text):
        text = say(story(steps, seats, name, face))
        if length(text) <= limits.DESCRIPTION:
            break
    else:
        me = past.me
        mine = msg("You were in seat {number}.", number=seats.index(me) + 1) if me else None
        note = joined([mine, msg("The file from **Verify** has every seat's moves.")])
        text = say(joined([story(steps, [me], seat, as_text), note], "\n\n"))
    title = msg("{table}, round {number}", table=table_name(past.address), number=past.number)
    return discord.Embed(title=say(title), description=text, colour=FELT)
