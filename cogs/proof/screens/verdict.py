"""Verify: a finished round as it was checked, what that proves, and the next round's seal."""

import io
import json
from collections.abc import Callable, Iterable, Iterator

import discord

from bot.cards import Card
from bot.casino.parsing.stakes import MAX_SEED_LENGTH
from bot.casino.place_names import table_name
from bot.engine import Round, signed
from bot.engine.pinning import Pin, pin
from bot.engine.score import score
from bot.engine.transcript import transcript
from bot.engine.verify import Checked, Mismatch, verify_round
from bot.ui import forms, limits
from bot.ui.buttons import Button, button
from bot.ui.images.card_emojis import CardEmojis, text_cards
from bot.ui.text import length, short_name
from bot.ui.theme import FELT
from bot.words import Language, Message, joined, msg, msg_in
from cogs.proof.logic.rounds import PastRound
from cogs.proof.logic.seeds import Coming

NOT_YOURS = msg("You weren't in that round. `/blackjack history` has your own.")
_ADDS_UP = msg("**Proved:** the cards follow from the seal, and every move and payout is right.")
_NOT_PROVED = {
    Pin.NO_SEED: msg(
        "**Not proved:** that the host didn't pick this deal, as it had no seed of yours."
    ),
    Pin.EARLY_SEED: msg(
        "**Not proved:** that the host didn't pick this deal, as your seed came before the seal."
    ),
    Pin.OTHER_SEEDS: msg(
        "**Not proved:** that the host didn't pick this deal, as another seat set a seed too."
    ),
    Pin.OLD_SCHEME: msg(
        "**Not proved:** that the host didn't pick this deal, as it used an older, weaker seal."
    ),
}


def verdict(
    past: PastRound, coming: Coming | None, cards: CardEmojis, say: Language
) -> discord.Embed:
    try:
        embed = _checked(past, verify_round(*past.address[1:], past.lines), cards, say)
    except Mismatch as mismatch:
        title = msg(
            "❌ {table}, round {number} does not check out",
            table=table_name(past.address),
            number=past.number,
        )
        # The place is for the host, so it is in English, just as `cutcard verify` words it.
        text = msg(
            "The record contradicts itself at {place}. Show this to the bot's host.",
            place=str(mismatch),
        )
        embed = discord.Embed(title=say(title), description=say(joined([_absent(past), text])))
    if coming:
        _add_next_seal(embed, coming, say)
    return embed


def transcript_file(past: PastRound) -> discord.File:
    document = json.dumps(transcript(*past.address[1:], past.lines), indent=1)
    where = str(table_name(past.address, in_sentence=True)).replace(" ", "")
    filename = f"cutcard-{where}-round{past.number}.json"
    return discord.File(io.BytesIO(document.encode()), filename)


def seed_buttons(table: int, coming: Coming | None, say: Language) -> list[Button]:
    if not (coming and coming.seal):
        return []
    return [button(say(msg_in("button", "Set seed")), "seed", table, coming.mark)]


def seed_form(table: int, mark: int, say: Language) -> discord.ui.Modal:
    field = forms.Field(
        "seed",
        say(msg("Seed")),
        say(msg("Words that you haven't used before. They go into the next round's shuffle.")),
        longest=MAX_SEED_LENGTH,
    )
    return forms.form(say(msg("Set your seed")), "seed-set", table, mark, fields=[field])


def seed_is_set(coming: Coming) -> Message:
    done = msg(
        "Your seed is set for **round {number} at {table}**. Keep it, and this seal:",
        number=coming.round,
        table=table_name(coming.address, in_sentence=True),
    )
    then = msg(
        "Play that round, and see that `/blackjack verify` shows the same seal. To check without "
        "trusting this bot, give its file, the seal and your seed to `cutcard verify`."
    )
    return joined([done, f"`{coming.seal}`", then], "\n")


def _checked(past: PastRound, checked: Checked, cards: CardEmojis, say: Language) -> discord.Embed:
    round_ = checked.round
    pinning = pin(checked, {bet.seed for bet in round_.bets if bet.player == past.me})
    for write in (cards.write, text_cards):
        parts = [
            _absent(past),
            joined(_hands(past, round_, write), "\n"),
            joined(_proved(pinning, alone=len(round_.boxes) == 1), "\n"),
        ]
        if length(text := say(joined(parts, "\n\n"))) <= limits.DESCRIPTION:
            break
    embed = discord.Embed(title=say(_title(past, pinning)), description=text, colour=FELT)
    name = msg("Its seal")
    if checked.replaced and checked.replaced[-1].by_restart:
        name = msg("Its seal, renewed when the bot restarted")
    elif checked.replaced:
        name = msg("Its seal, renewed when the rules changed")
    return embed.add_field(name=say(name), value=f"`{checked.seal.commitment}`", inline=False)


def _absent(past: PastRound) -> Message | None:
    return None if past.me else NOT_YOURS


def _title(past: PastRound, pinning: Pin) -> Message:
    table, number = table_name(past.address), past.number
    if not past.me:
        return msg("{table}, round {number}: not your round", table=table, number=number)
    if pinning is Pin.PINNED:
        return msg("✅ {table}, round {number}: your seed is in", table=table, number=number)
    return msg("{table}, round {number}: partly proved", table=table, number=number)


def _hands(
    past: PastRound, round_: Round, write: Callable[[Iterable[Card]], str]
) -> Iterator[Message]:
    def shown(hand: Iterable[Card]) -> str:
        return f"{write(hand)} {score(hand).total}"

    yield msg("{cards} · Dealer", cards=shown(round_.dealer))
    for box in round_.boxes:
        hands, net = ", ".join(shown(hand.cards) for hand in box.hands), signed(box.net)
        if box.player == past.me:
            yield msg("{cards} · **You** {net}", cards=hands, net=net)
        else:
            name = short_name(past.names[box.player])
            yield msg("{cards} · {name} {net}", cards=hands, name=name, net=net)


def _proved(pinning: Pin, alone: bool) -> tuple[Message, Message]:
    if pinning is not Pin.PINNED:
        return _ADDS_UP, _NOT_PROVED[pinning]
    proved = msg(
        "**Proved:** if you saw this seal before you chose your seed, "
        "nobody could pick or change the order of the cards."
    )
    if alone:
        return proved, msg(
            "**Not proved:** that the shoe held the right cards, or that nobody looked, "
            "as the bot's host can see them."
        )
    return proved, msg(
        "**Not proved:** that the shoe held the right cards, or that no other seat knew their "
        "order, as the bot's host can see it."
    )


def _add_next_seal(embed: discord.Embed, coming: Coming, say: Language) -> None:
    """Give the seal a field to itself, so that copying the field takes nothing else."""
    name = msg("Next seal, for round {number}", number=coming.round)
    if coming.resealed:
        name = msg("New seal for round {number}, as the rules changed", number=coming.round)
    elif coming.after_restart:
        name = msg("New seal for round {number}, as the bot restarted", number=coming.round)
    value = (
        f"`{coming.seal}`" if coming.seal else say(msg("It is made when the round in play ends."))
    )
    embed.add_field(name=say(name), value=value, inline=False)
    if coming.has_my_seed:
        note = msg("Your seed is set for that round.")
    else:
        note = msg(
            "A seal locks the shuffle. Copy it, then set a seed, "
            "so nobody can pick the order of the cards."
        )
    embed.set_footer(text=say(note))
