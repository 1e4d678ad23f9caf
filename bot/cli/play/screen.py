"""What the terminal game shows. Nothing here reads the hole card, only whether there is one."""

from collections.abc import Iterable, Iterator, Mapping
from textwrap import fill

from bot.cli.play.answers import SIDE_BETS_EXAMPLE
from bot.cli.play.game import Game
from bot.cli.play.text import BOLD, DIM, columns, face, faces, gain, paint, won_or_lost
from bot.coach import grading
from bot.engine import CHIP, Bet, Box, Move, Phase, Round, Rules, Table, chips
from bot.engine.codec import encode
from bot.engine.events import Event
from bot.engine.hands import PlayerHand, is_natural, move_name, score
from bot.engine.narration import narrate
from bot.engine.payout import hand_result, insurance_net, is_even_money, side_bets
from bot.engine.round import next_shoe
from bot.engine.rules import KEYS, said
from bot.engine.shoe import Shoe
from bot.engine.side_bets import SIDE_BETS
from bot.engine.table import evolve
from bot.engine.transcript import round_lines
from bot.ui.reasons import aside, hint_title, why, why_not
from bot.words import joined

_WIDTH = 72
_KEYS = {
    Move.HIT: "[h]it",
    Move.STAND: "[s]tand",
    Move.DOUBLE: "[d]ouble",
    Move.SPLIT: "s[p]lit",
    Move.SURRENDER: "su[r]render",
}
MOVE_HELP = """Get nearer to 21 than the dealer, without going over. Where offered:
  hit        take a card
  stand      take no more
  double     double the bet and take exactly one card
  split      play a pair as two hands, for a second bet
  surrender  give up the hand and get half the bet back
  hint       ask for the best move"""
INSURANCE_HELP = """Insurance costs half the bet and pays 2:1 if the dealer has blackjack.
  Even money is insurance on a blackjack of your own: you win 1:1 either way."""


def welcome(rules: Rules) -> str:
    always = ("decks", "blackjack_pays", "hit_soft_17", "min_bet", "max_bet")
    changed = [key for key in KEYS if getattr(rules, key) != getattr(Rules(pace="turns"), key)]
    terms = " · ".join(str(said(rules, key)) for key in dict.fromkeys([*always, *changed]))
    title = paint("♠ ♥ Cutcard blackjack ♦ ♣", BOLD)
    return "\n".join(
        [title, fill(terms, _WIDTH), paint(bet_help(rules).replace("\n  ", "\n"), DIM)]
    )


def bet_help(rules: Rules) -> str:
    sides = f"Side bets follow the main bet: {SIDE_BETS_EXAMPLE}.\n  " * rules.side_bets
    hint = "With cards in hand, hint gives the best move.\n  " * rules.hints
    return (
        "Bet 25, 1k, half or all. Enter bets the amount in brackets; skip sits out.\n  "
        f"{sides}{hint}At any prompt, ? helps and q saves and quits."
    )


def standing(game: Game) -> str:
    """Say where a game has got to, and what each player holds."""
    live, stakes = game.table.live, game.table.stakes
    where = f"in round {live.number}" if live else f"before round {game.coming_round}"
    rows = [
        ["", game.name(player), f"{chips(balance)} chips"]
        + ([f"and {chips(stakes[player])} on the table"] if player in stakes else [])
        for player, balance in game.balances.items()
    ]
    return f"{where}:\n{columns(rows)}"


def heading(game: Game) -> str:
    """Head the round in play, or else the coming one, with any answers given so far."""
    live, rules = game.table.live, game.setup.rules
    shoe = live.shoe if live else next_shoe(game.table.round, rules)
    shuffled = "shoe shuffled, " * (shoe == Shoe.fresh(rules.decks))
    left = f"── Round {live.number if live else game.coming_round} "
    right = f" {shuffled}{shoe.size} cards {'left ' * (not shuffled)}──"
    lines = ["", paint(left.ljust(_WIDTH - len(right), "─"), BOLD) + paint(right, DIM)]
    lines += [f"{game.name(bet.player)} has bet {_bet(bet)}." for bet in game.table.bets]
    lines += [f"{game.name(player)} sits this round out." for player in game.sitting_out]
    return "\n".join(lines)


def bet_prompt(game: Game, usual: Bet) -> str:
    balance = game.balances[usual.player]
    offer = f" [{_bet(usual)}]" if usual.total <= balance else ""
    return f"{paint(game.name(usual.player), BOLD)}, you have {chips(balance)}. Your bet{offer}:"


def move_prompt(game: Game, round_: Round, offered: Mapping[Move, int]) -> str:
    box = round_.awaited[0]
    name = paint(game.name(box.player), BOLD)
    if Move.INSURE in offered:
        if is_even_money(box, round_):
            return f"{name}, take even money, a sure win of {chips(box.bet.main)}? [y]es, [n]o:"
        return f"{name}, take insurance for {chips(offered[Move.INSURE])}? [y]es, [n]o:"
    place = box.active or 0
    hand = box.hands[place]
    which = f", hand {place + 1} of {len(box.hands)}" * (len(box.hands) > 1)
    return (
        f"{name}{which}: {faces(hand.cards)} ({_total(hand)}) against {face(round_.dealer[0])}\n"
        f"  {', '.join(_KEYS[move] for move in offered)}:"
    )


