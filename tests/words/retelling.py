"""Showing a scene's screens in a real language.

Scenes find buttons by their English labels, so they run in English. A `Retelling` notes each
message that the bot says, and can then replace its English wherever that stands in a screen.
"""

import re
from contextlib import contextmanager

from bot.words import Figure, Language, Message
from tests.simulated import without_mentions

_SHOWN = {"content", "title", "description", "name", "value", "text", "label", "placeholder"}


class Retelling:
    def __init__(self, monkeypatch, in_english=str):
        """`in_english` turns what the bot said into English, if it spoke a made-up language."""
        self._said, self._in_english = {}, in_english
        plain_call = self._translate = Language.__call__

        def note(say, text):
            said = plain_call(say, text)
            if isinstance(text, Message | Figure) and said.strip():
                self._said[in_english(said)] = text
            return said

        monkeypatch.setattr(Language, "__call__", note)

    def retold(self, data, say):
        """Return a copy of a message's or a form's JSON in a language, with nothing cut short."""
        if isinstance(data, list):
            return [self.retold(item, say) for item in data]
        if not isinstance(data, dict):
            return data
        shown = _SHOWN - {"value"} if "label" in data else _SHOWN  # a menu's values are not shown
        return {
            key: self._text(part, say)
            if key in shown and isinstance(part, str)
            else self.retold(part, say)
            for key, part in data.items()
        }

    @contextmanager
    def showing(self, screen, say):
        """Hold a screen in a language for as long as it is being drawn."""
        parts = screen.source._interaction.modal if screen.form else vars(screen.message)
        english = {key: parts[key] for key in parts.keys() & {*_SHOWN, "embeds", "components"}}
        parts.update(self.retold(english, say))
        try:
            yield
        finally:
            parts.update(english)

    def _text(self, english, say):
        english = without_mentions(english)
        if english in self._said:
            return self._in_english(self._translate(say, self._said[english]))
        # The screen has joined several messages itself.
        pieces = sorted((said for said in self._said if said in english), key=len, reverse=True)
        if not pieces:
            return english
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, pieces))})(?!\w)"
        return re.sub(pattern, lambda found: self._text(found[0], say), english)


def draw_pictures_in(say, club):
    """Give a language to the jobs that draw pictures, whose text cannot be replaced later."""

    async def run(job, *args):
        return job(*[say if isinstance(arg, Language) else arg for arg in args])

    casino = club.bot.casino
    casino.quick_worker.run = casino.slow_worker.run = run
