"""A match's one message, from the lobby to the result. The race comes first, and then the cards."""

from functools import partial
from typing import Any

import discord

from bot.casino.tables.live_table import LiveTable
from bot.engine import Box, Move, Phase, Round, Table, chips
from bot.engine.events import Forced
from bot.engine.rules import NATURAL_PAYS
from bot.ui import limits
from bot.ui.delivery.screen import Screen
from bot.ui.embeds import EVEN, FELT, WON
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.table import seats
from bot.ui.table.embed import footer, styles
from bot.ui.table.notices import clock_line, insurance_line
from bot.ui.table.seats import DOT, Style
from bot.ui.text import length, rank_mark, short_name
from bot.words import Language, Message, Text, joined, listed, msg, plural
from bot.words.times import countdown
from cogs.matches.logic.match import BET_SECONDS, STACK, Match, Seat, State, Status, standings
from cogs.matches.logic.referee import match_at
from cogs.matches.screens.buttons import match_view

Lines = list[Text | None]

_CALLED_OFF = {
    State.LAPSED: msg("Nothing happened for five minutes, so this lobby has closed."),
    State.EMPTY: msg("Nobody is left, so this match has no winner."),
    State.CLOSED: msg("A manager ended this match, so it has no winner."),
    State.UNDONE: msg("The bot's host ended this match, so it has no winner."),
    State.LOST: msg("I could not show this match for a long time, so it has no winner."),
}
_OUT = {
    Status.BROKE: msg("out: broke"),
    Status.IDLE: msg("out: missed two turns"),
    Status.LEFT: msg("left the match"),
    Status.BANNED: msg("left the match"),  # a ban is not made public
}


def paint(cards: CardEmojis, live: LiveTable, screen: Screen, say: Language) -> dict[str, Any]:
    match, table = match_at(live), live.state
    hand, colour, write = None, FELT, partial(_betting, match, table)
    if table.live and (not match.ended_at or table.phase is Phase.PAYING):
        hand, write = table.live.number, partial(_hand_in_play, match, live, table.live)
    elif match.ended_at:
        colour = WON if match.state is State.ENDED else EVEN
        write = partial(_result, match, table)
    elif match.state is State.LOBBY:
        write = partial(_lobby, match)
    elif not match.is_decided:
        hand = match.played + 1
    embed, round_ = discord.Embed(title=say(_title(match, hand)), colour=colour), table.round
    for style in styles(round_, cards, is_alone=False) if round_ else [Style(cards.write, "### ")]:
        embed.description = say(joined(write(style), "\n"))
        if length(embed.description) <= limits.DESCRIPTION:
            break
    if not match.ended_at or hand:
        embed.set_footer(text=say(footer(table, table.live)))
    view = match_view(match, live, hand, say)
    return {"embed": embed, "view": view, **_challenge(match, screen, say)}


def _challenge(match: Match, screen: Screen, say: Language) -> dict[str, Any]:
    """Name the opponent above a lobby. Only the match's first message pings them."""
    if not (match.opponent and match.people):
        return {"content": None}
    names = {"opponent": f"<@{match.opponent}>", "name": bold(match.people[0])}
    is_first = not (screen.shown or screen.loaded_version)
    only_them = discord.AllowedMentions.none()
    only_them.users = [discord.Object(match.opponent)] if is_first else False
    content = say(msg("{opponent}, {name} challenges you to a match.", **names))
    return {"content": content, "allowed_mentions": only_them}


def _title(match: Match, hand: int | None) -> Message:
    where: Message = plural("{count} hand", "{count} hands", match.hands)
    if hand:
        where = msg("hand {number} of {hands}", number=hand, hands=match.hands)
    money = None
    if match.ante and match.state is State.LOBBY:
        money = msg("ante {amount}", amount=chips(match.ante))
    elif match.ante and match.state in (State.PLAYING, State.ENDED):
        money = msg("pot {amount}", amount=chips(match.pot))
    name = msg("Rematch") if match.rematch_of else msg("Match")
    return joined([joined(["⚔️", name]), where, money], DOT)


