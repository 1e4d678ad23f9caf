import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.ui.text import length, named, plain


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab1 *_~|`\\[]<>@:/#.\n", max_size=32))
def test_any_text_reads_as_itself_with_no_markup_left(typed):
    shown = plain(typed)
    assert re.sub(r"\\(.)", r"\1", shown).replace("\u200b", "") == " ".join(typed.split())
    unescaped = re.sub(r"\\.", "", shown)
    assert not re.search(r"[*_~|`\\\[\]\n]|[<@:/](?!\u200b)", unescaped)


@pytest.mark.parametrize("invite", ["discord.gg/abc", "discord.GG/abc", "discord.com/invite/abc"])
def test_an_invite_is_broken(invite):
    assert "/abc" not in plain(invite)


def test_a_name_cannot_turn_the_rest_of_its_line_around():
    assert plain("a\u202eb\u2067") == "ab"
    assert plain("שרה") == "\u2068שרה\u2069"


def test_an_erased_player_has_a_stand_in():
    assert (named("Ann"), str(named(None))) == ("**Ann**", "**A former player**")


def test_an_emoji_counts_as_two():
    assert length("a🥇") == 3
