"""Two made-up languages: English in other alphabets, one for members and one for the server.

A `Reader` stands between the bot and SimCord. It notes any word that is still in Latin letters,
and any text in the wrong one of the two. Then it spells the text back, so scenes run in English.
"""

import re
from string import ascii_letters

import discord
from PIL.ImageDraw import ImageDraw
from simcord import interactions
from simcord.http import router

from bot.words import LANGUAGES
from tests.words.po_files import key_of, written

MEMBERS, SERVER = "da", "fi"  # their locales
_ALPHABETS = {
    locale: "".join(chr(first + ord(letter)) for letter in ascii_letters)
    for locale, first in ((MEMBERS, 0xE000), (SERVER, 0xE100))  # Unicode's private use area
}
_BACK = str.maketrans("".join(_ALPHABETS.values()), ascii_letters * 2)
_KEPT = re.compile(r"(\{\w+\}|`[^`\n]+`|<[^<> ]+>|https://\S+)")  # by a translator
_NOT_WORDS = re.compile(
    r"(?<![`\\])`[^`\n]+`"  # commands, options, cards and hashes
    r"|<(/[^<>]+|[^<> ]+)>|https://\S+"  # mentions, times, emojis and links
    r"|\w+(\\?_\w+)+|\b[0-9a-f]{8,}\b"  # names of options, and hashes
    r"|^[DPR][hs]$"  # a strategy chart's codes, which its legend explains
)
_READ = {"content", "title", "description", "name", "value", "text", "label", "placeholder"}
_NEVER_READ = {"emoji", "allowed_mentions"}


def made_up(template, locale):
    """Return a `.po` file that translates every message of a template."""
    table = str.maketrans(ascii_letters, _ALPHABETS[locale])

    def spell(text):
        pieces = enumerate(_KEPT.split(text))
        return "".join(piece if place % 2 else piece.translate(table) for place, piece in pieces)

    keys = [key_of(message) for message in template if message.id]
    return written("en", {key: [spell(text) for text in key[1:] if text] for key in keys})


def in_english(text):
    return text.translate(_BACK)


class Reader:
    def __init__(self, monkeypatch, on_sent):
        """`on_sent` is given each message and form, spelt back."""
        self.misplaced = []
        self._on_sent = on_sent
        self._texts = []
        self._typed = set()
        self._typed |= {known.name for known in LANGUAGES.values()}
        for locale in (MEMBERS, SERVER):
            monkeypatch.setitem(LANGUAGES, locale, LANGUAGES["en"])
        self._dispatch, self._payload = router.dispatch, interactions.base_payload
        monkeypatch.setattr(router, "dispatch", self._request)
        monkeypatch.setattr(interactions, "base_payload", self._interaction)
        monkeypatch.setattr(discord.Guild, "preferred_locale", _Always(discord.Locale(SERVER)))
        monkeypatch.setattr(ImageDraw, "text", self._drawing(ImageDraw.text))

    def bare(self, names):
        """Return each text that holds English words, other than `names` and what was typed."""
        assert self._texts, "The bot sent nothing"
        theirs = {word for text in (*names, *self._typed) for word in _words(text)}
        found = {}
        for line in (line for text in self._texts for line in text.splitlines()):
            # A name may have been cut short, with an ellipsis.
            own = _words(_NOT_WORDS.sub(" ", re.sub(r"\w+…", " ", line)))
            if words := [word for word in own if word not in theirs]:
                found[f"{' '.join(words)!r} in {line.translate(_BACK)!r}"] = None
        return list(found)

    def saying(self, pattern):
        """Return each line that matches, once it is spelt back."""
        lines = {line for text in self._texts for line in in_english(text).splitlines()}
        return sorted(line for line in lines if re.search(pattern, _NOT_WORDS.sub(" ", line)))

    def _interaction(self, *args, **options):
        record, payload = self._payload(*args, **options)
        self._typed.update(_typed(payload["data"]))
        payload["locale"] = MEMBERS
        if "guild_locale" in payload:
            payload["guild_locale"] = SERVER
        return record, payload

    def _request(self, backend, method, path, *, json=None, **rest):
        if not json or path.startswith("/applications/"):
            return self._dispatch(backend, method, path, json=json, **rest)
        texts = []
        json = _spelt_back(json, texts)
        self._on_sent(json.get("data", json))
        answer = self._dispatch(backend, method, path, json=json, **rest)
        self._texts += texts
        message = (answer or {}).get("resource", {}).get("message", answer) or {}
        is_shared = "channel_id" in message and not (
            discord.MessageFlags._from_value(message.get("flags", 0)).ephemeral
            or backend.get_channel(int(message["channel_id"])).guild_id is None
        )
        wrong = set(_ALPHABETS[MEMBERS if is_shared else SERVER])
        how = "shared, but in a member's" if is_shared else "private, but in the server's"
        self.misplaced += [
            f"{text.translate(_BACK)!r} is {how} language" for text in texts if wrong & set(text)
        ]
        return answer

    def _drawing(self, draw):
        """Wrap the method that puts text in a picture."""

        def read_and_draw(pen, xy, text, *args, **options):
            self._texts.append(text)
            return draw(pen, xy, text.translate(_BACK), *args, **options)

        return read_and_draw


class _Always:
    """An attribute that keeps one value, whatever it is set to."""

    def __init__(self, value):
        self._value = value

    def __get__(self, *_):
        return self._value

    def __set__(self, *_):
        pass


def _words(text):
    return re.findall("[A-Za-z]{2,}", text)


def _typed(data):
    """Yield what a member typed into a command or a form."""
    if isinstance(data.get("value"), str):
        yield data["value"]
    for part in (*data.get("options", ()), *data.get("components", ()), data.get("component")):
        yield from _typed(part) if part else ()


def _spelt_back(data, texts):
    """Return a request's body in Latin letters, and add what people will read to `texts`."""
    if isinstance(data, list):
        return [_spelt_back(item, texts) for item in data]
    if isinstance(data, str):
        return data.translate(_BACK)
    if not isinstance(data, dict):
        return data
    read = _READ - {"value"} if "label" in data else _READ  # a menu's values are not shown
    texts += [text for key, text in data.items() if key in read and isinstance(text, str)]
    return {
        key: _spelt_back(part, [] if key in _NEVER_READ else texts) for key, part in data.items()
    }
