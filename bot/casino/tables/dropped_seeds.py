"""Seeds that were for a seal from before the bot started, kept until their players are told."""

from bot.casino.request import Request
from bot.casino.tables.live_table import LiveTable
from bot.engine.seals import coming_seal
from bot.words import Message, msg


class DroppedSeeds:
    def __init__(self) -> None:
        self._rounds: dict[tuple[int, int], int] = {}  # by server and user

    def add(self, live: LiveTable) -> None:
        """Note every seed for the next round of a table that is about to be resealed."""
        state, guild = live.state, live.address.guild
        seal = coming_seal(state, live.offered or state.rules)
        waiting = {number for number in live.seeds if live.has_seed(number, seal)}
        for number in waiting | {bet.player for bet in state.bets if bet.seed}:
            if (player := live.players.get(number)) and player.user:
                self._rounds[guild, player.user] = state.next_seal.round

    def take(self, request: Request) -> Message | None:
        """Return what to tell a player whose seed was dropped, once."""
        if number := self._rounds.pop((request.guild, request.user), None):
            return msg(
                "Your seed for round {number} was dropped, because the bot restarted and "
                "sealed that round again. You can set a new seed in Verify, between rounds.",
                number=number,
            )
        return None
