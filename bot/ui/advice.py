"""A hint: the move to make, the reason, and then what each move is worth."""

import discord

from bot.coach.grading import Advice, Situation
from bot.engine import CHIP, Move
from bot.engine.hands import move_name, score, score_name
from bot.ui.embeds import text_embed
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.reasons import aside, hint_title, why
from bot.ui.text import currency
from bot.words import Language, Message, Text, figure, joined, msg


def hint_line(advice: Advice) -> Message:
    """Give a hint in a line, to be shown on the table."""
    move = move_name(advice.chart)
    best = msg("Best move: **{move}**.", move=move)
    if aside(advice):
        best = msg("Usually the best move: **{move}**.", move=move)
    return joined([best, why(advice), aside(advice)])


def hint_embed(advice: Advice, unit: str, cards: CardEmojis, say: Language) -> discord.Embed:
    figures: list[Text] = [msg("On average, in {unit}, with the cards left:", unit=currency(unit))]
    for move, value in advice.values.items():
        figures.append(joined([_worth(move, value), "✅" if move is advice.chart else None]))
    if advice.situation.is_inexact:
        figures.append(msg("With so few cards left, the number for Split is only an estimate."))
    words = [hand_against(advice.situation, cards), why(advice), aside(advice)]
    return text_embed(say, words, figures, title=hint_title(advice))


def _worth(move: Move, value: float) -> Message:
    name, amount = move_name(move), figure(abs(value) / CHIP, ",.2f")
    if round(value) > 0:
        return msg("{move}: you win {amount}", move=name, amount=amount)
    if round(value) < 0:
        return msg("{move}: you lose {amount}", move=name, amount=amount)
    return msg("{move}: no gain or loss", move=name)


def hand_against(seen: Situation, cards: CardEmojis) -> Message:
    return msg(
        "{cards} ({total}) against {upcard}",
        cards=cards.write(seen.cards),
        total=score_name(score(seen.cards)),
        upcard=cards.write([seen.upcard]),
    )
