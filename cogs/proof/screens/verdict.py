"""Verify: a finished round as it was checked, what that proves, and the next round's seal."""

import io
import json
from collections.abc import Callable, Iterable, Iterator

import discord

from bot.cards import Card
from bot.casino.parsing.stakes import MAX_SEED_LENGTH
from bot.casino.place_names import table_name
from bot.engine import Round, signed
from bot.engine.hands import score
from bot.engine.proof import Order, Proof
from bot.engine.transcript import transcript
from bot.engine.verify import Mismatch
from bot.ui import forms, limits
from bot.ui.buttons import Button, button
from bot.ui.embeds import FELT
from bot.ui.images.card_emojis import CardEmojis, text_cards
from bot.ui.table.notes import as_typed
from bot.ui.text import length, short_name
from bot.words import Language, Message, joined, msg, msg_in
from cogs.proof.logic.rounds import PastRound
from cogs.proof.logic.seeds import Coming

NOT_YOURS = msg("You weren't in that round. `/blackjack history` has your own.")


def verdict(
    past: PastRound,
    proof: Proof | Mismatch,
    coming: Coming | None,
    cards: CardEmojis,
    say: Language,
) -> discord.Embed:
    if isinstance(proof, Mismatch):
        title = msg(
            "❌ {table}, round {number} does not check out",
            table=table_name(past.address),
            number=past.number,
        )
        # The place is for the host, so it is in English, just as `cutcard verify` words it.
        text = msg(
            "The record doesn't add up at {place}. Show this to the bot's host.",
            place=str(proof),
        )
        embed = discord.Embed(title=say(title), description=say(joined([_absent(past), text])))
    else:
        embed = _checked(past, proof, cards, say)
    if coming:
        _add_next_seal(embed, coming, say)
    return embed


def transcript_file(past: PastRound) -> discord.File:
    """Return the round's transcript, or an array of them if earlier rounds were checked too."""
    documents = [transcript(*past.address[1:], lines) for lines in past.with_earlier]
    text = json.dumps(documents if past.earlier else documents[0], indent=1)
    where = str(table_name(past.address, in_sentence=True)).replace(" ", "")
    rounds = f"rounds{documents[0]['round']}-" if past.earlier else "round"
    return discord.File(io.BytesIO(text.encode()), f"cutcard-{where}-{rounds}{past.number}.json")


def buttons(
    past: PastRound, proof: Proof | Mismatch, coming: Coming | None, user: int, say: Language
) -> list[Button]:
    _, channel, table = past.address
    offered = []
    if coming and coming.seal:
        offered.append(button(say(msg_in("button", "Set seed")), "seed", table, coming.mark))
    if isinstance(proof, Proof) and not (proof.checked.fresh_in or past.earlier):
        label = say(msg_in("button", "Check shoe"))
        offered.append(button(label, "past-shoe", user, channel, table, past.number))
    return offered


def seed_form(table: int, mark: int, say: Language) -> discord.ui.Modal:
    field = forms.Field(
        "seed",
        say(msg("Seed")),
        say(msg("Words that you haven't used before. They go into the next round's shuffle.")),
        longest=MAX_SEED_LENGTH,
    )
    return forms.form(say(msg("Set your seed")), "seed-set", table, mark, fields=[field])


def seed_is_set(coming: Coming, typed: str) -> Message:
    done = msg(
        "Your seed {seed} is set for **round {number} at {table}**. Keep it, and this seal:",
        seed=as_typed(typed),
        number=coming.round,
        table=table_name(coming.address, in_sentence=True),
    )
    then = msg(
        "Play that round, then check that `/blackjack verify` shows the same seal. To check "
        "without trusting this bot, give the round's file, the seal and your seed to `cutcard "
        "verify`."
    )
    return joined([done, f"`{coming.seal}`", then], "\n")


def _checked(past: PastRound, proof: Proof, cards: CardEmojis, say: Language) -> discord.Embed:
    checked, claims = proof.checked, joined(proof.claims(), "\n")
    for write in (cards.write, text_cards):
        hands = joined(_hands(past, checked.round, write), "\n")
        text = say(joined([_absent(past), hands, claims], "\n\n"))
        if length(text) <= limits.DESCRIPTION:
            break
    embed = discord.Embed(title=say(_title(past, proof)), description=text, colour=FELT)
    name = msg("This round's seal")
    if checked.replaced and checked.replaced[-1].by_restart:
        name = msg("This round's seal, renewed when the bot restarted")
    elif checked.replaced:
        name = msg("This round's seal, renewed when the rules changed")
    return embed.add_field(name=say(name), value=f"`{checked.seal.commitment}`", inline=False)


def _absent(past: PastRound) -> Message | None:
    return None if past.me else NOT_YOURS


def _title(past: PastRound, proof: Proof) -> Message:
    table, number = table_name(past.address), past.number
    if not past.me:
        return msg("{table}, round {number}: not your round", table=table, number=number)
    if proof.is_full:
        return msg("✅ {table}, round {number}: fully proved", table=table, number=number)
    if proof.order is Order.PINNED:
        return msg(
            "{table}, round {number}: order proved, shoe not proved", table=table, number=number
        )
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


def _add_next_seal(embed: discord.Embed, coming: Coming, say: Language) -> None:
    """Give the seal a field to itself, so that copying the field takes nothing else."""
    name = msg("Next seal, for round {number}", number=coming.round)
    if coming.resealed:
        name = msg("New seal for round {number}, because the rules changed", number=coming.round)
    elif coming.after_restart:
        name = msg("New seal for round {number}, because the bot restarted", number=coming.round)
    value = (
        f"`{coming.seal}`"
        if coming.seal
        else say(msg("The seal is made when the current round ends."))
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