def _lobby(match: Match, _: Style) -> Lines:
    rules = msg(
        "Everyone gets a free stack of {amount} and bets in secret. "
        "The largest stack at the end wins.",
        amount=chips(STACK),
    )
    ante = msg(
        "Joining takes **{amount}** from your wallet, and the winner gets the whole pot.",
        amount=chips(match.ante),
    )
    host = bold(match.people[0]) if match.people else ""
    if match.awaited_rivals:
        names = listed(map(bold, match.awaited_rivals))
        next_step = msg("The match starts when everyone is back. Waiting for {names}.", names=names)
    elif match.opponent:
        opponent = f"<@{match.opponent}>"
        next_step = msg("The match starts when {name} presses **Join**.", name=opponent)
    elif len(match.seats) > 1:
        next_step = msg("{name} presses **Start** when everyone is in.", name=host)
    elif match.ante:
        next_step = msg("Friends press **Join**.")
    else:
        next_step = msg("Friends press **Join**. No one around? Press **Coach**.")
    closes = msg("If nothing happens, this lobby closes {when}.", when=countdown(match.due))
    sitting = [joined(["🪑", bold(seat)]) for seat in match.seats]
    terms = joined([None if match.rematch_of else rules, ante if match.ante else None])
    return [joined([terms, joined(sitting, "\n"), next_step], "\n\n"), joined(["⏳", closes])]


def _betting(match: Match, table: Table, style: Style) -> Lines:
    """Show the standings, with the hand just played. Nothing here depends on the size of a pick."""
    lines: Lines = []
    if match.is_last_hand:
        lines.append(joined(["🏁", msg("**This is the last hand.**")]))
    lines.append(_dealer_recap(table, style))
    places = standings(match.seats)
    for place, seat in places:
        behind = places[0][1].chips - seat.chips if seat.is_in and match.is_last_hand else 0
        gap = msg("**{amount} behind**", amount=chips(behind)) if behind else None
        mark = None if not seat.is_in else "✅" if seat.pick or seat.is_coach else "👉"
        lines.append(joined([_stack(place if match.played else 0, seat, style), mark], DOT))
        lines.append(joined([_seat_recap(seat, table, style), gap], DOT))
    if match.is_alone:
        return [*lines, msg("Pick your bet. The coach can't see it.")]
    clock = plural(
        "{count} second to bet · deal {when}",
        "{count} seconds to bet · deal {when}",
        BET_SECONDS,
        when=countdown(match.due),
    )
    return [*lines, msg("✅ has bet. Bets are secret until the deal."), joined(["⏳", clock])]


def _hand_in_play(match: Match, live: LiveTable, round_: Round, style: Style) -> Lines:
    """Draw a table of friends, in the order of the standings before this hand."""
    boxes = {box.player: box for box in round_.boxes}
    before = {stack: live.players[stack].balance + box.staked for stack, box in boxes.items()}
    lines: Lines = [seats.dealer_line(round_, style)]
    for seat in sorted(match.seats, key=lambda seat: -before.get(seat.stack, 0)):
        if box := boxes.get(seat.stack):
            stack = msg("stack {amount}", amount=chips(live.players[seat.stack].balance))
            small = [seats.stake_line(box, round_, None, is_alone=False), stack]
            if round_.number == match.hands:
                small[1] = _outlook(box, round_, before[seat.stack])
            lines += seats.seat_lines(box, round_, name_of(seat), style)
            lines.append(joined([*small, *seats.side_results(box, round_)], DOT))
    is_timed = not match.is_alone or live.state.paused_until or round_.phase is Phase.PAYING
    clock = clock_line(live.state, False, round_.rules) if is_timed else None
    return [*lines, insurance_line(round_), clock]