def story(game: Game, table: Table, events: Iterable[Event]) -> Iterator[tuple[Event, str]]:
    """Tell each of the events that followed `table`."""
    for event in events:
        before, table = table.round, evolve(table, event)
        told = narrate(event, before, table.round, game.name, face)
        # The table's own business is told by its name: "Table opened.", "Round ended."
        yield event, str(told or f"{encode(event)['type'].replace('_', ' ').capitalize()}.")


def picture(game: Game, round_: Round) -> str:
    """Draw every hand: with whose move it is or, once the round has ended, with what it won."""
    rows = [["", "Dealer", faces(round_.dealer, bool(round_.hole)), _dealer_total(round_)]]
    for box in round_.boxes:
        rows += _box_rows(game.name(box.player), box, round_)
    return f"\n{columns(rows)}\n"


def results(game: Game, round_: Round) -> str:
    lines = []
    for box in round_.boxes:
        # A bet on the coming round has already left the wallet.
        coming = game.table.stakes.get(box.player, 0)
        balance = chips(game.balances[box.player] + coming)
        name = game.name(box.player)
        out = "" if coming or game.can_bet(box.player) else f" {name} is out of the game."
        lines.append(f"{name} {won_or_lost(box.net)} and has {balance} chips.{out}")
    return "\n".join(lines)


def hint(game: Game, round_: Round) -> str:
    if not round_.rules.hints:
        return "Hints are off in this game."
    box = round_.awaited[0]
    advice = grading.advise(grading.situation(round_, box), game.balances[box.player])
    lines = [f"{hint_title(advice)}.", why(advice), aside(advice)]
    return "\n  ".join(str(line) for line in lines if line)


def mistakes(game: Game, round_: Round) -> Iterator[str]:
    """Name each mistake of a round that has ended."""
    lines = round_lines(game.log, round_.number) or []
    for box in round_.boxes:
        spare = game.balances[box.player] - (box.returned or 0)
        for decision in grading.review(lines, box.player, spare):
            if decision.cost:
                advice, seen, made = decision.advice, decision.advice.situation, decision.move
                wrong = why_not(made, advice.values[made], advice.chart, seen.position.hand)
                yield (
                    f"{game.name(box.player)}'s mistake: {move_name(decision.move)} with "
                    f"{faces(seen.cards)} ({score(seen.cards)}) against {face(seen.upcard)}.\n"
                    f"  Best: {move_name(advice.chart)}, by {decision.cost / CHIP:,.2f} on average."
                    f"\n  {joined([why(advice), wrong])}"
                )


def _box_rows(name: str, box: Box, round_: Round) -> Iterator[list[str]]:
    ended = round_.phase is Phase.ENDED
    for place, hand in enumerate(box.hands):
        label = f"{name}, hand {place + 1}" if len(box.hands) > 1 else name
        moving = box in round_.awaited and place == (box.active or 0)
        row = ["▶", paint(label, BOLD)] if moving else ["", label]
        row += [faces(hand.cards), _total(hand), f"bet {chips(hand.stake)}"]
        if ended:
            outcome, net = hand_result(hand, round_)
            row.append(f"{outcome} {gain(net)}")
        elif hand.last is Move.SURRENDER:
            row.append("surrendered")
        yield row
    if box.insurance:
        net = insurance_net(box, round_)
        result = f"{'win' if net > 0 else 'loss'} {gain(net)}" if ended else ""
        yield ["", "", "Insurance", "", f"bet {chips(box.insurance)}", result]
    for side in side_bets(box, round_):
        line, result = (str(side.line.name), "win") if side.line else ("", "loss")
        stake = f"bet {chips(side.stake)}"
        yield ["", "", str(side.name), line, stake, f"{result} {gain(side.net)}"]


def _total(hand: PlayerHand) -> str:
    total, soft = hand.score
    if len(hand.cards) == 1:
        return "waiting"
    if total >= 21:
        return "blackjack" if hand.is_natural else f"{total}{', bust' * hand.score.is_bust}"
    return f"{'soft' if soft else 'hard'} {total}"


def _dealer_total(round_: Round) -> str:
    total = score(round_.dealer)
    if len(round_.dealer) == 1:
        return f"shows {'an ace' if total.soft else total.total}"
    return "blackjack" if is_natural(round_.dealer) else f"{total}{', bust' * total.is_bust}"


def _bet(bet: Bet) -> str:
    """Write a bet as it would be typed."""
    sides = [f"{SIDE_BETS[key].words[0]} {chips(stake)}" for key, stake in bet.sides.items()]
    return " ".join([chips(bet.main), *sides])
