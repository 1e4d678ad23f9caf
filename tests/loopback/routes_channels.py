"""The routes that reach a channel and its messages by id, under the bot's own permissions."""

import time
from collections import OrderedDict

from tests.loopback import limits, payloads, writing
from tests.loopback.errors import ApiError, too_many_requests
from tests.loopback.world import Chat

NONCE_SECONDS = 300
OLD_MESSAGE_SECONDS = 3600


class ChannelRoutes:
    def __init__(self, world):
        self._world = world
        self._nonces = OrderedDict()

    def table(self):
        return {
            "POST /users/@me/channels": self.open_dm,
            "GET /channels/*": self.read_channel,
            "GET /channels/*/messages": self.read_latest,
            "POST /channels/*/messages": self.send,
            "GET /channels/*/messages/*": self.read,
            "PATCH /channels/*/messages/*": self.edit,
            "DELETE /channels/*/messages/*": self.delete,
        }

    def open_dm(self, request):
        user = int(request.body["recipient_id"])
        if user not in self._world.dms:
            self._world.dms[user] = Chat(self._world, with_bot=True).add_channel("chat")
        recipients = {"recipients": [payloads.user(user, "Recipient")]}
        return payloads.channel(self._world.dms[user]) | recipients

    def read_channel(self, _request, channel_id):
        return payloads.channel(self._channel(channel_id))

    def read_latest(self, request, channel_id):
        channel = self._channel(channel_id)
        if not channel.bot_permissions & payloads.READ_MESSAGE_HISTORY:
            return []
        latest = channel.messages[::-1][: int(request.query.get("limit", 50))]
        return [message.encoded() for message in latest]

    def send(self, request, channel_id):
        channel, body = self._channel(channel_id), request.body
        if any(self._world.dms.get(user) is channel for user in self._world.closed_dms):
            raise ApiError(50007)
        needed = payloads.SEND_MESSAGES_IN_THREADS if channel.parent else payloads.SEND_MESSAGES
        needed |= payloads.EMBED_LINKS if body.get("embeds") else 0
        needed |= payloads.ATTACH_FILES if request.uploads else 0
        _require(channel, needed)
        if body.get("nonce") is None:
            return writing.send(channel, body, request.uploads).encoded()
        nonce, now = str(body["nonce"]), time.monotonic()
        limits.size("nonce", nonce, 25)
        while self._nonces and now - next(iter(self._nonces.values()))[0] > NONCE_SECONDS:
            self._nonces.popitem(last=False)
        # Discord matches a nonce by author, whatever the channel.
        if not (body.get("enforce_nonce") and nonce in self._nonces):
            message = writing.send(channel, body, request.uploads, origin={"nonce": body["nonce"]})
            self._nonces[nonce] = (now, message)
            self._nonces.move_to_end(nonce)
        return self._nonces[nonce][1].encoded()

    def read(self, _request, channel_id, message_id):
        message = self._message(channel_id, message_id)
        _require(message.channel, payloads.READ_MESSAGE_HISTORY)
        return message.encoded()

    def edit(self, request, channel_id, message_id):
        message = self._message(channel_id, message_id)
        if message.author is not None:
            raise ApiError(50005, violation="not the bot's message")
        if request.uploads:
            _require(message.channel, payloads.ATTACH_FILES)
        # Discord's quota for these is unpublished, so assume the worst: none.
        if time.time() - message.created > OLD_MESSAGE_SECONDS:
            raise too_many_requests(self._world.old_edit_retry_seconds, code=30046, scope="shared")
        return writing.edit(message, request.body, request.uploads).encoded()

    def delete(self, _request, channel_id, message_id):
        message = self._message(channel_id, message_id)
        if message.author is not None:
            raise ApiError(50013, violation="not the bot's message")
        message.delete()

    def _channel(self, channel_id):
        channel = self._world.channels.get(int(channel_id))
        if channel is None or channel.deleted:
            raise ApiError(10003)
        if not channel.bot_can_reach:
            raise ApiError(50001)
        return channel

    def _message(self, channel_id, message_id):
        channel = self._channel(channel_id)
        if message := channel.by_id.get(int(message_id)):
            return message
        private = (message.id for user in self._world.users for message in user.ephemeral)
        raise ApiError(10008, violation="ephemeral by id" if int(message_id) in private else None)


def _require(channel, permissions):
    if permissions & ~channel.bot_permissions and not channel.is_dm_with_bot:
        raise ApiError(50013)
