from bot.ui.routing.cog import BaseCog, Parts
from cogs.admin.cog.bans import AdminBans
from cogs.admin.cog.ledger import AdminLedger
from cogs.admin.cog.panel import AdminSetup
from cogs.admin.cog.settings import AdminSettings
from cogs.admin.cog.status import AdminStatus
from cogs.admin.cog.stopping import AdminStopping
from cogs.admin.cog.wallets import AdminWallets


def setup(parts: Parts) -> list[BaseCog]:
    cogs = (
        AdminSetup,
        AdminStatus,
        AdminSettings,
        AdminWallets,
        AdminBans,
        AdminLedger,
        AdminStopping,
    )
    return [cog(parts) for cog in cogs]
