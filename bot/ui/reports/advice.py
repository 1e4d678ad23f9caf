"""A hint: the move to make, the reason, and then what each move is worth."""

import discord

from bot.coach.grading import Advice, Situation
from bot.engine.chips import CHIP
from bot.engine.names import move_name, score_name
from bot.engine.score import score
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.reports.reasons import aside, why
from bot.ui.text import currency
from bot.ui.theme import FELT
from bot.words import Language, Message, Text, figure, joined, msg


def hint_line(advice: Advice) -> Message:
    """Give a hint in a line, to be shown on the table."""
    best = msg("Best move: **{move}**.", move=move_name(advice.chart))
    return joined([best, why(advice), aside(advice)])


def hint_embed(advice: Advice, unit: str, cards: CardEmojis, say: Language) -> discord.Embed:
    figures: list[Text] = [
        msg("Average result in {unit}, for the cards left:", unit=currency(unit))
    ]
    for move, value in advice.values.items():
        mark = "✅" if move is advice.chart else None
        figures.append(joined([f"`{say(figure(value / CHIP, '+,.2f'))}`", move_name(move), mark]))
    if advice.situation.is_rough:
        figures.append(msg("With so few cards left, the value of splitting is only a rough one."))
    words = [hand_against(advice.situation, cards), why(advice), aside(advice)]
    return discord.Embed(
        title=say(msg("Best move: {move}", move=move_name(advice.chart))),
        description=say(joined([joined(words, "\n"), joined(figures, "\n")], "\n\n")),
        colour=FELT,
    )


def hand_against(seen: Situation, cards: CardEmojis) -> Message:
    return msg(
        "{cards} ({total}) against {upcard}",
        cards=cards.write(seen.cards),
        total=score_name(score(seen.cards)),
        upcard=cards.write([seen.upcard]),
    )