def _outlook(box: Box, round_: Round, before: int) -> Message:
    """Say where the last hand can leave a stack, so nobody must add it up against a clock.

    It goes by the cards on show, and counts any insurance as lost.
    """
    won, per = NATURAL_PAYS[round_.rules.blackjack_pays]
    worst = best = before - (box.insurance or 0)
    for hand in box.hands:
        if hand.is_natural:
            sure = hand.stake * won // per
        elif hand.last is Move.SURRENDER:
            sure = -hand.stake // 2
        else:
            sure = -hand.stake if hand.score.is_bust else 0
        worst, best = worst + (sure or -hand.stake), best + (sure or hand.stake)
    if worst == best:
        return msg("stack {amount}", amount=chips(best))
    return msg("stack {worst} to {best}", worst=chips(worst), best=chips(best))


def _result(match: Match, table: Table, style: Style) -> Lines:
    if match.state is not State.ENDED:
        antes = msg("All antes were refunded.") if match.ante else None
        return [_CALLED_OFF[match.state], antes]
    winners = match.winners
    lines: Lines = [joined(["## 🏆", _headline(match, winners)])]
    if match.turned:
        lines.append(msg("The last hand turned it around!"))
    if match.ante:
        prize = chips(winners[-1].prize)
        whole = msg("{name} takes the pot of {amount}.", name=bold(winners[0]), amount=prize)
        shared = msg("Each gets {amount} of the pot.", amount=prize)
        lines.append(whole if len(winners) == 1 else shared)
    # After a forfeit, the table may hold a hand that did not count.
    shown = table if table.round and table.round.number == match.played else Table(0, 0)
    lines.append(_dealer_recap(shown, style))
    for place, seat in standings(match.seats):
        lines.append(_stack(place, seat, style))
        lines.append(_seat_recap(seat, shown, style))
    by_wins = sorted(match.seats, key=lambda seat: -seat.wins)
    record = joined([joined([name_of(seat), str(seat.wins)], "\u00a0") for seat in by_wins], DOT)
    return [*lines, msg("Head to head: {record}", record=record)]


def _headline(match: Match, winners: list[Seat]) -> Message:
    if len(winners) > 1:
        return msg("{names} share the win", names=listed(map(name_of, winners)))
    if match.margin:
        return msg("{name} wins by {amount}", name=name_of(winners[0]), amount=chips(match.margin))
    return msg("{name} wins: nobody else is left", name=name_of(winners[0]))


def _stack(place: int, seat: Seat, style: Style) -> Message:
    mark = rank_mark(place, with_medal=seat.is_in) if place else "🪑"
    return joined([style.heading, joined([mark, name_of(seat), chips(seat.chips)])], "")


def _dealer_recap(table: Table, style: Style) -> Message | None:
    if not (round_ := table.round):
        return None
    dealer = joined([style.write(round_.dealer), seats.dealer_total(round_)])
    return msg("Hand {number}: {cards}", number=round_.number, cards=dealer)


def _seat_recap(seat: Seat, table: Table, style: Style) -> Message | None:
    """Show a seat's cards in the hand just played, what they won or lost, and why it is out."""
    why_out = _OUT.get(seat.status)
    if not (table.round and (box := table.round.box(seat.stack))):
        return why_out
    held = [joined([style.write(hand.cards), seats.hand_total(hand)]) for hand in box.hands]
    late = msg("out of time") if box.forced is Forced.IDLE else None
    return joined([joined(held, " / "), net(box.net), why_out or late], DOT)


def name_of(seat: Seat) -> Text:
    return joined(["🤖", msg("Coach")], "\u00a0") if seat.is_coach else short_name(seat.name)


def bold(seat: Seat) -> Text:
    return joined(["**", name_of(seat), "**"], "")


def net(amount: int) -> Text:
    if amount > 0:
        return msg("won {amount}", amount=chips(amount))
    return msg("lost {amount}", amount=chips(-amount)) if amount else msg("broke even")
