"""Rounds to verify, and ways to pick from their logs."""

import json

from bot.engine.events import RoundEnded
from tests.engine.game import Game


def as_lines(records, **style):
    return "".join(json.dumps(record, **style) + "\n" for record in records)


def transcripts(game):
    ended = sum(isinstance(line.event, RoundEnded) for line in game.log)
    return [game.transcript(number) for number in range(1, ended + 1)]


def longest(game):
    """Return the longest transcript that has no replaced seal, which nothing vouches for."""
    sealed_once = [found for found in transcripts(game) if str(found).count("commitment") == 1]
    return max(sealed_once, key=lambda found: len(found["events"]))


def two_rounds(seed=4):
    game = Game(seed=seed)
    game.bet(unannounced=True)
    game.stand_all()
    game.again()
    game.stand_all()
    return game


def in_play():
    game = two_rounds()
    game.again()
    assert game.play("hit").table.live
    return game


def find(lines, kind, which=-1):
    return [line for line in lines if line["type"] == kind][which]
