"""One command, press or form on its way to the bot, and what came of it."""

import asyncio
import time

import orjson

from tests.loopback import payloads
from tests.loopback.errors import Violation
from tests.loopback.screen import Message

COMMAND, COMPONENT, MODAL_SUBMIT = 2, 3, 5
KEPT_INTERACTIONS = 10_000


class Unacknowledged(AssertionError):
    """The user saw "This interaction failed"."""


class Interaction:
    """Sent as soon as it is made. Awaiting it waits for the acknowledgement and gives it back.

    callback_type   4 message, 5 thinking, 6 deferred update, 7 update, 9 modal; None until then
    latency         seconds from the press to its acknowledgement
    message         the first message that the answer made or changed, and `answer_latency`
    original        what Discord calls the original response
    followups       the messages sent through its token afterwards
    modal           the form that it opened, as the bot sent it
    """

    def __init__(self, user, channel, kind, name, data, source=None):
        world = self._world = channel.world
        self.id = world.snowflake()
        # As long as a real one, since every reply carries it in its address.
        self.token = f"{self.id:020}" * 10
        self.user, self.channel, self.source = user, channel, source
        self.type, self.name = kind, name
        self.callback_type = self.latency = self.answer_latency = None
        self.message = self.original = self.modal = None
        self.followups = []
        self.owners = _owners(user, channel, source)
        self.expired = False
        self._over, self._shown = asyncio.Event(), asyncio.Event()
        self._event = orjson.Fragment(orjson.dumps(payloads.interaction(self, data)))
        world.interactions[self.token] = self
        if not world.record and len(world.interactions) > KEPT_INTERACTIONS:
            world.interactions.popitem(last=False)
        world.unacknowledged.add(self)
        self.sent_at = time.monotonic()
        self._timer = asyncio.get_running_loop().call_later(world.acknowledge_seconds, self._lapse)
        self._reached = channel.guild.publish("INTERACTION_CREATE", self._event)

    @property
    def is_user_install(self) -> bool:
        return "0" not in self.owners

    @property
    def is_forced_private(self) -> bool:
        allowed = self.user.permissions & payloads.USE_EXTERNAL_APPS
        return self.is_user_install and self.channel.guild.id is not None and not allowed

    @property
    def outcome(self) -> str:
        """What it was answered with so far, for the message of a failing test."""
        shown = dict.fromkeys(filter(None, [self.message, *self.followups]))
        return f"callback {self.callback_type}, showing {list(shown) or 'nothing'}"

    def __repr__(self):
        return f"<{self.name!r} by {self.user.name}, interaction {self.id}>"

    def __await__(self):
        return self._acknowledgement().__await__()

    async def acknowledged(self) -> bool:
        """Like awaiting it, but a failure is False: for tests that expect some to be lost."""
        await self._over.wait()
        return self.callback_type is not None

    async def answer(self, within: float = 5) -> Message:
        """Wait for something to read, also after a deferral.

        After a deferred update, that is a follow-up or the next edit of the pressed message,
        by any route.
        """
        await self
        if self.message is None:
            try:
                await asyncio.wait_for(self._shown.wait(), within)
            except TimeoutError:
                detail = f"{self!r} got callback {self.callback_type}, then nothing in {within} s"
                raise TimeoutError(detail) from None
        return self.message

    def redeliver(self):
        """Send the very same event again."""
        self.channel.guild.publish("INTERACTION_CREATE", self._event)

    def expire(self):
        """End its token now, as 15 minutes would."""
        self.expired = True

    def acknowledge(self, callback_type):
        self.callback_type = callback_type
        self.latency = time.monotonic() - self.sent_at
        self.stop_waiting()

    def show(self, message):
        if self.message is None and not message.deleted:
            self.message = message
            self.answer_latency = time.monotonic() - self.sent_at
            self._shown.set()

    def stop_waiting(self):
        self._timer.cancel()
        self._world.unacknowledged.discard(self)
        self._over.set()

    async def _acknowledgement(self):
        if not await self.acknowledged():
            raise Unacknowledged(f"{self!r} was not acknowledged in time")
        return self

    def _lapse(self):
        # A bot that was away, or has died since, is not to blame.
        if any(connection.open for connection in self._reached):
            self._world.violations.append(Violation("never acknowledged", repr(self)))
        self.stop_waiting()


def _owners(user, channel, source):
    """Say whose installs allow an interaction. A friend's press goes by the message's."""
    guild = channel.guild
    owners = {"0": str(guild.id or 0)} if guild.has_commands and not user.uses_own_install else {}
    if user.has_installed:
        return owners | {"1": str(user.id)}
    origin = source.origin.get("interaction_metadata", {}) if source else {}
    return owners or origin.get("authorizing_integration_owners", {})
