from bot.ui.routing import BaseCog, Parts
from cogs.club.cog.post import DailyPost
from cogs.club.cog.profile import Profiles


def setup(parts: Parts) -> list[BaseCog]:
    return [Profiles(parts), DailyPost(parts)]
