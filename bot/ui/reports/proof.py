"""A finished round, told move by move or checked against its commitment."""

import io
import json
from collections.abc import Container, Iterator, Mapping

import discord

from bot.casino.reports import PastRound
from bot.engine.chips import signed
from bot.engine.events import BetPlaced, DealerPlayed, Dealt, Hinted, RoundEnded
from bot.engine.narration import narrate
from bot.engine.payout import side_bets
from bot.engine.transcript import replay_round, transcript
from bot.engine.verify import Checked, Mismatch, verify_round
from bot.ui.text import counted, length, named
from bot.ui.theme import FELT

_ROOM = 4096


def story_embed(past: PastRound) -> discord.Embed:
    """Tell a round. If it is too long, other players' moves are left out."""
    names = {player: named(name) for player, name in past.names.items()}
    lines = list(_story(past, names, past.names))
    if length("\n".join(lines)) > _ROOM:
        seats = {player: f"Seat {seat}" for seat, player in enumerate(names, start=1)}
        lines = list(_story(past, seats, [past.me]))
        mine = f"You were in {seats[past.me].lower()}. " if past.me else ""
        lines.append(f"\n{mine}The file from **Verify** has every seat's moves.")
    title = f"Table {past.table}, round {past.number}"
    return discord.Embed(title=title, description="\n".join(lines), colour=FELT)


def proof(past: PastRound) -> tuple[discord.Embed, discord.File]:
    """Check a round, and return the verdict with the transcript."""
    where = f"Table {past.table}, round {past.number}"
    try:
        checked = verify_round(past.channel, past.table, past.lines)
    except Mismatch as mismatch:
        text = f"The record contradicts itself at {mismatch}. Show this to the bot's host."
        embed = discord.Embed(title=f"❌ {where} does not check out", description=text)
    else:
        embed = discord.Embed(
            title=f"✅ {where} checks out", description=_why(checked), colour=FELT
        )
        for name, value in (
            ("Commitment", checked.commitment),
            ("Secret", checked.secret.hex()),
            (f"Commitment for round {past.number + 1}", checked.next_commitment),
        ):
            embed.add_field(name=name, value=f"`{value}`", inline=False)
    embed.set_footer(
        text="To check without trusting this bot, copy the commitment before you bet, "
        "then run cutcard verify on the transcript."
    )
    document = json.dumps(transcript(past.channel, past.table, past.lines), indent=1)
    filename = f"cutcard-table{past.table}-round{past.number}.json"
    return embed, discord.File(io.BytesIO(document.encode()), filename)


def _story(
    past: PastRound, names: Mapping[int, str], players: Container[int | None]
) -> Iterator[str]:
    """Yield what the dealer and these players did, and what they bet."""
    for event, before, after in replay_round(past.lines):
        if isinstance(event, RoundEnded | Hinted):
            continue
        boxes = [box for box in after.boxes if box.player in players] if before is None else []
        for box in boxes:
            yield str(narrate(BetPlaced(box.bet, 0), None, None, names.__getitem__))
        if isinstance(event, Dealt | DealerPlayed) or getattr(event, "player", 0) in players:
            yield str(narrate(event, before, after, names.__getitem__, "`{}`".format))
        for box in boxes:
            for side in side_bets(box, after):
                result = f"{side.line.name if side.line else 'lost'}, {signed(side.net)}"
                yield f"{names[box.player]}'s {side.name}: {result}."


def _why(checked: Checked) -> str:
    sealed = (
        "Before the bets, the table showed a commitment: a fingerprint of a secret number. "
        "The secret is now revealed, and it matches."
        if checked.announced
        else "The revealed secret matches the round's commitment. **That commitment was not shown "
        "before the bets**, as on a new table's first round, so it can't prove that the secret "
        "was chosen first. A bet made while the table shows the commitment has that proof."
    )
    return (
        f"- {sealed}\n"
        f"- All {counted(len(checked.round.drawn), 'card')} follow from that secret and from the "
        "bets' ids and seeds, so none was changed once the bets were in.\n"
        "- Every move was legal, and every payout is right.\n\n"
        "It does not prove that nobody looked: whoever hosts the bot can see the cards."
    )
