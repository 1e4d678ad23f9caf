from importlib import import_module

import pytest

from bot.words.catalogue import catalogue

# bot.words has a function of this module's name, which hides it.
language = import_module("bot.words.language")


@pytest.fixture
def install(monkeypatch):
    """Return a function that puts a catalogue in the place of a language's own."""
    installed = {}
    monkeypatch.setattr(language, "catalogue", lambda code: installed.get(code) or catalogue(code))
    language.language.cache_clear()  # a test may add to the known languages
    yield installed.__setitem__
    language.language.cache_clear()
