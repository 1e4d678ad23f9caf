"""Telling the second tap of a double tap from a press that was meant.

A second tap that comes before the table is redrawn carries the old id, and is stale. One that comes
just after lands on whichever button has taken the place. The layout makes that harmless where it
can. This catches the rest: the same move on the next split hand, a move after the insurance
question, Again after an instant blackjack, Hint after Again, and buttons that shift as the message
changes height.
"""

import re
from collections import OrderedDict
from typing import NamedTuple

import discord

from bot.engine.hands import Move
from bot.ui.buttons import read_id
from bot.ui.routing.context import Context

_GAP_MS = range(100, 850)  # from tap to tap; a new picture cannot be under a finger any sooner
_MOST_KEPT = 2000
# Nobody means these just after another press. Join would only answer "you have a seat", and a
# hint takes its decision off the player's record.
_NEVER_MEANT = {Move.SURRENDER, "join", "hint"}
_COSTLY = {*Move, *_NEVER_MEANT, "again", "leave", "take-back", "bet"}
# After these, the layout cannot keep a costly button from taking the place.
_UNSAFE_AFTER = {Move.INSURE, Move.DECLINE, Move.SURRENDER, "join", "leave", "take-back"}
_MAY_MOVE_THE_TABLE = {"again", "join"}  # to a new message, any of whose buttons may be hit
_SAFE_LINE = 40  # characters that never wrap on a phone
_UNSEEN = re.compile(r"<:\w+:\d+>|[*`\\]")


class _Bet(NamedTuple):
    at: int
    table: tuple[int | None, int]  # its channel and number
    message: int


class DoubleTaps:
    def __init__(self) -> None:
        self._last: OrderedDict[tuple[int, int], tuple[int, str, str]] = OrderedDict()
        self._bets: OrderedDict[int, _Bet] = OrderedDict()  # by user

    async def drops_second(self, ctx: Context) -> bool:
        """Acknowledge a second tap on a table, and say whether this press was one."""
        return self._is_second(ctx.interaction) and await _drop(ctx)

    async def drops_hasty(self, ctx: Context) -> bool:
        """Acknowledge a press that came too soon to be meant, and say whether this was one."""
        return self._is_hasty(ctx.interaction) and await _drop(ctx)

    def _is_second(self, press: discord.Interaction) -> bool:
        """Note a press on a table, and say whether it is a second tap that must do nothing."""
        first = self._last.pop(_key(press), None)
        action, numbers = read_id(str(press.data and press.data.get("custom_id")))
        action = action.removesuffix("-with").removeprefix("t-")  # "t-" is a tournament's table
        embeds = press.message.embeds if press.message else []
        at, picture = press.id >> 22, (embeds[0].description or "") if embeds else ""
        if first and at - first[0] in _GAP_MS and action in _COSTLY and picture != first[2]:
            _, first_action, first_picture = first
            if first_action in _UNSAFE_AFTER or action in (first_action, *_NEVER_MEANT):
                return True
            if _may_have_shifted(first_picture, picture):
                return True
        if self._follows_a_move(press, action, numbers[0]):
            return True
        self.note(press, action, picture)
        return False

    def _follows_a_move(self, press: discord.Interaction, action: str, table: int) -> bool:
        """Say whether a costly press is on a table that the tap just before has moved down."""
        (user, message), at = _key(press), press.id >> 22
        bet = self._bets.pop(user, None)
        has_moved = bet and bet.table == (press.channel_id, table) and bet.message != message
        if bet and has_moved and at - bet.at in _GAP_MS and action in _COSTLY:
            return True
        if action in _MAY_MOVE_THE_TABLE:
            self._bets[user] = _Bet(at, (press.channel_id, table), message)
            if len(self._bets) > _MOST_KEPT:
                self._bets.popitem(last=False)
        return False

    def _is_hasty(self, press: discord.Interaction) -> bool:
        """Note a press on a quiz, and say whether it came too soon to have read a new question."""
        first = self._last.pop(_key(press), None)
        if first and (press.id >> 22) - first[0] in _GAP_MS:
            return True
        self.note(press)
        return False

    def note(self, press: discord.Interaction, action: str = "", picture: str = "") -> None:
        self._last[_key(press)] = press.id >> 22, action, picture
        if len(self._last) > _MOST_KEPT:
            self._last.popitem(last=False)


async def _drop(ctx: Context) -> bool:
    await ctx.acknowledge()
    return True


def _key(press: discord.Interaction) -> tuple[int, int]:
    return press.user.id, press.message.id if press.message else 0


def _may_have_shifted(before: str, after: str) -> bool:
    """Say whether a table's message may have changed height between two of its texts."""
    old, new = before.splitlines(), after.splitlines()
    if [line.count("#") for line in old] != [line.count("#") for line in new]:
        return True
    return any(
        len(_UNSEEN.sub("", line)) > _SAFE_LINE or line.startswith(("## ", "### "))
        for line in old + new
    )
