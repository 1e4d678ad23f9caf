"""The one real ping that a player gets before their turn runs out. Edits notify nobody."""

from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import discord

from bot.casino.clock import Clock, Timer
from bot.casino.live_table import LiveTable
from bot.casino.table_runner import TableRunner
from bot.engine.table import Table, Turn
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.ui.text import countdown

_NOTICE_SECONDS = 20


class _Watched(NamedTuple):
    turn: Turn
    timer: Timer


class Reminders:
    def __init__(self, client: discord.Client, tables: TableRunner, clock: Clock) -> None:
        self._client = client
        self._tables = tables
        self._clock = clock
        self._watched: WeakKeyDictionary[LiveTable, _Watched] = WeakKeyDictionary()

    def follow(self, live: LiveTable) -> None:
        """Tidy away a ping whose turn is over, and set the next."""
        turn, watched = _running_turn(live.state), self._watched.get(live)
        if watched and watched.turn == turn:
            return
        if watched:
            self._watched.pop(live).timer.cancel()
        if live.ping:
            ping, live.ping = live.ping, None
            self._clock.start(self._tidy(live, ping))
        if turn and turn.deadline and live.state.live:
            notice = min(_NOTICE_SECONDS, live.state.live.rules.turn_seconds / 2)
            wait = max((turn.deadline - self._clock.now()) / 1000 - notice, 0)
            timer = self._clock.later(wait, partial(self._ping, live, turn))
            self._watched[live] = _Watched(turn, timer)

    async def _ping(self, live: LiveTable, turn: Turn) -> None:
        player = live.players.get(turn.player)
        if _running_turn(live.state) != turn or not player or not player.user:
            return
        text = (
            f"<@{player.user}>, it's your move at table {live.address.number}. "
            f"Time is up {countdown(turn.deadline or 0)}."
        )
        only_them = discord.AllowedMentions.none()
        only_them.users = [discord.Object(player.user)]
        where = self._client, live.address.channel, f"{live.address}{turn}"
        for _ in range(2):  # if the first reply was lost, the second try only learns the ping's id
            try:
                ping = await posts.post(*where, content=text, allowed_mentions=only_them)
            except TROUBLE as error:
                if posts.is_final(error):
                    return
            else:
                if _running_turn(live.state) == turn:
                    live.ping = ping.id
                    await self._tables.save_messages(live)
                else:
                    await self._tidy(live, ping.id)
                return

    async def _tidy(self, live: LiveTable, ping: int) -> None:
        await posts.delete(self._client, live.address.channel, ping)
        await self._tables.save_messages(live)


def _running_turn(table: Table) -> Turn | None:
    if table.round and table.round.rules.pace == "turns" and not table.paused_until:
        return next((turn for turn in table.turns if turn.deadline), None)
    return None
