"""A scene's screens as plain text: all their words, buttons and files, without ids."""

import re
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import discord

from tests.screens.stage import open_stage, screens
from tests.simulated import without_mentions

FOLDER = Path(__file__).with_name("snapshots")
_COLOURS = {1: " (blue)", 3: " (green)", 4: " (red)"}
_SHOWN = ("label", "description", "content", "value", "placeholder")


def path_of(name):
    return FOLDER / f"{name}.txt"


async def snapshot(scene):
    async with open_stage() as club:
        return "\n".join([written(screen, club) async for screen in screens(scene, club)])


def written(screen, club):
    if screen.form:
        lines = [f"=== form: {screen.form['title']}", *map(_component, screen.form["components"])]
    else:
        lines = _message(screen.message)
    return _without_ids("\n".join(filter(None, lines)), club.env.backend) + "\n"


def _message(message):
    is_private = discord.MessageFlags._from_value(message.flags).ephemeral
    lines = ["=== private" if is_private else "=== public", message.content]
    for embed in map(discord.Embed.from_dict, message.embeds):
        parts = {"author": embed.author.name, "title": embed.title}
        lines += [f"{part}: {text}" for part, text in parts.items() if text]
        lines.append(embed.description)
        lines += [f"field: {field.name}\n{field.value}" for field in embed.fields]
        lines.append(embed.footer.text and f"footer: {embed.footer.text}")
    lines += [f"file: {file['filename']}" for file in message.attachments]
    return lines + [_component(row) for row in message.components]


def _component(part):
    if part["type"] == discord.ComponentType.button.value:
        label = " ".join(filter(None, [(part.get("emoji") or {}).get("name"), part.get("label")]))
        state = " (off)" if part.get("disabled") else _COLOURS.get(part["style"], "")
        return f"[{label}{state}]"
    words = [f"{key}: {part[key]}" for key in _SHOWN if part.get(key)]
    for option in part.get("options", ()):
        about = f" ({option['description']})" if option.get("description") else ""
        words.append(f"\n  {'*' if option.get('default') else '-'} {option['label']}{about}")
    inner = [*part.get("components", ()), part.get("component"), part.get("accessory")]
    own = [f"<{' | '.join(words)}>".replace(" | \n", "\n")] if words else []
    return " ".join(own + [_component(each) for each in inner if each])


def _without_ids(text, backend):
    def name(things):
        return lambda found: f"<{found[1]}{getattr(things.get(int(found[2])), 'name', 'unknown')}>"

    def moment(found):
        return f"<{datetime.fromtimestamp(int(found[1]), UTC):%Y-%m-%d %H:%M:%S}{found[2]}>"

    text = re.sub(r"<a?:(\w+):\d+>", r":\1:", text)
    text = without_mentions(text).replace(f"Cutcard {version('cutcard')}", "Cutcard VERSION")
    text = re.sub(r"<(@)!?(\d+)>", name(backend.users), text)
    text = re.sub(r"<(#)(\d+)>", name(backend.channels), text)
    text = re.sub(r"<t:(\d+)((?::\w)?)>", moment, text)
    return re.sub(r"\b\d{17,20}\b", "ID", text)
