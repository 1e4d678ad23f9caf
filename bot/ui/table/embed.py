"""A table as one embed. A crowded table gets more compact, and never loses a hand.

A lone player's result takes the place of their stake's line, so the message keeps its height and
the buttons stay under the thumb.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import discord

from bot.cards import Card
from bot.casino.tables.live_table import LiveTable
from bot.engine import Bet, Box, Phase, Round, Rules, Table, chips, signed
from bot.engine.hands import is_natural
from bot.engine.round import next_shoe
from bot.engine.shoe import Shoe
from bot.store.shares import shares
from bot.ui import limits
from bot.ui.embeds import EVEN, LOST, TABLE_COLOURS, WON
from bot.ui.images.card_emojis import CardEmojis, card_text, text_cards
from bot.ui.table import seats
from bot.ui.table.notices import clock_line, insurance_offer, notices, voided
from bot.ui.table.seats import DOT, Style
from bot.ui.text import length, short_name
from bot.words import Language, Message, Text, joined, listed, msg, msg_in, plural

_MARKERS = "🟢🔵🟣🟠🔴🟡🟤⚪🟩🟦🟪🟧🟥🟨🟫⬜💚💙💜🧡💛🤎🤍🔷🔶"  # one for each table number
_MOST_LARGE_CARDS = 4  # that fit a phone's line under the largest heading, with owner and total
_MOST_HEADINGS = 10

Names = Mapping[int, Text]


def shown_round(table: Table) -> Round | None:
    """Return the round on show. A table that waits for friends has put its last one away."""
    return None if table.gathering else table.round


def _put_away(table: Table) -> Round | None:
    """Return the last round of a table that waits for friends, if its opener played in it."""
    is_theirs = table.round and table.seats and table.round.box(table.seats[0].player)
    return table.round if is_theirs else None


def lone_box(table: Table) -> Box | None:
    """Return the hand on show, if its player has the table to themselves."""
    round_ = shown_round(table)
    if round_ and len(round_.boxes) == 1:
        (box,) = round_.boxes
        if all(seat.player == box.player for seat in table.seats):
            return box
    return None


def table_embed(
    live: LiveTable,
    emojis: CardEmojis,
    say: Language,
    hint: Text | None = None,
    unseen: Round | None = None,
) -> discord.Embed:
    """Draw a table. `hint` is for a lone player, and takes the place of their side bets.

    `unseen` is the round before, if the next deal came before its result was on screen.
    """
    table, round_, alone = live.state, shown_round(live.state), lone_box(live.state)
    names = {number: short_name(player.name) for number, player in live.players.items()}
    title = joined([msg("Table {table}", table=table.number), alone and names[alone.player]], DOT)
    back, felt = looks(live)
    embed = discord.Embed(
        title=f"{_MARKERS[table.number - 1]} {say(title)}", colour=colour(round_, felt)
    )
    embed.set_footer(text=say(footer(table, round_, live.next_rules)))
    above, below = _recap(unseen if round_ else _put_away(table), names), _last_lines(live, names)
    news = notices(live, round_, names)
    if not round_:
        why = voided(table.voided, names) if table.voided else None
        embed.description = say(joined([why, *news, above, below], "\n"))
        return embed
    if not alone:
        below = joined([*news, below], "\n")
    for style in styles(round_, emojis, bool(alone), back):
        dealer = joined([above, seats.dealer_line(round_, style)], "\n")
        boxes = [
            _lone_seat(live, round_, box, style, hint, news, say)
            if alone
            else _seat(live, round_, box, style, names[box.player], say)
            for box in round_.boxes
        ]
        embed.description = say(joined([dealer, *boxes, below], "\n"))
        if length(embed.description) <= limits.DESCRIPTION:
            return embed
    # Too much for a description even in the barest style. A field for each seat adds room.
    embed.description = say(joined([dealer, below], "\n"))
    for number, seat in enumerate(boxes, start=1):
        name = say(msg("Seat {number}", number=number))
        embed.add_field(name=name, value=say(seat), inline=False)
    return embed


def looks(live: LiveTable) -> tuple[int, int]:
    """Return a table's card back and colour. Each is that of the first seat to have chosen one."""
    back = felt = 0
    for seat in live.state.seats:
        if player := live.players.get(seat.player):
            back, felt = back or player.card_back, felt or player.table_colour
    return back, felt


def styles(round_: Round, emojis: CardEmojis, is_alone: bool, back: int = 0) -> Iterator[Style]:
    held = [hand.cards for box in round_.boxes for hand in box.hands]
    write = partial(emojis.write, back=back)
    if is_alone and emojis.ready and len(held) == 1:
        longest = max(len(held[0]), len(round_.dealer))
        fits = longest <= _MOST_LARGE_CARDS and not is_natural(round_.dealer)
        yield Style(write, "# " if fits else "## ")
    if len(held) <= _MOST_HEADINGS:
        yield Style(write, "### ")
    yield Style(write)
    yield Style(text_cards)
    yield Style(_bare_cards)


def _bare_cards(cards: Iterable[Card | None]) -> str:
    return f"`{' '.join(map(card_text, cards))}`"


def _lone_seat(
    live: LiveTable,
    round_: Round,
    box: Box,
    style: Style,
    hint: Text | None,
    news: list[Message],
    say: Language,
) -> Text:
    small = _small_line(live, round_, box, say, is_alone=True)
    if round_.phase is not Phase.ENDED and _has_new_shoe(round_):
        in_words = joined([small, msg("🔀 new shoe")], DOT)
        small = in_words if seats.fits_a_line(say(in_words)) else joined([small, "🔀"], DOT)
    more = joined([*seats.side_results(box, round_), insurance_offer(live, round_)], DOT)
    extra = joined([joined(["💡", hint]) if hint else more, *news], DOT)
    return joined(
        [*seats.own_lines(box, round_, style), small, extra, _achievement(live, round_, box)], "\n"
    )


