"""The routes that an interaction's token opens: its callback, original response and follow-ups."""

import time

from tests.loopback import limits, payloads, writing
from tests.loopback.errors import ApiError, Violation, invalid
from tests.loopback.interaction import MODAL_SUBMIT
from tests.loopback.payloads import EPHEMERAL, LOADING
from tests.loopback.screen import Picture

MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, MODAL = 4, 5, 6, 7, 9


class InteractionRoutes:
    def __init__(self, world):
        self._world = world

    def table(self):
        return {
            "POST /interactions/*/*/callback": self.callback,
            "POST /webhooks/*/*": self.follow_up,
            "GET /webhooks/*/*/messages/*": self.read,
            "PATCH /webhooks/*/*/messages/*": self.edit,
            "DELETE /webhooks/*/*/messages/*": self.delete,
        }

    def callback(self, request, interaction_id, token):
        sent = self._awaiting(interaction_id, token)
        kind, data = request.body["type"], request.body.get("data") or {}
        if kind == MESSAGE:
            sent.original = self._send(sent, data, request.uploads)
        elif kind == THINKING:
            sent.original = _placeholder(sent, data)
        elif kind == DEFERRED_UPDATE and sent.source:
            sent.original = sent.source
            sent.source.watchers.append(sent.show)
        elif kind == UPDATE and sent.source:
            sent.original = writing.edit(sent.source, data, request.uploads)
        elif kind == MODAL and sent.type != MODAL_SUBMIT:
            limits.check_modal(data, self._world.emojis)
            if any(part["type"] == limits.ROW for part in data["components"]):
                self._deprecated(f"the form for {sent!r} has an action row, not labels")
            writing.number(data["components"])
            sent.modal = data
        else:
            raise invalid(f"callback type {kind} cannot answer {sent!r}")
        sent.acknowledge(kind)
        if kind in (MESSAGE, UPDATE):
            sent.show(sent.original)
        wanted = request.query.get("with_response", "").lower() in ("1", "true")
        return _callback_response(sent) if wanted else None

    def follow_up(self, request, application_id, token):
        sent = self._acknowledged(application_id, token)
        if sent.is_user_install and len(sent.followups) >= 5:
            raise ApiError(40094, repr(sent), violation="too many follow-ups")
        if sent.callback_type == THINKING and sent.original.flags & LOADING:
            self._deprecated(f"a follow-up filled the deferred answer to {sent!r}")
            message = writing.edit(sent.original, request.body, request.uploads)
        else:
            message = self._send(sent, request.body, request.uploads)
        sent.followups.append(message)
        sent.show(message)
        return message.encoded()

    def read(self, _request, *address):
        return self._message(*address)[1].encoded()

    def edit(self, request, *address):
        sent, message = self._message(*address)
        sent.show(writing.edit(message, request.body, request.uploads))
        return message.encoded()

    def delete(self, _request, *address):
        self._message(*address)[1].delete()

    def _deprecated(self, detail):
        """Discord still accepts it, but it is held against the bot."""
        self._world.violations.append(Violation("deprecated", detail))

    def _send(self, sent, body, uploads):
        origin = payloads.interaction_origin(sent)
        if sent.is_forced_private:
            body = body | {"flags": (body.get("flags") or 0) | EPHEMERAL}
        return writing.send(sent.channel, body, uploads, viewer=sent.user, origin=origin)

    def _awaiting(self, interaction_id, token):
        sent = self._world.interactions.get(token)
        if sent is None or str(sent.id) != interaction_id:
            raise ApiError(10062, violation="unknown interaction")
        if sent.callback_type is not None:
            raise ApiError(40060, repr(sent), violation="double acknowledgement")
        waited = time.monotonic() - sent.sent_at
        if waited > self._world.acknowledge_seconds or sent not in self._world.unacknowledged:
            sent.stop_waiting()
            # It was late after all, and one fault should be listed once.
            never = Violation("never acknowledged", repr(sent))
            if never in self._world.violations:
                self._world.violations.remove(never)
            detail = f"{sent!r} after {waited:.2f} s"
            raise ApiError(10062, detail, violation="late acknowledgement")
        if sent.expired:
            sent.stop_waiting()
            raise ApiError(10062)
        return sent

    def _acknowledged(self, application_id, token):
        sent = self._world.interactions.get(token)
        if sent is None or application_id != str(payloads.APPLICATION_ID):
            raise ApiError(10015, violation="unknown interaction")
        if time.monotonic() - sent.sent_at > self._world.token_seconds:
            raise ApiError(50027, repr(sent), violation="expired token")
        if sent.expired:
            raise ApiError(50027)
        # No violation: after a broken connection, the bot cannot know whether its callback came.
        is_installed = sent.channel.guild.has_commands or sent.is_user_install
        if sent.callback_type is None or not is_installed:
            raise ApiError(10015)
        if sent.channel.deleted:
            raise ApiError(10003)
        return sent

    def _message(self, application_id, token, message_id):
        sent = self._acknowledged(application_id, token)
        if message_id == "@original":
            message = sent.original
        else:
            own = (sent.original, *sent.followups)
            message = next((m for m in own if m and str(m.id) == message_id), None)
        if message is None or message.deleted:
            raise ApiError(10008)
        return sent, message


def _placeholder(sent, data):
    private = EPHEMERAL if sent.is_forced_private else (data.get("flags") or 0) & EPHEMERAL
    writing.check_open(sent.channel, private=private)
    return sent.channel.post(
        Picture(),
        flags=LOADING | private,
        viewer=sent.user if private else None,
        origin=payloads.interaction_origin(sent),
    )


def _callback_response(sent):
    interaction = {"id": str(sent.id), "type": sent.type}
    response = {"interaction": interaction}
    if message := sent.original:
        interaction["response_message_id"] = str(message.id)
        interaction["response_message_loading"] = sent.callback_type == THINKING
        interaction["response_message_ephemeral"] = message.ephemeral
    # The OpenAPI file knows a resource for these two types only.
    if sent.callback_type in (MESSAGE, UPDATE):
        response["resource"] = {"type": sent.callback_type, "message": message.encoded()}
    return response
