"""Sending and editing a message: the part that is the same by every route."""

import re

from tests.loopback import limits
from tests.loopback.errors import ApiError, Violation, invalid
from tests.loopback.payloads import COMPONENTS_V2, EPHEMERAL, LOADING
from tests.loopback.screen import File, Picture, walk

MAX_FILE_BYTES = 10 << 20
CUSTOM_EMOJI = re.compile(r"<a?:\w+:(\d+)>")


def send(channel, body, uploads, *, viewer=None, origin=None):
    """Post a message. Only an interaction, which names the `viewer`, can make it ephemeral."""
    flags = body.get("flags") or 0
    if not (viewer and flags & EPHEMERAL):
        viewer, flags = None, flags & ~EPHEMERAL
    check_open(channel, private=viewer is not None)
    picture = _compose(channel.world, Picture(), body, uploads, flags)
    return channel.post(picture, flags=flags, viewer=viewer, origin=origin)


def edit(message, body, uploads):
    channel = message.channel
    check_open(channel, private=message.ephemeral)
    if message.deleted:
        raise ApiError(10008)
    if channel.archived and not message.ephemeral:
        raise ApiError(50083)
    flags = message.flags & ~LOADING | (body.get("flags") or 0) & COMPONENTS_V2
    picture = _compose(channel.world, message.picture, body, uploads, flags)
    message.flags = flags
    message.show(picture)
    return message


def check_open(channel, *, private):
    if channel.deleted:
        raise ApiError(10003)
    if channel.locked and not private:
        raise ApiError(160005)


def number(components):
    """Give each component the id that Discord adds."""
    for position, component in enumerate(walk(components), 1):
        component.setdefault("id", position)


def _compose(world, old, body, uploads, flags):
    picture = Picture(
        body.get("content", old.content) or "",
        body.get("embeds", old.embeds) or [],
        body.get("components", old.components) or [],
        _files(world, old.files, body.get("attachments"), uploads),
    )
    limits.check_message(picture, flags, world.emojis)
    number(picture.components)
    if world.record:
        _note_broken_images(world, picture)
    return picture


def _files(world, old, listed, uploads):
    """An `attachments` list names all that stays; without one, uploads are added."""
    if any(len(data) > MAX_FILE_BYTES for _, data in uploads.values()):
        raise invalid("a file is over 10 MiB", 40005)
    new = {index: File(world.snowflake(), name, data) for index, (name, data) in uploads.items()}
    if listed is None:
        return (*old, *new.values())
    known = {file.id: file for file in old} | new
    if any(int(entry["id"]) not in known for entry in listed):
        raise invalid("attachments: one is neither on the message nor uploaded")
    return tuple(known[int(entry["id"])] for entry in listed)


def _note_broken_images(world, picture):
    """Discord accepts these, and shows a gap or the emoji's bare name."""
    attached = {f"attachment://{file.name}" for file in picture.files}
    missing = set(picture.file_references()) - attached
    if used := set(CUSTOM_EMOJI.findall(picture.text)):
        missing |= {f"emoji {e}" for e in used - {emoji["id"] for emoji in world.emojis.values()}}
    world.violations += (Violation("broken image", name) for name in sorted(missing))
