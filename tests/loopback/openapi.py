"""Check request bodies against Discord's own OpenAPI file, where a copy lies beside the project."""

from functools import cache, lru_cache
from pathlib import Path

import orjson
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.loopback.errors import invalid

SPECIFICATION = Path(__file__).parents[3] / "shared/reference/discord-openapi.json"
# The file joins these with anyOf; picking by type is quicker and names the real fault.
CALLBACKS = {
    4: "CreateMessageInteractionCallbackRequest",
    5: "CreateMessageInteractionCallbackRequest",
    6: "UpdateMessageInteractionCallbackRequest",
    7: "UpdateMessageInteractionCallbackRequest",
    9: "ModalInteractionCallbackRequest",
}
SCHEMAS = {
    "POST /channels/*/messages": "MessageCreateRequest",
    "PATCH /channels/*/messages/*": "MessageEditRequestPartial",
    "POST /webhooks/*/*": "IncomingWebhookRequestPartial",
    "PATCH /webhooks/*/*/messages/*": "IncomingWebhookUpdateRequestPartial",
}
FREE_TEXT = {"content", "custom_id", "description", "label", "name", "text", "title", "value"}


@cache
def components():
    if not SPECIFICATION.exists():
        return {}
    found = orjson.loads(SPECIFICATION.read_bytes())["components"]
    # The file leaves out media channels, which discord.py names in every option for a forum.
    found["schemas"]["ChannelTypes"]["oneOf"].append({"title": "GUILD_MEDIA", "const": 16})
    return found


@cache
def _validator(name):
    return Draft202012Validator(
        {"$ref": f"#/components/schemas/{name}", "components": components()}
    )


def check(route, body):
    if route == "PUT /applications/*/commands":
        for command in body:
            _check("ApplicationCommandUpdateRequest", orjson.dumps(command))
    elif route == "POST /interactions/*/*/callback" and body["type"] in CALLBACKS:
        _check(CALLBACKS[body["type"]], orjson.dumps(_shape(body)))
    elif route in SCHEMAS:
        _check(SCHEMAS[route], orjson.dumps(_shape(body)))


def _shape(value, key=None):
    """Blank the free text, whose lengths `limits` checks, so that like bodies share one verdict.

    A verdict takes milliseconds, which under load would eat into the bot's three seconds.
    """
    if isinstance(value, list):
        return [_shape(entry, key) for entry in value]
    if isinstance(value, dict) and key in ("attachments", "emoji"):
        # Discord takes a number for these ids, though its file says string.
        return value | {"id": str(value["id"])} if isinstance(value.get("id"), int) else value
    if key == "users" and isinstance(value, int):  # and for those who may be pinged
        return str(value)
    if isinstance(value, dict):
        return {name: _shape(entry, name) for name, entry in value.items()}
    return "x" if key in FREE_TEXT and value and isinstance(value, str) else value


@lru_cache(maxsize=2000)
def _check(name, body):
    if error := best_match(_validator(name).iter_errors(orjson.loads(body))):
        raise invalid(f"{name} at {error.json_path}: {error.message[:300]}")
