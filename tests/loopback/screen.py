"""Messages as people see them: text, buttons and every earlier picture."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson

from tests.loopback import payloads


def walk(components):
    """Yield every component, however it is nested."""
    for component in components:
        yield component
        if "components" in component:
            yield from walk(component["components"])
        elif "component" in component:
            yield component["component"]
        if "accessory" in component:
            yield component["accessory"]


def embed_texts(embed):
    """Yield (slot, text) for the parts of an embed that count towards its size."""
    yield "author name", (embed.get("author") or {}).get("name") or ""
    yield "title", embed.get("title") or ""
    yield "description", embed.get("description") or ""
    for entry in embed.get("fields") or ():
        yield "field name", entry["name"]
        yield "field value", entry["value"]
    yield "footer", (embed.get("footer") or {}).get("text") or ""


class Button(NamedTuple):
    label: str
    custom_id: str


class File(NamedTuple):
    id: int
    name: str
    data: bytes


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """A message at one moment (`at`, by `time.monotonic`)."""

    content: str = ""
    embeds: list = field(default_factory=list)
    components: list = field(default_factory=list)
    files: tuple[File, ...] = ()
    at: float = field(default_factory=time.monotonic)

    @property
    def text(self) -> str:
        """Everything written on it, apart from the buttons."""
        parts = [self.content]
        parts += (text for embed in self.embeds for _, text in embed_texts(embed))
        parts += (part["content"] for part in walk(self.components) if part["type"] == 10)
        return "\n".join(filter(None, parts))

    @property
    def buttons(self) -> list[Button]:
        """The buttons that can be pressed. `components` has the disabled ones too."""
        return [
            Button(part.get("label") or "", part["custom_id"])
            for part in walk(self.components)
            if part["type"] == 2 and part.get("custom_id") and not part.get("disabled")
        ]

    def button(self, label: str) -> Button:
        """The enabled button with this label or, failing that, the first that begins with it."""
        buttons = self.buttons
        matches = [button for button in buttons if button.label.startswith(label)]
        if not matches:
            raise LookupError(f"no enabled {label!r} among {[b.label for b in buttons]}")
        return next((button for button in matches if button.label == label), matches[0])

    def file_references(self):
        for embed in self.embeds:
            for slot in ("image", "thumbnail"):
                url = (embed.get(slot) or {}).get("url") or ""
                if url.startswith("attachment://"):
                    yield url


class Message:
    """A live message: `history` holds its pictures, oldest first, and `picture` the newest."""

    def __init__(self, channel, picture, *, flags=0, author=None, viewer=None, origin=None):
        self.id = channel.world.snowflake(channel.world.backdate_seconds)
        self.channel = channel
        self.history = [picture]
        self.flags = flags
        self.author = author  # None is the bot.
        self.viewer = viewer  # Set when only that user can see it.
        self.edits = 0
        self.deleted = False
        self.created = time.time() - channel.world.backdate_seconds
        self.origin = {
            "author": author.payload() if author else payloads.bot_user(),
            "timestamp": payloads.now(),
            **(origin or {}),
        }
        self.watchers = []
        self._encoded = None

    def __repr__(self):
        return f"<Message {self.id} {self.text!r} {self.labels}>"

    @property
    def picture(self) -> Picture:
        return self.history[-1]

    @property
    def text(self) -> str:
        return self.picture.text

    @property
    def buttons(self) -> list[Button]:
        return self.picture.buttons

    @property
    def labels(self) -> list[str]:
        """The buttons' labels. `Again 100` counts as `Again`."""
        return [re.sub(r"^Again .*", "Again", button.label) for button in self.buttons]

    @property
    def ephemeral(self) -> bool:
        return self.viewer is not None

    def button(self, label: str) -> Button:
        return self.picture.button(label)

    def changed(self, within: float = 5):
        """Wait for the first edit or deletion after this call, even if awaited later."""
        edits = self.edits
        return self.until(lambda _: self.edits > edits or self.deleted, within)

    async def until(self, condition, within: float = 5) -> "Message":
        """Wait until `condition(message)` holds."""
        try:
            async with asyncio.timeout(within):
                while not condition(self):
                    change = asyncio.Event()
                    self.watchers.append(lambda _, change=change: change.set())
                    await change.wait()
        except TimeoutError:
            raise TimeoutError(f"after {within} s, still {self!r}") from None
        return self

    def delete(self):
        self.deleted = True
        self.channel.by_id.pop(self.id, None)
        self._tell_watchers()

    def age(self, seconds: float = 3601):
        """Make Discord treat it as older. The id stays: for an old id, see `backdated`."""
        self.created -= seconds

    def show(self, picture):
        if not self.channel.world.record:
            self.history.clear()
        self.history.append(picture)
        self.edits += 1
        self._encoded = None
        self._tell_watchers()

    def encoded(self):
        # Each picture goes out twice, in the reply and with the next press.
        if self._encoded is None:
            self._encoded = orjson.Fragment(orjson.dumps(payloads.message(self)))
        return self._encoded

    def _tell_watchers(self):
        watchers, self.watchers = self.watchers, []
        for watcher in watchers:
            watcher(self)
