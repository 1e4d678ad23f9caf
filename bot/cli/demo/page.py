"""Keeping SimCord's page live. By itself it is a still picture that changes only when pressed.

Time and redrawing use SimCord's public API. It has none for the four things that `LivePage`
replaces, and each of those says why it is needed.
"""

import asyncio
import json
import logging
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

import simcord
from aiohttp import web
from cachetools import LRUCache
from simcord.preview import Preview
from simcord.preview._markdown import _FIELD_POLICIES
from simcord.preview._media import MediaInfo, MediaWorker

from bot.cli.demo.extras import SCRIPT, STYLE
from bot.cli.demo.typed_commands import as_command
from bot.ui.images.card_art import SIZE

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.2
_PICTURES_REMEMBERED = 100


class RealTime:
    """Winds SimCord's clock on to the present. It starts in January 2026 and cannot go back."""

    def __init__(self, env: simcord.Env) -> None:
        self._env = env
        self.ahead_seconds = max(env.now().timestamp() - time.time(), 0)

    async def catch_up(self) -> None:
        behind = time.time() + self.ahead_seconds - self._env.now().timestamp()
        await self._env.advance_time(max(behind, 0))


def show_mentions_in_embeds() -> None:
    """Draw channels and commands in an embed as Discord does. SimCord leaves their raw ids."""
    for part in ("embed_description", "embed_field_value"):
        _FIELD_POLICIES[part] |= {"mentions": True, "commands": True}


class LivePage:
    """Make it before entering the preview."""

    def __init__(self, preview: Preview, time: RealTime, cards: Collection[bytes]) -> None:
        self._preview = preview
        self._time = time
        self._turn = asyncio.Lock()
        self._requests_shown = 0
        self._buttons_sent: LRUCache[object, dict[str, str]] = LRUCache(_PICTURES_REMEMBERED)
        inside: Any = preview
        self._plain_act, inside._action = inside._action, self._act
        self._plain_picture, inside._page_payload = inside._page_payload, self._picture
        self._plain_file, inside._server._static = inside._server._static, self._file
        inside._media_worker = TrustedPictures(cards)
        show_mentions_in_embeds()

    @property
    def url(self) -> str:
        return self._preview.url

    async def keep_live(self, stop: asyncio.Event) -> None:
        """Fire timers and show what they do, until `stop` is set or the page ends the session."""
        ended = asyncio.create_task(self._preview.wait_closed())
        while not (stop.is_set() or ended.done()):
            async with self._turn:
                try:
                    await self._time.catch_up()
                    with suppress(simcord.SetupError):  # the session is just ending
                        await self._show_news()
                except TimeoutError as error:
                    log.warning("The bot is slow: %s", error)
            await asyncio.wait([ended], timeout=_TICK_SECONDS)
        ended.cancel()

    async def _show_news(self) -> None:
        """Redraw only if the bot has sent something, so that an idle page is left alone."""
        requests = len(self._preview.env.http_requests)
        if requests != self._requests_shown:
            await self._preview.refresh()
            self._requests_shown = requests

    async def _act(self, page_id: str | None, action: Any) -> Any:
        """Take an action even during or just after a refresh, when SimCord would refuse it.

        A click names only a place, so it is still refused if another button has taken that place.
        """
        async with self._turn:
            await self._time.catch_up()  # the bot tells a double tap by the time between presses
            if isinstance(action, dict):
                await self._show_news()
                page = self._preview._get_page(page_id)
                place = str(action.get("control_key"))
                seen = self._buttons_sent.get((page_id, str(action.get("published_revision"))), {})
                there_now = dict(_buttons(page.snapshot["messages"])).get(place)
                if action.get("kind") != "click" or seen.get(place) == there_now:
                    action = {**action, "published_revision": page.revision}
                if action.get("kind") == "send_message":
                    commands = page.command_catalog["entries"]
                    action |= as_command(str(action.get("content")), commands, self._ids())
            outcome = await self._plain_act(page_id, action)
            if isinstance(action, dict) and "content" in action:
                await self._explain(outcome)
            return outcome

    async def _explain(self, outcome: Mapping[str, Any]) -> None:
        """Name the option at fault in a typed line. SimCord says only that the action failed."""
        for problem in outcome.get("diagnostics", ()):
            if option := (problem.get("subject") or {}).get("commandOption"):
                channel = self._preview.env.bot.get_partial_messageable(self._preview.channel.id)
                await channel.send(
                    f"-# That was not sent: `{option}` is missing, or is not something that it "
                    "takes. Type just the command and press Enter to see its choices."
                )

    def _ids(self) -> dict[str, dict[str, int]]:
        """Return the server's members and channels by the names that one might type."""
        backend = self._preview.env.backend
        (guild,) = backend.guilds.values()
        users = {backend.users[user].name: user for user in guild.members}
        users |= {member.nick: user for user, member in guild.members.items() if member.nick}
        channels = {channel.name or "": channel.id for channel in backend.channels.values()}
        return {
            "user": {name.lower(): user for name, user in users.items()},
            "channel": {name.lower(): channel for name, channel in channels.items()},
        }

    def _picture(self, page: Any) -> Any:
        """Note which buttons a page is sent, for `_act`."""
        picture = self._plain_picture(page)
        key = page.id, str(picture["publishedRevision"])
        self._buttons_sent[key] = dict(_buttons(picture["messages"]))
        return picture

    async def _file(self, request: web.Request) -> web.Response:
        """Add our style and script, which has countdowns tick in the browser, as Discord's do.

        A refresh does not move them, and an edit each second would rebuild a button mid-click.
        """
        response: web.Response = await self._plain_file(request)
        script = SCRIPT.replace("AHEAD_SECONDS", str(self._time.ahead_seconds))
        script = script.replace("DEMO_LOCALE", json.dumps(self._preview.locale))
        script = script.replace("COMPLETE_COMMANDS", json.dumps(self._complete_commands()))
        if extra := {"/app.js": script, "/preview.css": STYLE}.get(request.path):
            response.text = f"{response.text}{extra}"
        return response

    def _complete_commands(self) -> list[str]:
        """Return the commands that need no option."""
        first_page: Any = self._preview._python  # its viewer is the manager, who sees them all
        return [
            f"/{command['invocation']}"
            for command in first_page.command_catalog["entries"]
            if not any(option["required"] for option in command["options"])
        ]


class TrustedPictures(MediaWorker):
    """Passes our own cards. SimCord starts a process to check each, and fails any after eight."""

    def __init__(self, cards: Collection[bytes]) -> None:
        super().__init__()
        self._cards = cards

    async def validate(
        self, key: str, blob: bytes, *, media_time: float | None = None
    ) -> MediaInfo:
        if blob in self._cards:
            return MediaInfo("PNG", SIZE, SIZE, 1, SIZE * SIZE * 4, blob, "image/png")
        return await super().validate(key, blob, media_time=media_time)


def _buttons(messages: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each button's place and its id, less the table version that a friend's move raises."""
    for message in messages.values():
        for row in message["components"]:
            for button in row.get("components", ()):
                yield button.get("control_key", ""), button.get("custom_id", "").rpartition(":")[0]
