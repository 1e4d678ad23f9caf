"""Commands typed or pasted on one line, which SimCord's page would post as chat."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def as_command(
    line: str, commands: Iterable[Mapping[str, Any]], ids: Mapping[str, Mapping[str, int]]
) -> dict[str, Any]:
    """Return the page's action for `/blackjack play 100` or `... bet:100`. Chat gives nothing.

    `ids` holds, under `user` and `channel`, the id for each name in lower case.
    """
    line = " ".join(line.split())
    for command in commands:
        if found := re.fullmatch(f"/{re.escape(command['invocation'])}( .*)?", line, re.IGNORECASE):
            return {
                "kind": "run_command",
                "command_id": command["commandId"],
                "path": command["path"],
                "schema_fingerprint": command["schemaFingerprint"],
                "options": _options(found[1] or "", command["options"], ids),
            }
    return {}


def _options(
    text: str, declared: list[Mapping[str, Any]], ids: Mapping[str, Mapping[str, int]]
) -> dict[str, str | bool]:
    if not declared:
        return {}
    options = {option["name"]: option for option in declared}
    unnamed, *named = re.split(f" ({'|'.join(map(re.escape, options))}) ?[:=]", text, flags=re.I)
    typed = {name.lower(): value for name, value in zip(named[::2], named[1::2], strict=True)}
    # Words without a name go to the required options in order, as in `give Bob 50`.
    free = [name for name in options if name not in typed]
    places = [name for name in free if options[name]["required"]] or free[:1]
    typed |= zip(places, unnamed.rsplit(None, len(places) - 1), strict=False)
    return {
        name: _value(value.strip(), options[name], ids)
        for name, value in typed.items()
        if value.strip()
    }


def _value(
    typed: str, option: Mapping[str, Any], ids: Mapping[str, Mapping[str, int]]
) -> str | bool:
    """Turn a name, a choice or a yes into what SimCord takes. It refuses whatever is left."""
    word = typed.lower()
    if option["type"] == "boolean":
        return _TRUTH.get(word, typed)
    if option["type"] in ids:
        return str(ids[option["type"]].get(word.lstrip("@#"), typed))
    return {c["name"].lower(): str(c["value"]) for c in option["choices"]}.get(word, typed)
