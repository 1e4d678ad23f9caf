"""The routes that read a member of a server, and give or take a role."""

from tests.loopback import payloads
from tests.loopback.errors import ApiError


class MemberRoutes:
    def __init__(self, world):
        self._world = world

    def table(self):
        return {
            "GET /guilds/*/members/*": self.read,
            "PUT /guilds/*/members/*/roles/*": self.give,
            "DELETE /guilds/*/members/*/roles/*": self.take,
        }

    def read(self, _request, guild_id, user_id):
        guild, user = _one(self._world.guilds, guild_id, 10004), self._user(user_id)
        return payloads.member(user.permissions, guild.roles_of(user.id)) | {"user": user.payload()}

    def give(self, _request, guild_id, user_id, role_id):
        self._role(guild_id, role_id).holders.add(self._user(user_id).id)

    def take(self, _request, guild_id, user_id, role_id):
        self._role(guild_id, role_id).holders.discard(self._user(user_id).id)

    def _user(self, user_id):
        return _one(self._world.users, user_id, 10007)

    def _role(self, guild_id, role_id):
        guild = _one(self._world.guilds, guild_id, 10004)
        role, own = _one(guild.roles, role_id, 10011), guild.roles_of(payloads.APPLICATION_ID)
        may_manage = any(held.permissions & payloads.MANAGE_ROLES for held in own)
        if not may_manage or own[-1].position <= role.position:
            raise ApiError(50013)
        return role


def _one(things, wanted_id, unknown):
    for thing in things:
        if thing.id == int(wanted_id):
            return thing
    raise ApiError(unknown)
