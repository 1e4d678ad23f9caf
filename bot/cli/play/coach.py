"""What the coach says at the keyboard: a hint when asked, and mistakes after the round."""

from collections.abc import Iterator

from bot.cli.play.save import Game, SaveFile
from bot.cli.play.text import face, faces
from bot.coach import grading
from bot.engine import CHIP, Round
from bot.engine.hands import move_name, score
from bot.ui.reasons import aside, hint_title, why, why_not
from bot.words import joined


def hint(game: Game, round_: Round) -> str:
    if not round_.rules.hints:
        return "Hints are off in this game."
    box = round_.awaited[0]
    advice = grading.advise(grading.situation(round_, box), game.balances[box.player])
    lines = [f"{hint_title(advice)}.", why(advice), aside(advice)]
    return "\n  ".join(str(line) for line in lines if line)


def mistakes(file: SaveFile, game: Game, round_: Round) -> Iterator[str]:
    """Name each mistake of a round that has ended."""
    for box in round_.boxes:
        lines, spare = file.finished_round(round_.number, box.player)
        for decision in grading.review(lines, box.player, spare):
            if decision.cost:
                advice, seen, made = decision.advice, decision.advice.situation, decision.move
                wrong = why_not(made, advice.values[made], advice.chart, seen.position.hand)
                yield (
                    f"{game.name(box.player)}'s mistake: {move_name(decision.move)} with "
                    f"{faces(seen.cards)} ({score(seen.cards)}) against {face(seen.upcard)}.\n"
                    f"  Best: {move_name(advice.chart)}, by {decision.cost / CHIP:,.2f} on average."
                    f"\n  {joined([why(advice), wrong])}"
                )
