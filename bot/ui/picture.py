"""A table as one embed. A crowded table gets more compact, and never loses a hand."""

from collections.abc import Iterable, Iterator, Mapping

import discord

from bot.cards import Card
from bot.engine.chips import CHIP, chips, signed
from bot.engine.round import Box, Phase, Round, next_shoe
from bot.engine.score import is_natural, score
from bot.engine.shoe import Shoe, cut_card
from bot.engine.table import Table
from bot.store.tables import Player
from bot.ui.faces import Faces, text_cards
from bot.ui.hands import Style, box_text, dealer_text
from bot.ui.rules_text import one_line
from bot.ui.text import countdown, counted, length, listed, named, plain

_DESCRIPTION_LIMIT = 4096
_ROOM_WITH_FIELDS = 5600  # the title, the footer and the fields' names take the rest
_MARKERS = "🟢🔵🟣🟠🔴🟡🟤⚪🟩🟦🟪🟧🟥🟨🟫⬜💚💙💜🧡💛🤎🤍🔷🔶"  # one for each table number
FELT, _GOLD, _RED, _GREY = 0x1F8B4C, 0xF1C40F, 0xC0392B, 0x95A5A6


def table_embed(
    table: Table, players: Mapping[int, Player], faces: Faces, unit: str
) -> discord.Embed:
    names = {number: named(player.name) for number, player in players.items()}
    round_ = None if table.gathering else table.round
    number = round_.number if round_ else table.next_seal.round
    embed = discord.Embed(
        title=f"{_MARKERS[table.number - 1]} Table {table.number} · Round {number}",
        colour=_colour(round_),
    )
    embed.set_footer(text=_footer(table, round_))
    status = _status(table, round_, names, players, unit)
    if not round_:
        embed.description = status
        return embed
    before = [_overtaken(table.overtaken, names)] if table.overtaken else []
    awaited = [box.player for box in round_.awaited]
    for style in _styles(round_, faces):
        dealer = dealer_text(round_, style)
        boxes = [
            box_text(b, round_, names[b.player], b.player in awaited, style) for b in round_.boxes
        ]
        text = "\n".join([*before, dealer, *boxes, status if style.heading else f"\n{status}"])
        if length(text) <= _DESCRIPTION_LIMIT:
            embed.description = text
            return embed
    # Too much for a description even in the barest style. Fields add room, up to 6,000 in all.
    embed.description = "\n".join([*before, dealer, "", status])
    for seat, text in enumerate(boxes, start=1):
        embed.add_field(name=f"Seat {seat}", value=text, inline=False)
    if length(embed.description) + sum(map(length, boxes)) > _ROOM_WITH_FIELDS:
        embed.description = "\n".join(
            [dealer, "", _status(table, round_, _seat_names(table), players, "")]
        )
    return embed


def _seat_names(table: Table) -> dict[int, str]:
    names = dict.fromkeys(table.players, "a new player")
    boxes = table.round.boxes if table.round else ()
    return names | {box.player: f"Seat {seat}" for seat, box in enumerate(boxes, start=1)}


def _styles(round_: Round, faces: Faces) -> Iterator[Style]:
    hands = sum([len(box.hands) for box in round_.boxes])
    write = faces.pictures if faces.ready else text_cards
    if hands <= 8:
        yield Style(write, "#" if hands <= 3 and faces.ready else "##")
    yield Style(write)
    yield Style(text_cards)
    yield Style(_bare_cards)


def _bare_cards(cards: Iterable[Card | None]) -> str:
    return f"`{' '.join(str(card or '??') for card in cards)}`"


def _colour(round_: Round | None) -> int:
    if not round_ or round_.phase is not Phase.ENDED:
        return FELT
    nets = [box.net for box in round_.boxes]
    return _GOLD if max(nets) > 0 else _RED if max(nets) < 0 else _GREY


