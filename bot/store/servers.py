"""What a server's managers have set, the record of what they did, and erasing both."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from zoneinfo import ZoneInfo

from bot.engine import CHIP, Rules
from bot.engine.codec import read_rules, write_rules
from bot.store import meta
from bot.store.database import Transaction

SERVER_DEFAULT = 0  # stands for a channel's id
_HOUSE_RULES = Rules()


@dataclass(frozen=True)
class Settings:
    """Stored as JSON. An older record lacks a new field, whose default is the old behaviour."""

    channels: tuple[int, ...] = ()  # empty: every channel
    starting_chips: int = 1000 * CHIP
    daily_chips: int = 500 * CHIP
    gifts: bool = True
    unit: str = "chips"
    language: str = ""  # of what the whole server sees. Empty: the one that Discord has for it
    time_zone: str = "UTC"
    club_channel: int = 0  # where the daily post goes. 0: it is off

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


@dataclass(frozen=True)
class Server:
    settings: Settings = Settings()
    season: int = 0
    channel_rules: Mapping[int, Rules] = field(default_factory=dict)

    def rules(self, channel: int = SERVER_DEFAULT, parent: int | None = None) -> Rules:
        """Return a channel's own rules, or else its parent's, or else the server's."""
        known = self.channel_rules
        inherited = known.get(parent or SERVER_DEFAULT) or known.get(SERVER_DEFAULT)
        return known.get(channel) or inherited or _HOUSE_RULES

    @property
    def lowest_bet(self) -> int:
        """Return the smallest bet that any channel takes."""
        places = self.settings.channels or (SERVER_DEFAULT, *self.channel_rules)
        return min(self.rules(place).min_bet for place in places) * CHIP


async def load(tx: Transaction, guild: int) -> Server:
    row = await tx.one("SELECT settings, season FROM servers WHERE guild = ?", guild)
    stored, season = (json.loads(row[0]), row[1]) if row else ({}, 0)
    settings = Settings(**stored | {"channels": tuple(stored.get("channels", ()))})
    rows = await tx.run("SELECT channel, rules FROM channel_rules WHERE guild = ?", guild)
    return Server(settings, season, {at: read_rules(json.loads(text)) for at, text in rows})


async def save_settings(tx: Transaction, guild: int, settings: Settings) -> None:
    await tx.insert(
        "servers (guild, settings)",
        [(guild, json.dumps(asdict(settings)))],
        "ON CONFLICT (guild) DO UPDATE SET settings = excluded.settings",
    )


async def save_rules(tx: Transaction, guild: int, channel: int, rules: Rules | None) -> None:
    """Give a channel rules of its own, or with None let it follow the server again."""
    await tx.run("DELETE FROM channel_rules WHERE guild = ? AND channel = ?", guild, channel)
    if rules:
        row = guild, channel, json.dumps(write_rules(rules))
        await tx.insert("channel_rules (guild, channel, rules)", [row])


async def start_season(tx: Transaction, guild: int, settings: Settings, at: int = 0) -> None:
    """Reset a server. Without a time, each wallet's reset is dated when it is next used."""
    await save_settings(tx, guild, settings)
    await tx.run(
        "UPDATE servers SET season = season + 1, season_chips = ?, season_at = ? WHERE guild = ?",
        settings.starting_chips,
        at,
        guild,
    )


async def record_action(
    tx: Transaction,
    guild: int,
    at: int,
    manager: int,
    action: str,
    target: int | None,
    facts: Mapping[str, object],
) -> None:
    await tx.insert(
        "actions (guild, at, manager, action, target, facts)",
        [(guild, at, manager, action, target, json.dumps(facts))],
    )


async def newest_player(tx: Transaction, guild: int) -> int | None:
    found: int | None = await tx.value("SELECT MAX(id) FROM players WHERE guild = ?", guild)
    return found


async def people(tx: Transaction, guild: int, newest: int, most: int) -> list[int]:
    """Return the numbers of some players who are not erased, up to the number `newest`."""
    sql = "SELECT id FROM players WHERE guild = ? AND user_id IS NOT NULL AND id <= ? LIMIT ?"
    return [player for (player,) in await tx.run(sql, guild, newest, most)]


async def start_afresh(tx: Transaction, guild: int, now: int) -> None:
    """Drop what managers set and did. The new season gives the erased their starting chips."""
    await tx.run("DELETE FROM channel_rules WHERE guild = ?", guild)
    await tx.run("DELETE FROM actions WHERE guild = ?", guild)
    await start_season(tx, guild, Settings())
    await meta.put(tx, f"{meta.ERASED_SERVER}{guild}", str(now))
