"""Each stage's lesson, of one phone's screen. Every figure in it is for the learner's rules."""

from collections.abc import Iterator

from bot.coach.counting import PRECEDENCE, Play
from bot.coach.practice.lessons import Course
from bot.engine.hands import move_name
from bot.ui.images.grid import CARD_NAMES
from bot.ui.reasons import signed
from bot.words import Message, figure, joined, msg, msg_in
from cogs.learning.queries import Stage
from cogs.learning.screens.counting import spread
from cogs.learning.screens.parts import bold

STAGE_NAMES = {
    Stage.CHART: msg_in("stage", "The chart"),
    Stage.RUNNING_COUNT: msg_in("stage", "Running count"),
    Stage.TRUE_COUNT: msg_in("stage", "True count"),
    Stage.INDEX_PLAYS: msg_in("stage", "Index plays"),
    Stage.BETTING: msg_in("stage", "Betting by the count"),
    Stage.WHOLE_SHOE: msg_in("stage", "A whole shoe"),
}


def lesson(stage: Stage, course: Course) -> Message:
    paragraphs = (_chart, _running_count, _true_count, _index_plays, _betting, _whole_shoe)
    return joined(paragraphs[stage - 1](course), "\n\n")


def _chart(course: Course) -> Iterator[Message | None]:
    yield msg(
        "The chart shows the best move for every hand against every dealer card. Most of it comes "
        "from one fact: the dealer busts often with 2 to 6, and less often with 7 or higher."
    )
    yield joined(
        [
            msg("**12 to 16:** mostly stand against 2 to 6, and hit against the rest."),
            msg("**17 or more:** stand, unless an ace counts as 11."),
            msg("**9 to 11:** double where the chart says so, and otherwise hit."),
            msg("**Pairs:** usually split aces and 8s, and never 5s or 10s.")
            if course.rules.max_hands > 1
            else None,
        ],
        "\n",
    )
    yield msg("Decline insurance. Learn the rest by practice: the drill explains each answer.")


def _running_count(_: Course) -> Iterator[Message]:
    yield msg(
        "Tens and aces help you: they make blackjacks and good doubles, and bust the dealer. Low "
        "cards help the dealer. The **Hi-Lo** count tells you which are left."
    )
    yield msg(
        "Start at 0 after a shuffle, and count every card that you see:\n"
        "**2 to 6:** add 1\n**7 to 9:** nothing\n**10, J, Q, K and ace:** take 1 off"
    )
    yield msg(
        "A low and a high card cancel out, so skip them together. In 5 K 3 8 4, the 5 and K "
        "cancel, and the count is **+2**."
    )


def _true_count(_: Course) -> Iterator[Message]:
    yield msg(
        "A running count of +6 means little with six decks left, and a lot with one. So divide it "
        "by the decks left. That is the **true count**. Each point is worth about 0.5% of your "
        "bet."
    )
    yield msg(
        "Nobody can see into the shoe. Estimate how many decks are in the tray of dealt cards, "
        "and subtract that from the decks you started with."
    )
    yield msg("**Always round down.** +7 ÷ 2 = +3.5 is **+3**, and -1 ÷ 2 = -0.5 is **-1**.")


def _index_plays(course: Course) -> Iterator[Message]:
    yield msg(
        "The count changes some moves. The number beside each move is its **index**: make the "
        "move only at that true count or higher. If you can surrender, check that first."
    )
    lines = []
    for move in PRECEDENCE:
        if plays := sorted(play for play in course.taught if play.move is move):
            lines.append(joined([bold(move_name(move)), joined(map(_index, plays), " · ")], ": "))
    yield joined(lines, "\n")


def _index(play: Play) -> Message:
    index = joined(["`", signed(play.from_count), "`"], "")
    if play.kind == "insurance":
        return index
    card = CARD_NAMES.get(play.row)
    hand = {"pair": f"{card}+{card}", "soft": f"A+{play.row - 11}"}.get(play.kind, str(play.row))
    against = msg_in(
        "a hand against an upcard, briefly",
        "{hand}\u00a0v\u00a0{upcard}",
        hand=hand,
        upcard=CARD_NAMES[play.upcard],
    )
    return joined([against, index], "\N{NO-BREAK SPACE}")


def _betting(course: Course) -> Iterator[Message | None]:
    yield msg(
        "Card counters win mostly by betting small when the house has the edge, and big when the "
        "player does. A **unit** is your smallest bet. Work out the true count before each deal:"
    )
    lines = [
        msg(
            "{counts}: bet **{bet}** · your edge at {count} is {edge}",
            counts=counts,
            bet=bet,
            count=signed(count),
            edge=figure(course.edge_at(count), "+.1%"),
        )
        for counts, count, bet in spread(course.bets)
    ]
    yield joined(lines, "\n")
    yield msg("The edge is small and the swings are large. Never raise a bet to win back a loss.")
    if not course.rules.penetration:
        yield msg("Your rules shuffle after every round, so counting won't help at that table.")


def _whole_shoe(_: Course) -> Iterator[Message]:
    yield msg(
        "Now put it together. Play a shoe until it is shuffled: keep the count in your head, bet "
        "by it, and play each hand. Every few rounds you are asked the running count."
    )
    yield msg(
        "Count each card once, the dealer's too. **Practise** corrects you as you go. The **test** "
        "says nothing until the end. Nothing is at stake, and you can stop and come back."
    )
