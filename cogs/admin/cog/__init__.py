from bot.ui.routing import BaseCog, Parts
from cogs.admin.cog.actions import AdminActions
from cogs.admin.cog.panel import AdminSetup
from cogs.admin.cog.settings import AdminSettings
from cogs.admin.cog.status import AdminStatus


def setup(parts: Parts) -> list[BaseCog]:
    return [AdminSetup(parts), AdminStatus(parts), AdminSettings(parts), AdminActions(parts)]
