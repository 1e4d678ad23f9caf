from copy import copy
from functools import cache

import pytest

from bot.words import language
from bot.words.catalogue import load, read

_read_once = cache(read)


@pytest.fixture
def install(monkeypatch):
    """Return a function that puts a catalogue in the place of a language's own."""
    installed = {}

    def install(code, translations):
        installed[code] = translations
        load.cache_clear()

    def read_installed(path):
        return copy(installed.get(path.stem) or _read_once(path))  # it may be given a fallback

    monkeypatch.setattr("bot.words.catalogue.read", read_installed)
    language.cache_clear()  # a test may add to the known languages
    yield install
    language.cache_clear()
    load.cache_clear()
