from bot.ui.routing import BaseCog, Parts
from cogs.admin.cog.members import AdminMembers
from cogs.admin.cog.panel import AdminSetup
from cogs.admin.cog.settings import AdminSettings
from cogs.admin.cog.status import AdminStatus
from cogs.admin.cog.stopping import AdminStopping


def setup(parts: Parts) -> list[BaseCog]:
    cogs = AdminSetup, AdminStatus, AdminSettings, AdminMembers, AdminStopping
    return [cog(parts) for cog in cogs]