def _seat(
    live: LiveTable, round_: Round, box: Box, style: Style, name: Text, say: Language
) -> Text:
    small = [_small_line(live, round_, box, say, is_alone=False), *seats.side_results(box, round_)]
    small += _withdrawal(live, box.player)
    lines = [*seats.seat_lines(box, round_, name, style), joined(small, DOT)]
    return joined([*lines, _achievement(live, round_, box)], "\n")


def _achievement(live: LiveTable, round_: Round, box: Box) -> Message | None:
    player = live.players[box.player]
    paid = player.paid
    if player.user and paid and paid.achievement and paid.round == round_.number:
        for share in shares():
            if name := share.achievements.get(paid.achievement):
                return msg("Achievement: {name}", name=name)
    return None


def _small_line(live: LiveTable, round_: Round, box: Box, say: Language, is_alone: bool) -> Message:
    player, waiting = live.players[box.player], live.state.bet_of(box.player)
    if round_.phase is Phase.ENDED:
        paid = player.paid if player.paid and player.paid.round == round_.number else None
        is_true = player.user and paid and not paid.is_before_reset
        return seats.result_line(
            box, round_, paid if is_true else None, waiting, player.balance, say
        )
    stake = seats.stake_line(box, round_, player.balance, is_alone)
    return joined([stake, seats.next_bet(waiting) if waiting else None], DOT)


def _last_lines(live: LiveTable, names: Names) -> Message:
    """List those who sit without cards, and say what the table waits for."""
    table, round_ = live.state, shown_round(live.state)
    is_alone = lone_box(table) is not None
    lines: list[Text | None] = [
        _without_cards(names[seat.player], seat.bet)
        for seat in table.seats
        if not (round_ and round_.box(seat.player))
    ]
    for player in live.withdrawn:
        if not (round_ and round_.box(player)) and (what := _withdrawal(live, player)):
            lines.append(joined([joined(["🚪 **", names[player], "**"], ""), *what], DOT))
    if table.live and not is_alone:
        lines.append(msg("🔀 New shoe") if _has_new_shoe(table.live) else None)
        lines.append(insurance_offer(live, table.live))
    elif round_ and not table.live:
        lines += _advice(live, round_, None if is_alone else names)
    return joined([*lines, clock_line(table, is_alone, live.next_rules)], "\n")


def _without_cards(name: Text, bet: Bet | None) -> Message:
    doing = seats.next_bet(bet) if bet else msg("has not bet yet")
    return joined([joined(["🪑 **", name, "**"], ""), doing], DOT)


def _withdrawal(live: LiveTable, player: int) -> list[Text]:
    """Say that a player has left, or that their bet on the next round has gone back."""
    if player not in live.withdrawn or live.state.closed:
        return []
    back = live.withdrawn[player]
    has_left = all(seat.player != player for seat in live.state.seats)
    said: list[Text] = [msg_in("a player has gone from the table", "left")] if has_left else []
    return said + ([msg("bet of {amount} returned", amount=chips(back))] if back else [])


def _advice(live: LiveTable, round_: Round, names: Names | None) -> list[Text]:
    """Tell those who are out of chips how to get more, by name unless they are alone."""
    told: dict[str, tuple[Message, list[Text]]] = {}
    for box in round_.boxes:
        player = live.players[box.player]
        if player.free and not player.is_barred:
            _, who = told.setdefault(str(player.free.advice), (player.free.advice, []))
            who.append(names[box.player] if names else "")
    return [
        msg("{names}: {advice}", names=listed(who), advice=advice) if names else advice
        for advice, who in told.values()
    ]


def _recap(round_: Round | None, names: Names) -> Message | None:
    """Sum up a round whose result is no longer on the table, and may not have been seen."""
    if not round_:
        return None
    results = [seats.dealer_total(round_)]
    for box in round_.boxes:
        totals = joined(map(seats.hand_total, box.hands), "/")
        values = {"name": names[box.player], "total": totals, "net": signed(box.net)}
        results.append(msg("{name} {total} ({net})", **values))
    return msg("Last round: {results}", results=joined(results, DOT))


def _has_new_shoe(round_: Round) -> bool:
    """Say whether a shuffle is news. It is not in a first round, or if every round has one."""
    rules = round_.rules
    is_fresh = round_.opening_shoe == Shoe.fresh(rules.decks)
    return is_fresh and round_.number > 1 and rules.penetration > 0


def colour(round_: Round | None, felt: int = 0) -> int:
    if not round_ or round_.phase is not Phase.ENDED:
        return TABLE_COLOURS[felt]
    best = max([box.net for box in round_.boxes])
    return WON if best > 0 else LOST if best < 0 else EVEN


def footer(table: Table, round_: Round | None, coming: Rules | None = None) -> Message:
    """Give the terms that the round on show was played on, or else the next round's."""
    coming = coming or table.rules
    rules = round_.rules if round_ else coming
    shoe = table.live.shoe if table.live else next_shoe(table.round, coming)
    left: Message = plural("{count} card left", "{count} cards left", shoe.size)
    if round_ and not table.live and shoe == Shoe.fresh(coming.decks):
        # Translators: A notice that the shoe will be shuffled, not an order.
        left = msg("shuffle next")
    number = round_.number if round_ else table.next_seal.round
    parts = [
        msg("Round {round}", round=number),
        plural("{count} deck", "{count} decks", rules.decks),
        msg("pays {odds}", odds=rules.blackjack_pays),
        left,
    ]
    return joined(parts, DOT)
