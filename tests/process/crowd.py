"""Players who know only what their screens show."""

import asyncio
import contextlib
import re

from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.loopback.fake import FakeDiscord
from tests.loopback.forked import ForkedBot
from tests.loopback.payloads import MANAGE_GUILD
from tests.loopback.screen import Button
from tests.process.sight import on_screen, read
from tests.process.unhurried import PATIENCE

MOVES = ("Hit", "Stand", "Double", "Surrender", "Insurance", "No insurance")


def patient_discord(**options):
    """A Discord that lets a busy machine answer late, and lets many shards log in at once.

    Its deadline, its rate limits and its schemas have tests of their own.
    """
    lenient = {"acknowledge_seconds": PATIENCE, "rate_limits": False, "openapi": False}
    discord = FakeDiscord(emojis=EMOJI_NAMES, **lenient, **options)
    discord.gateway.set_logins(1_000_000, max_concurrency=16)
    return discord


def cutcard_run(discord, folder, url, *, ready=True, **settings):
    env = {"DATABASE_URL": url, **settings}
    return ForkedBot(discord, "tests.process.unhurried", "run", cwd=folder, env=env, ready=ready)


async def manage(discord, channel, command, **options):
    await discord.until(lambda: discord.commands, PATIENCE)
    manager = discord.add_user("Manager", permissions=MANAGE_GUILD)
    sent = manager.command(channel, f"blackjack-admin {command}", **options)
    answer = await sent.answer(PATIENCE)
    await answer.until(lambda message: "saved" in message.text.lower(), PATIENCE)


async def press(user, message, button):
    """Press, and wait for the message to change."""
    changed = message.changed(PATIENCE)
    await user.press(message, button)
    await changed


async def deal(discord, user, channel, bet="100"):
    """Play until the user has a hand to hit or stand on, as a blackjack ends a round at once."""
    await discord.until(lambda: discord.commands, PATIENCE)
    await user.command(channel, "blackjack play", bet=bet)
    [table] = await discord.until(lambda: tables_of(user, channel), PATIENCE)
    while "Stand" not in table.labels:
        await press(user, table, "Again" if "Again" in table.labels else "No insurance")
    return table


def tables_of(user, channel):
    named = re.compile(rf"\b{user.name}\b")
    return [message for message in on_screen(channel).values() if named.search(message.text)]


def is_personal(channel):
    return not channel.guild.has_bot


def bet_button(table):
    """Return a table's Bet button, whether or not it is on show now."""
    return Button("Bet", table.button("Join").custom_id.replace("join", "bet"))


class Crowd:
    """In each channel, a table for each size in `parties`: a host, and friends who join them.

    A DM with the bot has one player.
    """

    def __init__(self, discord, channels, parties, random):
        self._discord, self._random = discord, random
        self._seats = []
        self.actions = 0
        self.on_lone_move = lambda interaction: None
        for channel in channels:
            for size in (1,) if channel.is_dm_with_bot else parties:
                first = len(discord.world.users)
                party = [discord.add_user(f"P{first + n}") for n in range(size)]
                for user in party:
                    user.has_installed = is_personal(channel)
                self._seats += [(user, party[0], channel) for user in party]

    @contextlib.asynccontextmanager
    async def playing(self):
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._play(*seat)) for seat in self._seats]
            yield
            for task in tasks:
                task.cancel()

    async def act(self, times):
        """Wait until the bot has acknowledged so many more of the crowd's actions."""
        goal = self.actions + times
        await self._discord.until(lambda: self.actions >= goal, PATIENCE)

    async def _play(self, user, host, channel):
        while True:
            await asyncio.sleep(self._random.uniform(0.02, 0.1))
            mine = tables_of(host, channel) or tables_of(user, channel)
            if mine:
                action = await self._choose(user, host, mine[0])
            else:
                action = self._command(user, channel) if user is host else None
            if action:
                await action
                self.actions += 1

    async def _choose(self, user, host, table):
        sight, luck = read(table.picture), self._random.random()
        if user.name in sight.awaited:
            moves = [label for label in table.labels if label.startswith(MOVES)]
            move = user.press(table, "Split" if "Split" in table.labels else self._pick(moves))
            if len(sight.stakes) == 1:
                self.on_lone_move(move)
            return move
        if user.name in sight.bets or (sight.awaited and luck < 0.9):
            return None
        if user.name in sight.nets and luck < 0.7:
            return user.press(table, "Again")
        if user is host and luck < 0.85:
            return self._command(user, table.channel)
        if luck > 0.95:
            return user.press(table, "Join")
        form = await user.press(table, bet_button(table))
        stakes = {"main": self._pick(["5", "25"]), "pairs": self._pick(["", "5"])}
        return form.modal and user.submit(form, stakes | {"trio": self._pick(["", "5"])})

    def _command(self, user, channel):
        side_bet = self._pick([{}, {"perfect_pairs": "5"}, {"21plus3": "5"}])
        return user.command(channel, "blackjack play", bet=self._pick(["5", "15"]), **side_bet)

    def _pick(self, choices):
        return self._random.choice(choices)
