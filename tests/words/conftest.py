import gettext
from importlib import import_module

import pytest
from babel.messages.mofile import write_mo

# bot.words has a function of this module's name, which hides it.
language = import_module("bot.words.language")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Return a function that compiles a Babel catalogue to where the bot looks for a language."""

    def compile_(code, catalogue):
        path = tmp_path / "locales" / code / "LC_MESSAGES" / "cutcard.mo"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            write_mo(file, catalogue)
        gettext._translations.clear()  # it remembers each file by its path
        language._catalogue.cache_clear()

    monkeypatch.setattr(language, "LOCALES", tmp_path / "locales")
    yield compile_
    language._catalogue.cache_clear()
