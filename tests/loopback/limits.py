"""Discord's limits on messages, modals and commands, checked without its OpenAPI file."""

import re

from tests.loopback.errors import invalid
from tests.loopback.payloads import COMPONENTS_V2
from tests.loopback.screen import embed_texts, walk

EMBED_LIMITS = {
    "author name": 256,
    "title": 256,
    "description": 4096,
    "field name": 256,
    "field value": 1024,
    "footer": 2048,
}
ROW, BUTTON, STRING_SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL = 1, 2, 3, 4, 10, 18
SELECTS = (3, 5, 6, 7, 8)
SUBCOMMAND, GROUP = 1, 2


def size(what, value, most, least=0):
    length = len(value or ())
    if not least <= length <= most:
        raise invalid(f"{what}: length {length} is outside {least}-{most}")


def check_message(picture, flags, emojis):
    """Judge the message as it would stand, since an edit may send only part of it."""
    size("content", picture.content, 2000)
    size("embeds", picture.embeds, 10)
    size("files", picture.files, 10)
    total = sum(map(_embed_size, picture.embeds))
    if total > 6000:
        raise invalid(f"embeds: {total} characters in all, over 6000")
    parts = list(walk(picture.components))
    if flags & COMPONENTS_V2:
        if picture.content or picture.embeds:
            raise invalid("components V2 exclude content and embeds")
        size("components", parts, 40)
        size("text", "".join(p["content"] for p in parts if p["type"] == TEXT_DISPLAY), 4000)
    else:
        size("rows", picture.components, 5)
        if any(row["type"] != ROW for row in picture.components):
            raise invalid("rows: only action rows may stand at the top")
    _check_components(parts, emojis)
    if not (picture.content.strip() or picture.embeds or picture.components or picture.files):
        raise invalid("empty message", 50006)


def _embed_size(embed):
    size("fields", embed.get("fields"), 25)
    total = 0
    for slot, text in embed_texts(embed):
        size(slot, text, EMBED_LIMITS[slot])
        total += len(text)
    if not total and not any(embed.get(slot) for slot in ("image", "thumbnail", "fields")):
        raise invalid("empty embed")
    return total


def _check_components(parts, emojis):
    seen = set()
    for part in parts:
        kind = part["type"]
        if kind == ROW:
            only_buttons = all(child["type"] == BUTTON for child in part["components"])
            size("row", part["components"], 5 if only_buttons else 1, 1)
        elif kind == BUTTON:
            size("button label", part.get("label"), 80, 0 if part.get("emoji") else 1)
            _check_emoji(part.get("emoji"), emojis)
        elif kind in SELECTS:
            _check_select(part, emojis)
        if kind == BUTTON and part["style"] == 5:
            size("link", part.get("url"), 512, 1)
            size("custom_id of a link", part.get("custom_id"), 0)
        elif kind in (BUTTON, TEXT_INPUT, *SELECTS):
            size("custom_id", part.get("custom_id"), 100, 1)
            if part["custom_id"] in seen:
                raise invalid(f"custom_id {part['custom_id']!r} is used twice")
            seen.add(part["custom_id"])


def _check_select(select, emojis):
    size("placeholder", select.get("placeholder"), 150)
    if select["type"] == STRING_SELECT:
        size("select options", select["options"], 25, 1)
        for option in select["options"]:
            size("option label", option["label"], 100, 1)
            size("option value", option["value"], 100, 1)
            size("option description", option.get("description"), 100)
            _check_emoji(option.get("emoji"), emojis)


def _check_emoji(emoji, emojis):
    if not emoji:
        return
    if emoji.get("id"):
        known = any(own["id"] == str(emoji["id"]) for own in emojis.values())
    else:
        # Short of Unicode's emoji tables: this catches names, plain text and playing cards.
        name = emoji.get("name") or ""
        known = not name.isascii() and not re.search("[A-Za-z :\U0001f0a0-\U0001f0ce]", name)
    if not known:
        raise invalid(f"invalid emoji {emoji}")


def check_modal(modal, emojis):
    size("modal custom_id", modal.get("custom_id"), 100, 1)
    size("modal title", modal.get("title"), 45, 1)
    size("modal components", modal.get("components"), 5, 1)
    parts = list(walk(modal["components"]))
    _check_components(parts, emojis)
    for part in parts:
        if part.get("min_values") == 0 and part.get("required") is not False:
            raise invalid("min_values must be at least 1 unless required is false")
        if part["type"] == LABEL:
            size("label", part.get("label"), 45, 1)
            size("label description", part.get("description"), 100)
        elif part["type"] == TEXT_INPUT:
            size("label", part.get("label"), 45)
            size("placeholder", part.get("placeholder"), 100)
            longest = part.get("max_length") or 4000
            if longest > 4000:
                raise invalid(f"max_length {longest} is over 4000")
            size("input value", part.get("value"), longest)


def check_commands(commands):
    slash = [command for command in commands if command.get("type", 1) == 1]
    size("commands", slash, 100)
    _check_unique(slash)
    for command in slash:
        total = _command_size(command, allowed=(SUBCOMMAND, GROUP))
        if total > 8000:
            raise invalid(f"/{command['name']}: {total} characters in all, over 8000")


def _check_unique(entries):
    names = [entry["name"] for entry in entries]
    if len(set(names)) < len(names):
        raise invalid(f"a name is used twice in {names}")


def _command_size(entry, allowed):
    """Check a command or option, whose children may be of the `allowed` nesting types."""
    name, options, choices = entry["name"], entry.get("options") or [], entry.get("choices") or []
    if not re.fullmatch(r"[-\w']{1,32}", name) or name != name.lower():
        raise invalid(f"{name!r} is not a valid name")
    size(f"description of {name}", entry.get("description"), 100, 1)
    size(f"a translated description of {name}", _longest(entry, "description"), 100)
    size(f"options of {name}", options, 25)
    size(f"choices of {name}", choices, 25)
    _check_unique(options)
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        raise invalid(f"required options of {name} must come first")
    nested = [option["type"] for option in options if option["type"] in (SUBCOMMAND, GROUP)]
    if nested and (len(nested) < len(options) or not set(nested) <= set(allowed)):
        raise invalid(f"options of {name} are nested wrongly")
    if any(abs(entry.get(bound) or 0) >= 2**53 for bound in ("min_value", "max_value")):
        raise invalid(f"a bound of {name} is beyond 2^53 - 1")
    total = len(_longest(entry, "name")) + len(_longest(entry, "description"))
    for choice in choices:
        size("choice name", _longest(choice, "name"), 100, 1)
        size("choice value", str(choice["value"]), 100)
        total += len(_longest(choice, "name")) + len(str(choice["value"]))
    for option in options:
        total += _command_size(option, (SUBCOMMAND,) if option["type"] == GROUP else ())
    return total


def _longest(entry, key):
    """Discord counts the longest of a text and its translations."""
    return max([entry[key], *(entry.get(f"{key}_localizations") or {}).values()], key=len)
