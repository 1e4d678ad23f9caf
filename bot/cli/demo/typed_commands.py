"""Commands typed or pasted on one line, which SimCord's page would post as chat."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

_TRUTH = {"true": True, "false": False}


def as_command(line: str, commands: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Return the page's action for `/blackjack play 100` or `... bet:100`. Chat gives nothing."""
    line = " ".join(line.split())
    for command in commands:
        if found := re.fullmatch(f"/{re.escape(command['invocation'])}( .*)?", line, re.IGNORECASE):
            return {
                "kind": "run_command",
                "command_id": command["commandId"],
                "path": command["path"],
                "schema_fingerprint": command["schemaFingerprint"],
                "options": _options(found[1] or "", command["options"]),
            }
    return {}


def _options(text: str, declared: list[Mapping[str, Any]]) -> dict[str, str | bool]:
    if not declared:
        return {}
    types = {option["name"]: option["type"] for option in declared}
    unnamed, *named = re.split(f" ({'|'.join(map(re.escape, types))}) ?[:=]", text, flags=re.I)
    pairs = [(declared[0]["name"], unnamed), *zip(named[::2], named[1::2], strict=True)]
    typed = {name.lower(): value.strip() for name, value in pairs if value.strip()}
    return {
        name: _TRUTH.get(value.lower(), value) if types[name] == "boolean" else value
        for name, value in typed.items()
    }