def _status(
    table: Table,
    round_: Round | None,
    names: Mapping[int, str],
    players: Mapping[int, Player],
    unit: str,
) -> str:
    lines = []
    if round_ and round_.phase is Phase.ENDED:
        lines += [
            _result(box, names[box.player], players[box.player], unit) for box in round_.boxes
        ]
        poor = [
            box.player
            for box in round_.boxes
            if players[box.player].balance < table.rules.min_bet * CHIP
        ]
        if set(poor) - table.stakes.keys():
            lines.append("Out of chips? `/blackjack daily` has more.")
    if table.paused_until:
        lines.append(
            f"Paused. A move resumes play, or hands stand {countdown(table.paused_until)}."
        )
    elif round_ and round_.phase is not Phase.ENDED:
        lines.append(_awaiting(table, round_, names))
    if table.bets or not round_:
        lines.append(_betting(table, names))
    return "\n".join(lines)


def _result(box: Box, name: str, player: Player, unit: str) -> str:
    net = box.net
    what = f"{'wins' if net > 0 else 'loses'} **{signed(net)}**" if net else "breaks even"
    balance = f" · balance {chips(player.balance)} {plain(unit)}" if player.user else ""
    return f"{'🏆 ' * (net > 0)}{name} {what}{balance}"


def _awaiting(table: Table, round_: Round, names: Mapping[int, str]) -> str:
    awaited, due = round_.awaited, countdown(table.deadline or 0)
    who = listed([names[box.player] for box in awaited])
    if round_.phase is Phase.INSURANCE:
        cost = chips(awaited[0].bet.main // 2) if len(awaited) == 1 else "half the bet"
        return f"⏳ {who}: insurance? It costs {cost} and pays 2:1. Time is up {due}."
    if len(awaited) == 1 and len(awaited[0].hands) > 1:
        return f"⏳ {who} to move on hand {(awaited[0].active or 0) + 1}. Time is up {due}."
    return f"⏳ {who} to move. Time is up {due}."


def _betting(table: Table, names: Mapping[int, str]) -> str:
    bets = ", ".join([f"{names[bet.player]} {chips(bet.total)}" for bet in table.bets])
    if table.live:
        return f"Dealt in after this round: {bets}"
    if bets:
        due = "" if table.paused_until else f" Cards come {countdown(table.deadline or 0)}"
        sooner = "" if table.gathering else ", or as soon as everyone seated has bet"
        ending = f"{due}{sooner}." if due else ""
        return f"Bets on round {table.next_seal.round}: {bets}\n⏳ Press **Bet** to join.{ending}"
    seated = listed([names[seat.player] for seat in table.seats])
    return (
        f"{f'{seated} opened this table' if seated else 'This table is open'}. "
        f"Press **Bet** to sit down: it has {counted(table.rules.seats, 'seat')}.\n"
        f"Cards come {counted(table.rules.bet_seconds, 'second')} after the first bet."
    )


def _overtaken(round_: Round, names: Mapping[int, str]) -> str:
    """Tell the result that this round's deal took off the screen at once."""
    dealer = "blackjack" if is_natural(round_.dealer) else score(round_.dealer).total
    nets = ", ".join([f"{names[box.player]} {signed(box.net)}" for box in round_.boxes])
    return f"Round {round_.number}: dealer {_bare_cards(round_.dealer)} {dealer} · {nets}\n"


def _footer(table: Table, round_: Round | None) -> str:
    rules = table.live.rules if table.live else table.rules
    coming = next_shoe(table.round, rules)
    shoe = round_.shoe if round_ else coming
    if coming is Shoe.fresh(rules.decks):
        shuffle = "shuffle after this round" if round_ else "freshly shuffled"
    else:
        shuffle = f"shuffle at {cut_card(rules)}"
    seal = table.next_seal
    return (
        f"{one_line(rules)}\n{counted(shoe.size, 'card')} left · {shuffle}\n"
        f"Round {seal.round} is sealed: {seal.commitment}"
    )
