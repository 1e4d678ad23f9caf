"""A table's buttons, laid out so that a second tap lands on something harmless.

    Hit   Stand   Double   Split          Review  Join
    Join  Hint    Surrender               Again   ½   ×2   Bet

Join does nothing for a player who is seated, and ½ and ×2 only change the stake on Again.
Most ids name the table, the round and the version that they were drawn at.
"""

import discord
from discord import ButtonStyle

from bot.casino.tables.live_table import LiveTable
from bot.engine import CHIP, Box, Move, Phase, Round, chips
from bot.engine.hands import move_name, price
from bot.engine.payout import is_even_money
from bot.engine.round import legal_moves
from bot.ui.buttons import Button, button, view
from bot.ui.shortcuts import claim_button, match_button
from bot.ui.table.embed import lone_box, shown_round
from bot.words import Language, Text, msg_in

BET = msg_in("button", "Bet")
_JOIN, _LEAVE = msg_in("button", "Join"), msg_in("button", "Leave")
_GO, _PLAIN = ButtonStyle.success, ButtonStyle.secondary
_FIRST_ROW = {
    Move.HIT: ButtonStyle.primary,
    Move.STAND: _GO,
    Move.DOUBLE: _PLAIN,
    Move.SPLIT: _PLAIN,
}

At = tuple[int, int, int]


def table_view(live: LiveTable, say: Language, stake: int | None = None) -> discord.ui.View:
    """`stake` is the main bet that a lone player has chosen for Again with ½ or ×2."""
    table = live.state
    at = table.number, table.seal.round, table.version
    if table.live:
        return view(_in_play(live, table.live, at, say))
    review = button(say(msg_in("button", "Review")), "review", *at)
    if table.closed:
        return view([review] if shown_round(table) else [])
    join, bet = button(say(_JOIN), "join", *at), button(say(BET), "bet", *at, row=1)
    leave = button(say(_LEAVE), "leave", *at, row=1)
    if not (round_ := shown_round(table)):
        join = button(say(_JOIN), "join", *at, style=_GO, row=1)
        return view([join, bet, leave, match_button(say, row=2)])
    if (box := lone_box(table)) and not table.bets:
        if free := live.players[box.player].free:
            claim = claim_button(say, free.due, row=1, enabled=bool(free.due))
            return view([review, join, *([claim] if free.next_daily else []), bet])
        return view(
            [review, join, *_again_alone(live, box, stake or _usual(live, box), at, say), bet]
        )
    # Translators: Bets again. It must not sound like asking for another card.
    again = button(say(msg_in("button", "Again")), "again", *at, style=_GO, row=1)
    if stake and not table.bet_of(round_.boxes[0].player):  # chosen before a friend sat down
        again, *_ = _again_alone(live, round_.boxes[0], stake, at, say)
    frees = [live.players[box.player].free for box in round_.boxes]
    claims = [claim_button(say)] if any(free and free.due for free in frees) else []
    return view([review, join, *claims, match_button(say), again, leave, bet])


def move_buttons(
    live: LiveTable, round_: Round, at: At, say: Language, prefix: str = ""
) -> list[Button]:
    """Return the moves' buttons. `prefix` goes before each one's action."""
    lit = {
        move
        for box in round_.awaited
        for move in legal_moves(round_, box)
        if price(move, box.bet.main) <= live.players[box.player].balance
    }

    def one(move: Move, style: ButtonStyle, row: int = 0, label: Text | None = None) -> Button:
        name = say(label or move_name(move))
        return button(name, prefix + move, *at, style=style, row=row, enabled=move in lit)

    if round_.phase is Phase.INSURANCE:
        is_even = all(is_even_money(box, round_) for box in round_.awaited)
        # Translators: Pays a blackjack 1:1 for sure. Do not say that insurance pays 1:1.
        label = msg_in("button", "Insurance (Even money)") if is_even else None
        return [one(Move.INSURE, _PLAIN, label=label), one(Move.DECLINE, ButtonStyle.primary)]
    buttons = [one(move, style) for move, style in _FIRST_ROW.items()]
    return [*buttons, one(Move.SURRENDER, _PLAIN, row=1)] if round_.rules.surrender else buttons


def _in_play(live: LiveTable, round_: Round, at: At, say: Language) -> list[Button]:
    buttons = [button(say(_JOIN), "join", *at, row=1, enabled=not live.state.closed)]
    if round_.rules.hints:
        buttons.append(button(say(msg_in("button", "Hint")), "hint", *at, row=1))
    buttons += move_buttons(live, round_, at, say)
    if live.state.bets:  # to change a bet on the next round, or take it back
        buttons.append(button(say(BET), "bet", *at, row=2))
        buttons.append(button(say(_LEAVE), "take-back", *at, row=2))
    return buttons


def _usual(live: LiveTable, box: Box) -> int:
    """Return the last stake or, after a claim that cannot pay for it, a tenth of the balance."""
    player, least = live.players[box.player], live.next_rules.min_bet * CHIP
    if player.paid and player.paid.balance < least <= player.balance < box.bet.total:
        return max(min(player.balance // (10 * CHIP) * CHIP, box.bet.main), least)
    return box.bet.main


def _again_alone(live: LiveTable, box: Box, main: int, at: At, say: Language) -> list[Button]:
    """Return Again, ½ and ×2. Their ids hold the stake, so Again bets what its label says."""
    rules, balance = live.next_rules, live.players[box.player].balance
    sides, with_stake = box.bet.total - box.bet.main, (*at[:2], main)
    label = msg_in("button", "Again {stake}", stake=chips(main))
    if sides:
        label = msg_in("button", "Again {stake} + {sides}", stake=chips(main), sides=chips(sides))
    action, numbers = ("again", at) if main == box.bet.main else ("again-with", with_stake)
    twice = min(2 * main, rules.max_bet * CHIP)
    return [
        button(
            say(label), action, *numbers, style=_GO if main + sides <= balance else _PLAIN, row=1
        ),
        button("½", "half", *with_stake, row=1, enabled=main > rules.min_bet * CHIP),
        button("×2", "twice", *with_stake, row=1, enabled=main < twice <= balance - sides),
    ]
