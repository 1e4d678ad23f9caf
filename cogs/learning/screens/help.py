"""`/blackjack help`: the game for someone who has never played, a phone's screen at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.engine import CHIP, Rules, chips
from bot.engine.rules import NATURAL_PAYS
from bot.engine.side_bets import SIDE_BETS, Line
from bot.store.servers import Settings
from bot.ui.buttons import Option, select
from bot.ui.shortcuts import match_button
from bot.words import Language, Message, Text, joined, msg
from cogs.learning.screens.parts import Screen, screen

STRATEGY_PAGES = ("hard", "soft")

_Paragraphs = Iterator[Text | None]


class Here(NamedTuple):
    """What help must know of a channel. `barred` says where to go, if nobody may bet in it."""

    rules: Rules
    settings: Settings
    is_personal: bool = False
    barred: Text | None = None
    privacy: Text | None = None
    privacy_link: Text | None = None
    strategy: Mapping[str, Sequence[Message]] = {}  # needed for STRATEGY_PAGES alone


def help_page(page: str, here: Here, say: Language) -> Screen:
    page = page if page in _PAGES else "start"
    title, paragraphs = _PAGES[page]
    fun = msg("It's just for fun: no real money goes in or comes out.") if page == "start" else None
    options = [
        Option(key, say(name))
        for key, (name, _) in _PAGES.items()
        if key != page and (key != "sides" or here.rules.side_bets)
    ]
    more = select(say(msg("More help")), "help", options=options, row=0)
    text = joined(paragraphs(here), "\n\n")
    return screen(title, [text], fun, [more, match_button(say, row=1)], say)


def _lines(*lines: Text | None) -> Message:
    return joined(lines, "\n")


def _example_bet(rules: Rules) -> int:
    return min(max(100, rules.min_bet), rules.max_bet)


def _start(here: Here) -> _Paragraphs:
    yield msg("Get closer to **21** than the dealer, without going over.")
    yield _lines(
        msg("1. Bet, and get two cards. J, Q and K count 10, and an ace 11 or 1."),
        msg("2. **Hit** takes a card, and **Stand** stops. Over 21 you **bust**, and lose."),
        msg("3. The dealer draws to 17 or more."),
        msg("4. If you beat the dealer or the dealer busts, you win as much as you bet."),
    )
    yield msg("Practise for free with `/blackjack train`, or try the daily `/blackjack puzzle`.")
    yield here.barred or msg(
        "Start with `/blackjack play bet:{bet}`.", bet=_example_bet(here.rules)
    )
    yield here.privacy_link


def _cards(here: Here) -> _Paragraphs:
    rules = here.rules
    yield msg(
        "Cards 2 to 10 count as their number, and J, Q and K count 10. An ace counts 11, or 1 if "
        "11 would take you over 21."
    )
    yield _lines(
        msg(
            "A hand is **soft** while an ace counts 11: A+6 is soft 17, and one more card "
            "can't bust it."
        ),
        msg("Any other hand is **hard**: 10+7 is hard 17, and so is A+6+K."),
    )
    bet, (won, per) = _example_bet(rules) * CHIP, NATURAL_PAYS[rules.blackjack_pays]
    yield msg(
        "If your first two cards are an ace and a card worth 10, you have **blackjack**. It pays "
        "{odds} here: a bet of {bet} wins {win}.",
        odds=rules.blackjack_pays,
        bet=chips(bet),
        win=chips(bet * won // per),
    )
    yield msg("A tie, or **push**, returns your bet.")


def _moves(here: Here) -> _Paragraphs:
    rules = here.rules
    yield _lines(
        msg("**Hit**: take a card."),
        msg("**Stand**: keep what you have."),
        msg("**Double**: double your bet, for exactly one more card."),
        msg("**Split**: turn a pair into two hands, with a second bet.")
        if rules.max_hands > 1
        else None,
        msg("**Surrender**: give up right away, and get half your bet back.")
        if rules.surrender
        else None,
        msg(
            "**Insurance**, if the dealer shows an ace: costs half your bet, and pays 2:1 if the "
            "dealer has blackjack. The chart says no."
        ),
        msg("**Hint**: the best move, and why.") if rules.hints else None,
    )
    yield _lines(
        msg("After a round:"),
        msg(
            "**Again** repeats your bet, and **½** and **×2** halve or double it. **Bet** lets "
            "you type any amount."
        ),
        msg("**Review** grades your moves. From there, **Verify** checks that the deal was fair."),
    )


def _hard(here: Here) -> _Paragraphs:
    yield msg(
        "Find your total, then the dealer's card. These are the best moves under the rules here. "
        "A hand is hard if no ace counts 11."
    )
    yield _lines(*here.strategy["hard"])
    yield msg(
        "If a move isn't allowed, make the last move on that line. Say no to insurance. Soft "
        "hands and pairs have their own page."
    )


def _soft(here: Here) -> _Paragraphs:
    yield _lines(msg("Soft totals, where an ace counts 11:"), *here.strategy["soft"])
    if pairs := here.strategy["pairs"]:
        yield _lines(msg("Play a pair by its total, except:"), *pairs)


def _sides(here: Here) -> _Paragraphs:
    def pays(line: Line) -> Message:
        return msg("{cards}: {pays}:1", cards=line.explained, pays=line.pays)

    if not here.rules.side_bets:
        yield msg("Side bets are off here.")
        return
    yield msg(
        "Extra bets on your first cards. Press **Bet** to add one. They don't depend on whether "
        "your hand wins, and they lose far more on average. At 6:1, a bet of 10 wins 60."
    )
    for side in SIDE_BETS.values():
        yield _lines(side.help_heading, *map(pays, side.lines))


def _friends(here: Here) -> _Paragraphs:
    yield here.barred
    yield msg(
        "Press **Join** on any table to sit down and bet on its next round. If you have no seat, "
        "`/blackjack table` opens a table that waits for friends."
    )
    yield msg(
        "Everyone plays against the dealer, not each other, and the buttons move only your own "
        "hand."
    )
    yield msg(
        "Cards come once everyone has bet, or after {bet_seconds} s. While others wait, you have "
        "{turn_seconds} s to move, and then your hand stands.",
        bet_seconds=here.rules.bet_seconds,
        turn_seconds=here.rules.turn_seconds,
    )
    yield msg("**Leave** gives up your seat.")
    yield msg("To play against each other, press **Match**: five hands, with secret bets.")


def _commands(here: Here) -> _Paragraphs:
    in_server = not here.is_personal
    yield _lines(
        msg("`/blackjack daily`: a free gift") if here.settings.daily_chips else None,
        msg("`/blackjack balance`: what you have"),
        msg("`/blackjack give`: give to a friend") if here.settings.gifts and in_server else None,
        msg("`/blackjack match`: beat your friends"),
        msg("`/blackjack shop`: card backs and more"),
        msg("`/blackjack train`: practise for free"),
        msg("`/blackjack puzzle`: five hands a day"),
        msg("`/blackjack tournament`: compete") if in_server else None,
        msg("`/blackjack rules`: rules and chart"),
        msg("`/blackjack stats`: your profile"),
        msg("`/blackjack leaderboard`: who leads") if in_server else None,
        msg("`/blackjack history`: your past rounds"),
        msg("`/blackjack verify`: check a deal"),
        msg("`/blackjack table`: show your table"),
        msg("`/blackjack leave`: leave your seat"),
        msg("`/blackjack break`: lock yourself out"),
        msg("`/blackjack mydata`: your data"),
    )


# The keys are the values of a select that has been posted, so they never change.
_PAGES = {
    "start": (msg("How to play blackjack"), _start),
    "cards": (msg("Totals and payouts"), _cards),
    "moves": (msg("The buttons"), _moves),
    "hard": (msg("Strategy: hard hands"), _hard),
    "soft": (msg("Strategy: soft hands and pairs"), _soft),
    "sides": (msg("Side bets"), _sides),
    "friends": (msg("With friends"), _friends),
    "commands": (msg("Commands"), _commands),
    "privacy": (msg("Privacy policy"), lambda here: iter([here.privacy])),
}
