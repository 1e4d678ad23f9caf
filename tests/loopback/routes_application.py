"""The routes of the application itself: login, its servers, commands and emojis."""

import base64
import re

from tests.loopback import limits, payloads
from tests.loopback.errors import ApiError, invalid

FIRST_EMOJI_ID = 1_300_000_000_000_000_000
LOCALISED = ("name_localizations", "description_localizations")


class ApplicationRoutes:
    def __init__(self, world, emoji_names):
        self._world = world
        self._emojis_made = 0
        for name in emoji_names:
            self._add_emoji(name)

    def table(self):
        return {
            "GET /users/@me": lambda _: payloads.bot_user(),
            "GET /oauth2/applications/@me": self.read_application,
            "GET /applications/@me": self.read_application,
            "GET /gateway/bot": self._world.gateway.describe,
            "GET /guilds/*": self.read_guild,
            "GET /applications/*/commands": self.read_commands,
            "GET /applications/*/guilds/*/commands/permissions": self.read_command_limits,
            "PUT /applications/*/commands": self.overwrite_commands,
            "GET /applications/*/emojis": self.read_emojis,
            "POST /applications/*/emojis": self.create_emoji,
            "DELETE /applications/*/emojis/*": self.delete_emoji,
        }

    def read_application(self, _):
        return payloads.application(self._world.user_installs) | self._world.portal

    def read_guild(self, _, guild_id):
        for guild in self._world.guilds:
            if guild.id == int(guild_id) and guild.has_bot:
                return payloads.guild(guild)
        raise ApiError(10004)

    def read_commands(self, request, application_id):
        _check_own(application_id)
        if request.query.get("with_localizations", "").lower() in ("1", "true"):
            return self._world.commands
        return _without_localisations(self._world.commands)

    def read_command_limits(self, _, application_id, guild_id):
        _check_own(application_id)
        (guild,) = [guild for guild in self._world.guilds if guild.id == int(guild_id)]
        return [
            {
                "id": str(command),
                "application_id": application_id,
                "guild_id": guild_id,
                "permissions": [
                    {"type": kind, "id": str(target), "permission": allowed}
                    for (kind, target), allowed in limits.items()
                ],
            }
            for command, limits in guild.command_limits.items()
        ]

    def overwrite_commands(self, request, application_id):
        _check_own(application_id)
        limits.check_commands(request.body)
        if _has_entry_point(self._world.commands) and not _has_entry_point(request.body):
            raise ApiError(50240)
        for_users = any(1 in (command.get("integration_types") or ()) for command in request.body)
        if for_users and not self._world.user_installs:
            raise ApiError(50035, "the portal has user installs off")  # it may just have changed
        ids = {command["name"]: command["id"] for command in self._world.commands}
        self._world.commands[:] = [
            _stored(command, ids.get(command["name"]), str(self._world.snowflake()))
            for command in request.body
        ]
        return self._world.commands

    def read_emojis(self, _request, application_id):
        _check_own(application_id)
        return {"items": list(self._world.emojis.values())}

    def create_emoji(self, request, application_id):
        _check_own(application_id)
        name = request.body["name"]
        if not re.fullmatch(r"\w{2,32}", name, re.ASCII):
            raise invalid(f"{name!r} is not a valid emoji name")
        image = re.fullmatch(r"data:image/\w+;base64,(.+)", request.body["image"])
        if image is None:
            raise invalid("the image is not a data URI")
        limits.size("emoji image", base64.b64decode(image[1]), 256 << 10, 1)
        if name in self._world.emojis:
            # No violation: two processes, or a retry, can upload the same one.
            raise ApiError(50035, f"the emoji name {name} is taken")
        if len(self._world.emojis) >= 2000:
            raise ApiError(30008)
        return self._add_emoji(name)

    def delete_emoji(self, _request, application_id, emoji_id):
        _check_own(application_id)
        names = [name for name, emoji in self._world.emojis.items() if emoji["id"] == emoji_id]
        if not names:
            raise ApiError(10014)
        del self._world.emojis[names[0]]

    def _add_emoji(self, name):
        self._emojis_made += 1
        self._world.emojis[name] = {
            "id": str(FIRST_EMOJI_ID + self._emojis_made),
            "name": name,
            "roles": [],
            "user": payloads.bot_user(),
            "require_colons": True,
            "managed": False,
            "animated": False,
            "available": True,
        }
        return self._world.emojis[name]


def _has_entry_point(commands):
    return any(command.get("type") == 4 for command in commands)


def _check_own(application_id):
    if application_id != str(payloads.APPLICATION_ID):
        raise ApiError(50001)


def _stored(command, known_id, version):
    """Discord fills in a command's defaults but drops its options', so no echo equals its PUT."""
    permissions = command.get("default_member_permissions")
    return {
        "type": 1,
        "description": "",
        **dict.fromkeys(LOCALISED),
        **_trimmed(command),
        "id": known_id or version,
        "application_id": str(payloads.APPLICATION_ID),
        "version": version,
        "default_member_permissions": None if permissions is None else str(permissions),
        "dm_permission": command.get("dm_permission") is not False,
        "contexts": command.get("contexts"),
        "integration_types": command.get("integration_types") or [0],
        "nsfw": bool(command.get("nsfw")),
    }


def _trimmed(entry):
    kept = {k: v for k, v in entry.items() if v is not None and v is not False and v != []}
    if "options" in kept:
        kept["options"] = [_trimmed(option) for option in kept["options"]]
    return kept


def _without_localisations(value):
    if isinstance(value, list):
        return [_without_localisations(entry) for entry in value]
    if isinstance(value, dict):
        return {k: _without_localisations(v) for k, v in value.items() if k not in LOCALISED}
    return value
