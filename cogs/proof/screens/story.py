"""A finished round, told move by move."""

from collections.abc import Callable, Container, Iterator, Mapping

import discord

from bot.cards import Card
from bot.casino.place_names import table_name
from bot.engine import Box, Round, signed
from bot.engine.events import BetPlaced, DealerPlayed, Dealt, Settled
from bot.engine.narration import narrate
from bot.engine.payout import SideResult, hand_result, insurance_net, outcome_name, side_bets
from bot.engine.transcript import replay_round
from bot.ui import limits
from bot.ui.images.card_emojis import CardEmojis, text_cards
from bot.ui.text import length, named
from bot.ui.theme import FELT
from bot.words import Language, Message, Text, joined, msg
from cogs.proof.logic.rounds import PastRound


def story_embed(past: PastRound, cards: CardEmojis, say: Language) -> discord.Embed:
    """Tell a round. If it is too long, cards become text, and then others' moves are left out."""
    names = {player: named(name) for player, name in past.names.items()}
    for write in (cards.write, text_cards):
        story = say(joined(_story(past, names, past.names, write), "\n"))
        if length(story) <= limits.DESCRIPTION:
            break
    else:
        places = {player: place for place, player in enumerate(names, start=1)}
        seats = {player: msg("Seat {number}", number=place) for player, place in places.items()}
        mine = msg("You were in seat {number}.", number=places[past.me]) if past.me else None
        note = joined([mine, msg("The file from **Verify** has every seat's moves.")])
        story = say(
            joined([joined(_story(past, seats, [past.me], text_cards), "\n"), note], "\n\n")
        )
    title = msg("{table}, round {number}", table=table_name(past.address), number=past.number)
    return discord.Embed(title=say(title), description=story, colour=FELT)


def _story(
    past: PastRound,
    names: Mapping[int, Text],
    players: Container[int | None],
    write: Callable[[list[Card]], str],
) -> Iterator[Message | None]:
    """Yield what the dealer and these players did, and what they bet."""
    for event, before, after in replay_round(past.lines):
        boxes = [box for box in after.boxes if box.player in players] if before is None else []
        for box in boxes:
            yield narrate(BetPlaced(box.bet, 0), None, None, names.__getitem__)
        if isinstance(event, Settled) and event.player in players:
            yield from _results(names[event.player], after.box(event.player), after)
        if isinstance(event, Dealt | DealerPlayed) or getattr(event, "player", 0) in players:
            yield narrate(event, before, after, names.__getitem__, lambda card: write([card]))
        for box in boxes:
            for side in side_bets(box, after):
                yield _side_bet(names[box.player], side)


def _results(name: Text, box: Box | None, round_: Round) -> Iterator[Message]:
    """Yield how each hand and any insurance ended, unless the round's net says it all."""
    if not box or not (len(box.hands) > 1 or box.insurance or box.bet.total > box.bet.main):
        return
    for number, hand in enumerate(box.hands, start=1):
        outcome, won = hand_result(hand, round_)
        how, net = outcome_name(outcome), signed(won)
        if len(box.hands) > 1:
            yield msg(
                "{name}'s hand {number}: {outcome}, {net}.",
                name=name,
                number=number,
                outcome=how,
                net=net,
            )
        else:
            yield msg("{name}'s hand: {outcome}, {net}.", name=name, outcome=how, net=net)
    if box.insurance:
        yield msg("{name}'s insurance: {net}.", name=name, net=signed(insurance_net(box, round_)))


def _side_bet(name: Text, side: SideResult) -> Message:
    bet, net = side.name, signed(side.net)
    if not side.line:
        return msg("{name}'s {side_bet}: lost, {net}.", name=name, side_bet=bet, net=net)
    line = side.line.name
    return msg("{name}'s {side_bet}: {line}, {net}.", name=name, side_bet=bet, line=line, net=net)
