"""The JSON that Discord sends, with the fields that it really carries, so that parsing costs
a bot what it would there."""

from datetime import UTC, datetime

APPLICATION_ID = 1_200_000_000_000_000_001
OWNER_ID = APPLICATION_ID + 1
LONG_AGO = "2024-01-15T12:00:00.000000+00:00"
EPHEMERAL, LOADING, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 15

OBFUSCATED = 1 << 17  # a channel's flag

MANAGE_GUILD, MANAGE_MESSAGES, MANAGE_ROLES = 1 << 5, 1 << 13, 1 << 28
VIEW_CHANNEL, SEND_MESSAGES, EMBED_LINKS, ATTACH_FILES = 1 << 10, 1 << 11, 1 << 14, 1 << 15
READ_MESSAGE_HISTORY, USE_COMMANDS, SEND_MESSAGES_IN_THREADS = 1 << 16, 1 << 31, 1 << 38
CONNECT, USE_EXTERNAL_APPS = 1 << 20, 1 << 50
EVERYONE = (
    VIEW_CHANNEL
    | CONNECT
    | SEND_MESSAGES
    | EMBED_LINKS
    | ATTACH_FILES
    | READ_MESSAGE_HISTORY
    | USE_COMMANDS
    | USE_EXTERNAL_APPS
    | SEND_MESSAGES_IN_THREADS
)


def now():
    return datetime.now(UTC).isoformat()


def user(user_id, name, *, bot=False):
    return {
        "id": str(user_id),
        "username": name.lower(),
        "global_name": name,
        "discriminator": "0",
        "avatar": f"{user_id:032x}",
        "avatar_decoration_data": None,
        "collectibles": None,
        "primary_guild": None,
        "public_flags": 0,
        "bot": bot,
    }


def bot_user():
    return user(APPLICATION_ID, "Dealer", bot=True)


def member(permissions, roles=()):
    """A member without its `user`, which is how resolved options carry one."""
    return {
        "roles": [str(held.id) for held in roles],
        "permissions": str(permissions),
        "joined_at": LONG_AGO,
        **dict.fromkeys(("nick", "avatar", "banner", "premium_since")),
        "communication_disabled_until": None,
        **dict.fromkeys(("deaf", "mute", "pending"), False),
        "flags": 0,
    }


def application(user_installs=False):
    return {
        "integration_types_config": {"0": {}} | ({"1": {}} if user_installs else {}),
        "id": str(APPLICATION_ID),
        "name": "Dealer",
        "description": "",
        "icon": None,
        "bot": bot_user(),
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(APPLICATION_ID + 1, "Host"),
        "team": None,
        "verify_key": "0" * 64,
        "flags": 0,
    }


def channel(place):
    last = place.last_message_id
    if place.guild.id is None:
        chat = {"id": str(place.id), "type": 1, "last_message_id": last and str(last), "flags": 0}
        group = {"type": 3, "name": place.name, "icon": None, "owner_id": str(APPLICATION_ID + 1)}
        return chat if place.guild.has_commands else chat | group
    common = {
        "id": str(place.id),
        "guild_id": str(place.guild.id),
        "name": place.name,
        "flags": 0,
        "last_message_id": last and str(last),
        "rate_limit_per_user": 0,
    }
    if place.parent is None:
        denial = {"id": str(APPLICATION_ID), "type": 1, "allow": "0", "deny": str(place.denied)}
        allowed = [
            {"id": str(its.id), "type": 0, "allow": str(bits), "deny": "0"}
            for its, bits in place.allowed.items()
        ]
        return common | {
            **({"type": 2, "bitrate": 64_000, "user_limit": 0} if place.voice else {"type": 0}),
            "position": 0,
            "parent_id": None,
            "topic": None,
            "nsfw": False,
            "permission_overwrites": [denial, *allowed] if place.denied else allowed,
        }
    return common | {
        "type": 12 if place.private else 11,
        "parent_id": str(place.parent.id),
        "owner_id": str(APPLICATION_ID + 1),
        "message_count": len(place.by_id),
        "total_message_sent": len(place.by_id),
        "member_count": 2,
        "thread_metadata": {
            "archived": place.archived,
            "locked": place.locked,
            "auto_archive_duration": 1440,
            "archive_timestamp": LONG_AGO,
            "create_timestamp": LONG_AGO,
        },
    }


def listed_channel(place):
    """A channel as the gateway lists it. One that the bot can't view has false details."""
    if place.parent is not None or not place.denied & VIEW_CHANNEL:
        return channel(place)
    shut = {"id": str(place.guild.id), "type": 0, "allow": "0", "deny": str(VIEW_CHANNEL)}
    false = {"name": "___hidden___", "flags": OBFUSCATED, "permission_overwrites": [shut]}
    return channel(place) | false


