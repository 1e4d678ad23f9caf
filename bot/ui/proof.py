"""A finished round, told move by move or checked against its commitment."""

import io
import json

import discord

from bot.casino.records import PastRound
from bot.engine.events import Hinted, RoundEnded
from bot.engine.narration import narrate
from bot.engine.transcript import replay_round, transcript
from bot.engine.verify import Checked, Mismatch, verify_round
from bot.ui.picture import FELT
from bot.ui.text import counted, length, named


def story_embed(past: PastRound) -> discord.Embed:
    """Tell a round. If it is too long, other players' moves are left out."""
    told = [
        (
            getattr(event, "player", past.me),
            narrate(event, before, after, lambda p: named(past.names[p]), "`{}`".format),
        )
        for event, before, after in replay_round(past.lines)
        if not isinstance(event, RoundEnded | Hinted)
    ]
    lines = [line for _, line in told]
    if length("\n".join(lines)) > 4000:
        mine = "\n".join(line for player, line in told if player == past.me)
        lines = [
            mine.replace(named(past.names[past.me or 0]), "**You:**"),
            "The proof has every seat's moves.",
        ]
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
    embed.set_footer(text="Check it without trusting this bot: cutcard verify FILE")
    document = json.dumps(transcript(past.channel, past.table, past.lines), indent=1)
    filename = f"cutcard-table{past.table}-round{past.number}.json"
    return embed, discord.File(io.BytesIO(document.encode()), filename)


def _why(checked: Checked) -> str:
    sealed = (
        "Before the bets, the table showed a commitment: a fingerprint of a secret number. "
        "The secret is now revealed, and it matches."
        if checked.announced
        else "The revealed secret matches the round's commitment. **That commitment was not shown "
        "before the bets**, as on a new table's first round, so it can't prove that the secret "
        "was chosen first. From the next round on, it can."
    )
    return (
        f"- {sealed}\n"
        f"- All {counted(len(checked.round.drawn), 'card')} follow from that secret and from the "
        "bets' ids and seeds, so none was changed once the bets were in.\n"
        "- Every move was legal, and every payout is right.\n\n"
        "It does not prove that nobody looked: whoever hosts the bot can see the cards."
    )
