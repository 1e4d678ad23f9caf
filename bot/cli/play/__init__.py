"""Private. `cutcard play`: the bot's engine and event log, for people who share a keyboard."""

import argparse
from contextlib import closing

from bot.cli._options import add_rules
from bot.cli.play import screen
from bot.cli.play.answers import Quit, ask, read_bet, read_move, read_yes
from bot.cli.play.game import Game, Setup, answer_bet, answer_move
from bot.cli.play.options import conflicts, read_setup, rules_without_effect
from bot.cli.play.save import FILE, SaveFile
from bot.cli.play.text import DIM, paint, say
from bot.engine import Bet, Chance, Move, Phase, Round, Table, events
from bot.engine.decide import Decision, reseal
from bot.engine.hands import most_value, price
from bot.engine.round import legal_moves

_HOW_TO_RESUME = "Run `cutcard play` in this folder to continue."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", help="how many, 1-7 (default 1), or their names: Ann,Bob")
    parser.add_argument("--decks", help="decks in the shoe, 1-8 (default 6)")
    parser.add_argument("--chips", help="each player's chips at the start (default 1000)")
    add_rules(parser)
    parser.add_argument(
        "--verbose", action="store_true", help="resume without asking, and print every saved event"
    )
    parser.epilog = f"Every step is saved in {FILE}, in the working directory. Ctrl+C pauses."


def run(args: argparse.Namespace) -> int:
    wanted = read_setup(args)
    try:
        with closing(SaveFile()) as file:
            _play(file, _start(file, args, wanted), Chance())
    except Quit:
        say(f"Saved in {FILE}. {_HOW_TO_RESUME}")
    except KeyboardInterrupt:
        say(f"\nPaused. {_HOW_TO_RESUME}")
        raise
    return 0


def _start(file: SaveFile, args: argparse.Namespace, wanted: Setup) -> Game:
    game = file.open()
    if unused := rules_without_effect(args):
        say(f"These rules do nothing here, where nobody is timed: {', '.join(unused)}.")
    if game:
        if args.verbose:
            say(f"Replaying {len(game.log):,} events from {FILE}:")
            empty = Table(game.table.channel, game.table.number)
            told = screen.story(game, empty, [line.event for line in game.log])
            for number, (_, line) in enumerate(told, start=1):
                say(f"{paint(f'{number:5}', DIM)}  {line}")
        if game.is_over:
            say("The saved game is over: nobody has the chips to bet.")
        elif _resumes(args, wanted, game):
            say(f"\n{screen.welcome(game.setup.rules)}")
            if (last := game.table.round) and not game.table.live:
                # It may have been stopped after this result was saved and before it was shown.
                say(f"\nRound {last.number} ended like this:")
                _show(game, last)
            return game
        say(f"The old game is kept as {file.set_aside()}.\n")
    game = file.begin(wanted)
    say(screen.welcome(wanted.rules))
    return game


def _resumes(args: argparse.Namespace, wanted: Setup, game: Game) -> bool:
    say(f"A game is saved here, {screen.standing(game)}")
    if differing := conflicts(args, wanted, game.setup):
        say("A saved game keeps its own settings. These apply only to a new game:")
        say("\n".join(f"  {option}" for option in differing))
    if args.verbose:
        say("Resuming." + " For a new game, run without --verbose." * bool(differing))
        return True
    return ask(
        "Resume it? [Y/n]", read_yes, "y resumes. n starts a new game, and keeps the old file."
    )


def _play(file: SaveFile, game: Game, chance: Chance) -> None:
    # The file may be a copy, whose next round has been seen in the original.
    game = file.commit(game, reseal(game.table, chance), game.sitting_out)
    say(screen.heading(game))
    if game.table.live:
        _show(game, game.table.live)
    while not game.is_over:
        before = game.table
        if before.live:
            step = answer_move(game, _ask_move(game, before.live), chance)
            game = file.commit(game, step)
        else:
            step, sitting_out = answer_bet(game, _ask_bet(game), chance)
            game = file.commit(game, step, sitting_out)
            if not step.events and not sitting_out:
                say("Nobody has bet, so no cards are dealt. q saves and quits.")
        _tell(game, before, step)
    rounds = game.coming_round - 1
    say(f"\nGame over after {rounds:,} round{'s' * (rounds > 1)}: nobody has the chips to bet.")


def _ask_bet(game: Game) -> Bet | None:
    player, rules = game.yet_to_bet[0], game.setup.rules
    usual = game.usual_bet(player)
    return ask(
        screen.bet_prompt(game, usual),
        lambda text: read_bet(text, usual, game.balances[player], rules),
        screen.bet_help(rules),
    )


def _ask_move(game: Game, round_: Round) -> Move:
    box = round_.awaited[0]
    player, costs = box.player, {m: price(m, box.bet.main) for m in legal_moves(round_, box)}
    balance = game.balances[player]
    offered = {move: cost for move, cost in costs.items() if cost <= balance}
    if len(offered) == 1:
        unaffordable = next(move for move in costs if move not in offered)
        say(f"{game.name(player)} has too few chips to {unaffordable}.")
        return next(iter(offered))
    return ask(
        screen.move_prompt(game, round_, offered),
        lambda text: read_move(text, costs, balance),
        screen.INSURANCE_HELP if Move.INSURE in offered else screen.MOVE_HELP,
        lambda: screen.hint(game, round_),
    )


def _tell(game: Game, before: Table, step: Decision) -> None:
    """Show a step that has been saved. The table is drawn when another hand is to be played."""
    was, round_ = before.live, step.table.round
    if not round_ or not (was or round_ is not before.round):
        return  # bets are still being taken
    for event, line in screen.story(game, before, step.events):
        if isinstance(event, events.Moved | events.Drew | events.DealerPlayed):
            say(line)
    if round_.refilled and not (was and was.refilled):
        say("The shoe ran out, and is refilled.")
    if not was or _whose_turn(was) != _whose_turn(round_):
        _show(game, round_)
    play_begins = round_.phase is Phase.PLAYING and not (was and was.phase is Phase.PLAYING)
    if play_begins and round_.hole and most_value(round_.dealer[0]) >= 10:
        say("The dealer checks the hidden card: no blackjack.")
    if round_.phase is Phase.ENDED:
        for mistake in screen.mistakes(game, round_):
            say(mistake)
        if not game.is_over:
            say(screen.heading(game))


def _whose_turn(round_: Round) -> object:
    """Return a value that changes when play passes to another hand. Insurance is one turn."""
    if round_.phase is not Phase.PLAYING:
        return round_.phase
    box = round_.awaited[0]
    return box.player, box.active, len(box.hands)


def _show(game: Game, round_: Round) -> None:
    say(screen.picture(game, round_))
    if round_.phase is Phase.ENDED:
        say(screen.results(game, round_))
