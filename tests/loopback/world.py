"""Servers, channels and threads, and what can happen to them behind the bot's back."""

import itertools
import time
from collections import OrderedDict

from tests.loopback import payloads
from tests.loopback.screen import Message, Picture

DISCORD_EPOCH_MS = 1_420_070_400_000
# Divisible by every shard count up to 16, so the nth server is on shard n % count.
FIRST_GUILD_MS = 720_720 * 360_000
FIRST_CHANNEL_ID = 1_150_000_000_000_000_000
KEPT_MESSAGES = 30


class World:
    """The state that the gateway, the routes and the users share."""

    def __init__(self, record, acknowledge_seconds, token_seconds):
        self.record = record
        self.acknowledge_seconds = acknowledge_seconds
        self.token_seconds = token_seconds
        self.backdate_seconds = 0
        self.old_edit_retry_seconds = 60.0
        self.user_installs = False  # the portal's switch
        self.portal = {}  # other fields of the application, such as `team` or `privacy_policy_url`
        self.dms = {}  # the channel that the bot has opened with each user, by their id
        self.closed_dms = set()  # the ids of users who take no DMs
        self.botless_shard = None  # which shard hears servers without the bot; None: their own
        self.url = None
        self.gateway = None
        self.guilds = []
        self.users = []
        self.channels = {}
        self.interactions = OrderedDict()
        self.unacknowledged = set()
        self.emojis = {}
        self.commands = []
        self.violations = []
        self._serial = itertools.count()

    def snowflake(self, seconds_ago=0):
        milliseconds = int((time.time() - seconds_ago) * 1000) - DISCORD_EPOCH_MS
        return milliseconds << 22 | next(self._serial) % (1 << 22)


class Guild:
    """A server. Like those of channels and users, its id is the same in every run."""

    def __init__(self, world, name):
        self.world = world
        self.id = (FIRST_GUILD_MS + len(world.guilds)) << 22
        self.name = name
        self.locale = "en-US"
        self.channels, self.roles = [], []
        # Set under Integrations. By a command's id or the app's: {(type, id): is_allowed}
        self.command_limits = {}
        world.guilds.append(self)
        self.add_bot()
        self.bot_joined_at = payloads.LONG_AGO

    def shard(self, count: int) -> int:
        if not self.has_bot and self.world.botless_shard is not None:
            return self.world.botless_shard
        return (self.id >> 22) % count

    def add_channel(self, name: str = "casino", *, voice: bool = False) -> "Channel":
        return Channel(self, name, voice=voice)

    def add_role(self, name: str, permissions: int = 0, holders=()) -> "Role":
        """Add a role above the others, before the bot connects. `holders` are users' ids."""
        self.roles.append(Role(self, name, permissions, set(holders)))
        return self.roles[-1]

    def roles_of(self, user_id: int) -> list["Role"]:
        return [role for role in self.roles if user_id in role.holders]

    def remove_bot(self, *, keep_commands: bool = False):
        """With `keep_commands`, it is as if the app had been added without its bot user."""
        self.publish("GUILD_DELETE", {"id": str(self.id)})
        self.has_bot, self.has_commands = False, keep_commands

    def add_bot(self):
        self.has_bot = self.has_commands = True
        self.bot_joined_at = payloads.now()
        self.publish("GUILD_CREATE", payloads.guild(self))

    def publish(self, event, payload):
        reachable = self.has_commands or self.world.user_installs
        wanted = reachable if event == "INTERACTION_CREATE" else self.has_bot
        return self.world.gateway.publish(self, event, payload) if wanted else []


class Role:
    def __init__(self, guild, name, permissions, holders):
        self.position = len(guild.roles) + 1
        self.id = guild.id + self.position
        self.name, self.permissions, self.holders = name, permissions, holders

    def payload(self):
        return payloads.role(self.id, self.name, self.permissions, self.position)


class Chat(Guild):
    """Stands in for the server of a DM with the bot, or of a group without it."""

    def __init__(self, world, *, with_bot):
        self.world, self.id, self.channels, self.roles = world, None, [], []
        self.has_bot, self.has_commands = False, with_bot

    def shard(self, count: int) -> int:
        return 0


class Channel:
    """A text channel, a voice channel's chat or, with a `parent`, a thread."""

    def __init__(self, guild, name, parent=None, *, voice=False, private=False):
        self.world = guild.world
        self.id = FIRST_CHANNEL_ID + len(self.world.channels)
        self.guild = guild
        self.name = name
        self.parent = parent
        self.voice, self.private = voice, private
        self.shuts_bot_out = private  # until `mention_bot`
        self.by_id = {}
        self.last_message_id = None
        self.denied = 0
        self.allowed = {}  # further permissions here, by role
        self.deleted = self.archived = self.locked = False
        self.world.channels[self.id] = self
        guild.channels.append(self)
        self._publish("CREATE")

    @property
    def messages(self) -> list[Message]:
        """What everyone sees, from top to bottom."""
        return list(self.by_id.values())

    @property
    def bot_permissions(self) -> int:
        if not self.guild.has_bot:
            return payloads.EMBED_LINKS | payloads.ATTACH_FILES
        denied = (self.parent or self).denied
        return 0 if denied & payloads.VIEW_CHANNEL else payloads.EVERYONE & ~denied

    @property
    def is_dm_with_bot(self) -> bool:
        return self.guild.id is None and self.guild.has_commands

    @property
    def bot_can_reach(self) -> bool:
        """Whether the channel's own routes work. Commands arrive from it either way."""
        needed = payloads.VIEW_CHANNEL | (payloads.CONNECT if self.voice else 0)
        has_needed = self.bot_permissions & needed == needed
        return self.is_dm_with_bot or (has_needed and not self.shuts_bot_out)

    def add_thread(self, name: str = "side table", *, private: bool = False) -> "Channel":
        return Channel(self.guild, name, parent=self, private=private)

    def mention_bot(self):
        """Add the bot to a private thread."""
        self.shuts_bot_out = False
        self._publish("CREATE")

    def delete(self):
        for thread in self.guild.channels:
            if thread.parent is self:
                thread.deleted = True
        self.deleted = True
        for message in self.messages:
            message.delete()
        self._publish("DELETE")

    def archive(self, *, locked: bool = False):
        if self.parent is None:
            raise ValueError("only a thread can be archived or locked")
        self.archived, self.locked = True, locked
        self._publish("UPDATE")

    def lock(self):
        self.archive(locked=True)

    def reopen(self):
        self.archived = self.locked = False
        self._publish("UPDATE")

    def revoke_access(self, permissions: int = payloads.VIEW_CHANNEL):
        """Deny the bot these permissions. A thread's are its parent's, so both change."""
        place = self.parent or self
        place.denied = permissions
        place._publish("UPDATE")

    def restore_access(self):
        self.revoke_access(0)

    def post(self, picture: Picture, **details) -> Message:
        message = Message(self, picture, **details)
        if message.ephemeral:
            message.viewer.ephemeral.append(message)
            if not self.world.record:
                del message.viewer.ephemeral[:-KEPT_MESSAGES]
            return message
        if self.archived:
            self.reopen()
        if not self.world.record and len(self.by_id) >= KEPT_MESSAGES:
            spent = next((old for old in self.by_id.values() if not old.picture.components), None)
            if spent:
                del self.by_id[spent.id]
        self.by_id[message.id] = message
        self.last_message_id = message.id
        return message

    def _publish(self, change):
        kind = "CHANNEL" if self.parent is None else "THREAD"
        if not self.shuts_bot_out:
            self.guild.publish(f"{kind}_{change}", payloads.listed_channel(self))
