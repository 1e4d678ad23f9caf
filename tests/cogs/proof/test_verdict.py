import json
from dataclasses import replace

import pytest

from bot.engine.events import Settled
from bot.engine.transcript import round_lines
from bot.store.places import Address
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.text import length
from bot.words import ENGLISH
from cogs.proof.logic.rounds import PastRound, check
from cogs.proof.screens.story import story_embed
from cogs.proof.screens.verdict import transcript_file, verdict
from tests.engine.game import CHANNEL, Game
from tests.ui.longest import longest_round


def real_round():
    game = Game(seed=3)
    game.bet(alone=True)
    game.stand_all()
    return PastRound(Address(1, CHANNEL, 1), 1, round_lines(game.log, 1), {1: "Ann"}, 1)


def test_the_transcript_holds_the_seal_that_is_shown_and_no_name():
    past = real_round()
    embed, data = (
        verdict(past, check(past), None, CardEmojis(), ENGLISH),
        transcript_file(past).fp.read(),
    )
    assert embed.fields[0].value == f"`{json.loads(data)['events'][1]['commitment']}`"
    assert b"Ann" not in data


def test_a_wrong_payout_fails_and_is_named():
    past = real_round()
    lines = [
        line._replace(event=replace(line.event, returned=7))
        if isinstance(line.event, Settled)
        else line
        for line in past.lines
    ]
    past = past._replace(lines=lines)
    embed = verdict(past, check(past), None, CardEmojis(), ENGLISH)
    assert embed.title.startswith("❌")
    assert "returned" in embed.description


@pytest.mark.parametrize("name", ["Ann", "*" * 32, "🥇" * 32])
@pytest.mark.parametrize("me", [1, 7, None])
def test_the_longest_story_fits_and_keeps_every_move_of_mine(name, me):
    names = dict.fromkeys(range(1, 8), name)
    text = story_embed(
        PastRound(Address(1, CHANNEL, 1), 1, longest_round(), names, me), CardEmojis(), ENGLISH
    ).description
    assert length(text) <= 4096
    assert "The dealer turns" in text
    assert text.count(" hits ") == 48 or me != 1
    assert "Result for " in text or me is None
