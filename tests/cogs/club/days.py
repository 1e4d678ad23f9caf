"""Moving a club through its days, and reading what its members have earned."""

import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from tests.cogs.practice import Sheet
from tests.simulated import text


async def go_to(club, hour, day=None, zone="UTC"):
    """Wait until the clocks next show this hour, on this day of a month if one is given."""
    now = club.env.now().astimezone(ZoneInfo(zone))
    then = datetime.combine(now.date(), time(), now.tzinfo) + timedelta(hours=hour)
    while then <= now or then.day != (day or then.day):
        then += timedelta(days=1)
    await club.env.advance_time(then.timestamp() - now.timestamp())


async def solve(club, who, marks="11111"):
    await (await Sheet.open(club, who, "puzzle")).solve(marks)


async def profile(club, who, tab=None):
    sheet = await Sheet.open(club, who, "stats")
    if tab:
        await sheet.press(tab)
    return sheet.text.replace("\u00a0", " ")


async def board(club, **options):
    shown = text((await club.ask(club.ann, "leaderboard", **options)).response)
    return re.findall(r"^\S+ (\w+ · \S+)$", shown, re.MULTILINE)


def posts(club):
    said = [text(message).replace("\u00a0", " ") for message in club.channel.history()]
    return [post for post in said if "Yesterday at the tables" in post]
