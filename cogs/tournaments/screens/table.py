"""An entrant's own table. Its buttons are where an ordinary table has them.

    Hit        Stand   Double   Split          Review   Standings
    Standings  Surrender                       Deal     ½   ×2   Bet

So a second tap on Stand or on Deal lands on Standings. Ids begin with the tournament and the round.
"""

from typing import Any

import discord
from discord import ButtonStyle

from bot.casino.clock import Clock
from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, Box, Round, chips
from bot.engine.events import Forced
from bot.ui.buttons import Button, button, view
from bot.ui.delivery.screen import Screen
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.table import seats
from bot.ui.table.buttons import BET, move_buttons
from bot.ui.table.embed import colour, footer, styles
from bot.ui.table.notices import insurance_offer
from bot.ui.table.seats import DOT
from bot.words import Language, Message, Text, figure, joined, msg, msg_in
from bot.words.times import countdown
from cogs.tournaments.logic.entrants import Entrants, Seat
from cogs.tournaments.screens.standings import TITLE, hands_left, standings_button

PREFIX = "t-"  # of every action at a tournament's table


def paint(
    entrants: Entrants,
    cards: CardEmojis,
    clock: Clock,
    live: LiveTable,
    screen: Screen,
    say: Language,
) -> dict[str, Any]:
    seat, now = entrants.seat_at(live), clock.now()
    embed = _embed(seat, entrants.place(seat), cards, now, say)
    return {"embed": embed, "view": _view(seat, screen, now, say)}


def _embed(
    seat: Seat, place: tuple[int, int] | None, emojis: CardEmojis, now: int, say: Language
) -> discord.Embed:
    """`place` is the entrant's, and how many there are."""
    tournament, table, player = seat.tournament, seat.live.state, seat.player
    amount = chips(player.balance)
    lines: list[Text | None]
    if (round_ := table.round) and (box := round_.box(seat.stack)):
        style = next(styles(round_, emojis, is_alone=True, back=player.card_back))
        lines = [seats.dealer_line(round_, style), *seats.own_lines(box, round_, style)]
        stack = msg("stack {amount}", amount=amount)
        lines.append(joined([_stake_or_result(box, round_), stack], DOT))
        insurance = [*seats.side_results(box, round_), insurance_offer(seat.live, round_)]
        lines.append(joined(insurance, DOT))
    else:
        lines = [
            msg("Your stack is **{amount}**. Your wallet is not at stake.", amount=amount),
            msg("Stop when you like: **Play** brings you back."),
        ]
    progress = hands_left(tournament, player.played) if player.played < tournament.hands else None
    rank = place and msg(
        "place {place} of {players}", place=figure(place[0]), players=figure(place[1])
    )
    lines.append(joined([progress or msg("All hands played"), rank], DOT))
    lines.append(None if table.live else _why_no_deal(seat, now))
    embed = discord.Embed(
        title=say(TITLE),
        description=say(joined(lines, "\n")),
        colour=colour(round_, player.table_colour),
    )
    return embed.set_footer(text=say(footer(table, round_))) if round_ else embed


def _view(seat: Seat, screen: Screen, now: int, say: Language) -> discord.ui.View:
    tournament, table = seat.tournament, seat.live.state
    at = tournament.id, table.seal.round
    if table.live:
        moves = move_buttons(seat.live, table.live, (*at, table.version), say, PREFIX)
        return view([standings_button(tournament, say, row=1), *moves])
    buttons = [standings_button(tournament, say)]
    if table.round:
        played = tournament.id, table.number, table.round.number
        buttons.insert(0, button(say(msg_in("button", "Review")), "t-review", *played))
    if not _why_no_deal(seat, now):
        buttons += _stake_buttons(seat, next_stake(seat, screen), at, say)
    return view(buttons)


def next_stake(seat: Seat, screen: Screen) -> int:
    """Return the stake on Deal: what ½ or ×2 has chosen, or else the last one or the smallest."""
    table = seat.live.state
    return _allowed(seat, screen.stake(table) or (table.round.bets[0].main if table.round else 0))


def _allowed(seat: Seat, stake: int) -> int:
    """Return the nearest stake that the limits allow and the stack can pay."""
    rules = seat.tournament.rules
    most = min(rules.max_bet, seat.player.balance // CHIP)
    return max(min(stake // CHIP, most), rules.min_bet) * CHIP


def _stake_buttons(seat: Seat, stake: int, at: tuple[int, int], say: Language) -> list[Button]:
    # Translators: Starts the next hand. {stake} is the bet, not a hand's total.
    deal = say(msg_in("button", "Deal {stake}", stake=chips(stake)))
    half, twice = _allowed(seat, stake // 2), _allowed(seat, stake * 2)
    return [
        button(deal, "t-again", *at, stake, style=ButtonStyle.success, row=1),
        button("½", "t-half", *at, half, row=1, enabled=half < stake),
        button("×2", "t-twice", *at, twice, row=1, enabled=twice > stake),
        button(say(BET), "t-bet", *at, row=1),
    ]


def _stake_or_result(box: Box, round_: Round) -> Message:
    if box.returned is None:
        return seats.stake_line(box, round_, None, is_alone=True)
    was_late = box.forced in (Forced.IDLE, Forced.AWAY)
    return joined([seats.result(box, round_), msg("out of time") if was_late else None], DOT)


def _why_no_deal(seat: Seat, now: int) -> Message | None:
    tournament, player = seat.tournament, seat.player
    if not tournament.is_running(now):
        return msg("The tournament is over.")
    if player.played >= tournament.hands:
        return msg("Places are final {when}.", when=countdown(tournament.ends_at))
    if player.balance < tournament.rules.min_bet * CHIP:
        return msg("Your stack is below the smallest bet, so your run ends here.")
    return None
