"""A table as one embed. A crowded table gets more compact, and never loses a hand."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import discord

from bot.cards import Card
from bot.engine.chips import CHIP, chips, signed
from bot.engine.payout import is_even_money
from bot.engine.round import Phase, Round, next_shoe
from bot.engine.score import is_natural, score
from bot.engine.shoe import Shoe, cut_card
from bot.engine.table import Table
from bot.store.servers import Settings
from bot.store.tables import Player
from bot.ui.images.card_emojis import CardEmojis, text_cards
from bot.ui.reports.rules_text import one_line
from bot.ui.table.hands import Style, box_text, dealer_text
from bot.ui.text import countdown, counted, length, listed, named, plain
from bot.ui.theme import EVEN, FELT, LOST, WON

_DESCRIPTION_LIMIT = 4096
_ROOM_WITH_FIELDS = 5700  # of 6,000: the title, the footer and the fields' names take the rest
_MARKERS = "🟢🔵🟣🟠🔴🟡🟤⚪🟩🟦🟪🟧🟥🟨🟫⬜💚💙💜🧡💛🤎🤍🔷🔶"  # one for each table number

Names = Mapping[int, str]


def table_embed(
    table: Table, players: Mapping[int, Player], emojis: CardEmojis, settings: Settings
) -> discord.Embed:
    names = {number: named(player.name) for number, player in players.items()}
    round_ = None if table.gathering else table.round
    number = round_.number if round_ else table.next_seal.round
    status = _status(table, round_, names, players, settings)
    embed = discord.Embed(
        title=f"{_MARKERS[table.number - 1]} Table {table.number} · Round {number}",
        description=status,
        colour=_colour(round_),
    )
    embed.set_footer(text=_footer(table, round_))
    if not round_:
        return embed
    awaited = [box.player for box in round_.awaited]
    for style in _styles(round_, emojis):
        dealer = dealer_text(round_, style)
        boxes = [
            box_text(box, round_, names[box.player], box.player in awaited, style)
            for box in round_.boxes
        ]
        before = _overtaken(table, names, None if style.write is _bare_cards else players)
        whole = "\n".join([*before, dealer, *boxes, status])
        if length(whole) <= _DESCRIPTION_LIMIT:
            embed.description = whole
            return embed
    # Too much for a description even in the barest style. A field for each seat adds room.
    for seat, text in enumerate(boxes, start=1):
        embed.add_field(name=f"Seat {seat}", value=text, inline=False)
    if length(whole) > _ROOM_WITH_FIELDS:
        names = dict.fromkeys(names, "another")
        names |= {box.player: f"Seat {seat}" for seat, box in enumerate(round_.boxes, start=1)}
        status = _status(table, round_, names, players, replace(settings, unit=""))
    embed.description = "\n".join([*_overtaken(table, names, None), dealer, status])
    return embed


def _styles(round_: Round, emojis: CardEmojis) -> Iterator[Style]:
    hands = sum([len(box.hands) for box in round_.boxes])
    write = emojis.pictures if emojis.ready else text_cards
    if hands <= 8:
        yield Style(write, "#" if hands <= 4 and emojis.ready else "###")
    yield Style(write)
    yield Style(text_cards)
    yield Style(_bare_cards)


def _bare_cards(cards: Iterable[Card | None]) -> str:
    return f"`{' '.join(str(card or '??') for card in cards)}`"


def _colour(round_: Round | None) -> int:
    if not round_ or round_.phase is not Phase.ENDED:
        return FELT
    best = max([box.net for box in round_.boxes])
    return WON if best > 0 else LOST if best < 0 else EVEN


def _status(
    table: Table,
    round_: Round | None,
    names: Names,
    players: Mapping[int, Player],
    settings: Settings,
) -> str:
    lines = []
    if round_ and round_.phase is Phase.ENDED:
        lines += _results(table, round_, names, players, settings)
    if table.paused_until:
        ends = countdown(table.paused_until)
        lines.append(f"### ⏸️ Paused\nA press resumes play. Otherwise the round ends {ends}.")
    elif table.live:
        lines.append(_awaiting(table, table.live, names))
    if table.bets or not round_:
        lines.append(_betting(table, names))
    return "\n".join(lines)


def _results(
    table: Table, round_: Round, names: Names, players: Mapping[int, Player], settings: Settings
) -> list[str]:
    alone = len(round_.boxes) == 1
    lines, broke = [] if alone else ["### Results"], False
    for box in round_.boxes:
        player, net = players[box.player], box.net
        mark = "🏆" if net > 0 else "💸" if net else "🤝"
        result = f"{mark} {names[box.player]} {signed(net) if net else 'breaks even'}"
        lines.append(f"### {result}" if alone else result)
        if player.user:
            balance = f"balance {chips(player.balance)} {plain(settings.unit)}"
            lines[-1] += f"\nNew {balance}" if alone else f" · {balance}"
            broke |= player.balance < table.rules.min_bet * CHIP and box.player not in table.stakes
    return [*lines, f"Out of chips? {settings.how_to_get_chips}"] if broke else lines


def _awaiting(table: Table, round_: Round, names: Names) -> str:
    awaited, due = round_.awaited, f"Time is up {countdown(table.deadline or 0)}."
    who = listed([names[box.player] for box in awaited])
    if round_.phase is Phase.INSURANCE:
        cost = chips(awaited[0].bet.main // 2) if len(awaited) == 1 else "half the bet"
        offer = f"it costs {cost}, and pays 2:1 if the dealer has blackjack."
        if all(is_even_money(box, round_) for box in awaited):
            offer = "even money wins your bet for sure. Decline, and you win 3:2 or tie."
        return f"### ⏳ Insurance?\n{who}: {offer} {due}"
    if len(awaited) > 2:
        return f"### ⏳ {len(awaited)} players to move\n{who}. {due}"
    if len(awaited) == 1 and len(awaited[0].hands) > 1:
        return f"### ⏳ {who} to move, hand {(awaited[0].active or 0) + 1}\n{due}"
    return f"### ⏳ {who} to move\n{due}"


def _betting(table: Table, names: Names) -> str:
    bets = ", ".join([f"{names[bet.player]} {chips(bet.total)}" for bet in table.bets])
    if table.live:
        return f"Dealt in after this round: {bets}"
    if bets:
        text = f"### Bets on round {table.next_seal.round}\n{bets}"
        if table.paused_until:
            return text
        due = countdown(table.deadline or 0)
        due += "" if table.gathering else ", or once everyone seated has bet"
        return f"{text}\n⏳ Press **Bet** to join. Cards come {due}."
    seated = listed([names[seat.player] for seat in table.seats])
    return (
        f"{f'{seated} opened this table' if seated else 'This table is open'}. "
        f"Press **Bet** to take one of its {counted(table.rules.seats, 'seat')}.\n"
        f"Cards come {counted(table.rules.bet_seconds, 'second')} after the first bet."
    )


def _overtaken(table: Table, names: Names, players: Mapping[int, Player] | None) -> list[str]:
    """Tell the round that this one's deal took off the screen at once, if it did.

    Without `players` there is room only for the nets.
    """
    if not (round_ := table.overtaken):
        return []
    dealer = "blackjack" if is_natural(round_.dealer) else score(round_.dealer).total
    head = f"Round {round_.number}: dealer {_bare_cards(round_.dealer)} {dealer}"
    if players is None:
        return [" · ".join([head, *[f"{names[b.player]} {signed(b.net)}" for b in round_.boxes]])]
    lines = [head]
    for box in round_.boxes:
        hands = ", ".join([f"{_bare_cards(hand.cards)} {hand.score.total}" for hand in box.hands])
        balance = f" · balance {chips(players[box.player].balance)}" if table.live else ""
        lines.append(f"{names[box.player]} {hands} · **{signed(box.net)}**{balance}")
    return lines


def _footer(table: Table, round_: Round | None) -> str:
    rules = table.live.rules if table.live else table.rules
    coming = next_shoe(table.round, rules)
    shuffle = f"shuffle at {cut_card(rules)}"
    if coming is Shoe.fresh(rules.decks):
        shuffle = "shuffle before the next round" if round_ else "freshly shuffled"
    left = round_.shoe.size if round_ else coming.size
    # The commitment is in two halves, so that a phone can wrap it.
    number, commitment = table.next_seal.round, table.next_seal.commitment
    return (
        f"{one_line(rules)}.\n{counted(left, 'card')} left, {shuffle}.\n"
        f"Round {number}'s commitment: {commitment[:32]} {commitment[32:]}"
    )
