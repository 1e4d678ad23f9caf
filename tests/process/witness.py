"""Holding every picture that players saw against what the database kept."""

from collections import Counter

from bot.engine.events import Dealt, Moved
from bot.engine.table import Table, evolve
from bot.store import event_log
from bot.store.connect import existing
from tests.process.sight import expected, read
from tests.store import commands


class Lost(AssertionError):
    """Something was shown that the database does not hold."""


class Witness:
    """Tables are keyed by (channel, number). Each look reads only what is new."""

    def __init__(self, discord, url):
        self._discord, self._url = discord, url
        self._states = {}  # every state of each table, by version
        self._compared = Counter()  # how many of each message's pictures
        self.names = {}
        self.moves = Counter()  # by table and name, without those that the table made for them
        self.tally = Counter()

    @property
    def tables(self):
        return {place: states[-1] for place, states in self._states.items()}

    async def catch_up(self):
        async with existing(self._url) as database:
            await database.read(self._read)

    async def compare(self):
        """Check each new picture, cards and all, against the log at the picture's version."""
        # Counted first, since a picture that comes during the reading may be ahead of it.
        channels = self._discord.world.channels.values()
        counts = {m: len(m.history) for channel in channels for m in channel.messages}
        await self.catch_up()
        for message, count in counts.items():
            start = self._compared[message]
            pictures = message.history[max(start - 1, 0) : count] if count > start else ()
            sights = list(filter(None, map(read, pictures)))
            for sight in sights:
                self._check(message.channel.id, sight)
            versions = [sight.version for sight in sights]
            assert versions == sorted(versions), f"{message} went back in time: {versions}"
            self.tally["pictures"] += sum(bool(p.components) for p in message.history[start:count])
            self._compared[message] = count

    def _check(self, channel, sight):
        states = self._states.get((channel, sight.table), ())
        if sight.version >= len(states):
            raise Lost(f"channel {channel} showed {sight}, but its log ends before that")
        if sight != (logged := expected(states[sight.version], self.names)):
            raise Lost(f"channel {channel} showed\n{sight}, but its log has\n{logged}")

    async def _read(self, tx):
        self.names = dict(await tx.run("SELECT id, name FROM players"))
        rows = await tx.run("SELECT channel, table_no, version FROM tables")
        versions = {(channel, number): version for channel, number, version in rows}
        for place, state in self.tables.items():
            if versions.get(place, 0) < state.version:
                raise Lost(f"table {place} had {state.version} events, and now has fewer")
        for place, version in versions.items():
            states = self._states.setdefault(place, [Table(*place)])
            for _, event in await event_log.read_all(tx, *place, len(states), version):
                states.append(evolve(states[-1], event))
                self._count(place, event)

    def _count(self, place, event):
        if isinstance(event, Dealt):
            self.tally["rounds"] += 1
            self.tally["shared rounds"] += len(event.bets) > 1
            self.tally["side bets"] += sum(len(bet.sides) for bet in event.bets)
        elif isinstance(event, Moved) and not event.forced:
            self.moves[place, self.names[event.player]] += 1
            self.tally["moves"] += 1
            self.tally["splits"] += event.move == "split"


async def sql(url, statement):
    async with existing(url) as database:
        return await database.read(lambda tx: tx.run(statement))


async def cutcard(url, *words):
    """Run a subcommand that must succeed, and return what it printed. Run one at a time."""
    status, out, errors = await commands.cutcard(url, *words)
    assert status == 0, f"cutcard {words[0]}: {out[-2000:]}{errors}"
    return out


async def verify(url, folder, channels):
    """Export these channels' logs and have `cutcard verify` check them. Return its verdict."""
    logs = [await cutcard(url, "export", "--channel", id_) for id_ in channels]
    (file := folder / "logs.jsonl").write_text("".join(logs), encoding="utf-8")
    return (await cutcard(url, "verify", file)).splitlines()[0]