def role(role_id, name, permissions, position):
    return {
        "id": str(role_id),
        "name": name,
        "permissions": str(permissions),
        "position": position,
        "colors": {"primary_color": 0, "secondary_color": None, "tertiary_color": None},
        **dict.fromkeys(("color", "flags"), 0),
        **dict.fromkeys(("hoist", "managed", "mentionable"), False),
    }


def guild(server):
    everyone = role(server.id, "@everyone", EVERYONE, 0)
    me = member(EVERYONE, server.roles_of(APPLICATION_ID))
    places = [place for place in server.channels if not place.deleted and not place.archived]
    places = [place for place in places if not place.shuts_bot_out]
    return {
        "id": str(server.id),
        "name": server.name,
        "owner_id": str(APPLICATION_ID + 1),
        "joined_at": LONG_AGO,
        "preferred_locale": server.locale,
        "member_count": 50,
        "large": False,
        "afk_timeout": 300,
        "roles": [everyone, *(its.payload() for its in server.roles)],
        "members": [me | {"user": bot_user(), "joined_at": server.bot_joined_at}],
        "channels": [listed_channel(place) for place in places if place.parent is None],
        "threads": [channel(place) for place in places if place.parent is not None],
        **dict.fromkeys(("icon", "splash", "banner", "description", "system_channel_id")),
        **dict.fromkeys(("verification_level", "mfa_level", "nsfw_level", "premium_tier"), 0),
        **{key: [] for key in ("emojis", "stickers", "features", "voice_states", "presences")},
    }


def message(posted):
    picture = posted.picture
    files = {f"attachment://{file.name}": _attachment(posted, file) for file in picture.files}
    embedded = set(picture.file_references()) if files else ()
    return {
        "id": str(posted.id),
        "channel_id": str(posted.channel.id),
        "content": picture.content,
        "embeds": [_embed(embed, files) for embed in picture.embeds],
        "components": picture.components,
        # Discord leaves out the files that an embed shows.
        "attachments": [file for reference, file in files.items() if reference not in embedded],
        "edited_timestamp": now() if posted.edits else None,
        "flags": posted.flags,
        "type": 0,
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        **posted.origin,
    }


def _attachment(posted, file):
    url = f"{posted.channel.world.url}/attachments/{posted.channel.id}/{file.id}/{file.name}"
    size = len(file.data)
    return {"id": str(file.id), "filename": file.name, "size": size, "url": url, "proxy_url": url}


def _embed(embed, files):
    embed = {"type": "rich", "content_scan_version": 0, **embed}
    for slot in ("image", "thumbnail") if files else ():
        if file := files.get((embed.get(slot) or {}).get("url")):
            embed[slot] = {"url": file["url"], "proxy_url": file["url"], "flags": 0}
    return embed


def interaction(sent, data):
    place, person = sent.channel, sent.user
    guild_id = str(place.guild.id)
    payload = {
        "id": str(sent.id),
        "application_id": str(APPLICATION_ID),
        "type": sent.type,
        "token": sent.token,
        "version": 1,
        "data": data,
        "guild_id": guild_id,
        "guild": {"id": guild_id, "locale": "en-US", "features": []},
        "guild_locale": "en-US",
        "locale": person.locale,
        "channel_id": str(place.id),
        "channel": channel(place) | {"permissions": str(person.permissions)},
        "member": member(person.permissions, place.guild.roles_of(person.id))
        | {"user": person.payload()},
        "app_permissions": str(place.bot_permissions),
        "attachment_size_limit": 10 << 20,
        "authorizing_integration_owners": sent.owners,
        "context": 0,
        "entitlements": [],
        "entitlement_sku_ids": [],
    }
    if place.guild.id is None:
        for key in ("guild_id", "guild", "guild_locale", "member"):
            del payload[key]
        payload |= {"user": person.payload(), "context": 1 if place.guild.has_commands else 2}
    if sent.source is not None:
        payload["message"] = sent.source.encoded()
    return payload


def interaction_origin(sent):
    """The fields that mark a message as an interaction's answer."""
    who = {"id": str(sent.id), "type": sent.type, "user": sent.user.payload()}
    owners = {"authorizing_integration_owners": sent.owners}
    origin = {
        "type": 19,
        "application_id": str(APPLICATION_ID),
        "webhook_id": str(APPLICATION_ID),
        "interaction_metadata": who | owners,
    }
    if sent.type == 2:
        origin |= {"type": 20, "interaction": who | {"name": sent.name}}
    return origin
