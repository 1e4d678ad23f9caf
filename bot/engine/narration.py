"""Events in words, for the terminal and for a round's history. Never a hidden card or secret."""

from collections.abc import Callable, Iterable

from bot.cards import Card
from bot.engine import events
from bot.engine.chips import chips, signed
from bot.engine.events import Event, Forced
from bot.engine.hands import Move
from bot.engine.round import Round
from bot.engine.score import is_natural, score
from bot.engine.shoe import Shoe

_VERBS = {
    Move.HIT: "hits",
    Move.STAND: "stands",
    Move.DOUBLE: "doubles",
    Move.SPLIT: "splits",
    Move.SURRENDER: "surrenders",
    Move.INSURE: "takes insurance",
    Move.DECLINE: "declines insurance",
}
FORCED_NOTES = {None: "", Forced.IDLE: " (out of time)", Forced.AWAY: " (away)"}


def narrate(
    event: Event,
    before: Round | None,
    after: Round | None,
    name: Callable[[int], str],
    face: Callable[[Card], str] = str,
) -> str:
    """Tell one event, given the table's round before and after it."""

    def shown(cards: Iterable[Card]) -> str:
        return " ".join(map(face, cards))

    match event:
        case events.Dealt() if after:
            fresh = " from a fresh shoe" if event.shoe == Shoe.fresh(after.rules.decks) else ""
            seats = "".join(
                f"{name(box.player)} gets {shown(box.first_cards)} ({score(box.first_cards)}). "
                for box in after.boxes
            )
            upcard = shown(after.dealer)
            return f"Round {event.round} is dealt{fresh}. {seats}The dealer shows {upcard}."
        case events.Moved(card=None):
            return f"{name(event.player)} {_VERBS[event.move]}{FORCED_NOTES[event.forced]}."
        case events.Moved(card=Card() as card) | events.Drew(card=card) if before:
            box = before.box(event.player)
            assert box
            hand = box.hands[box.active or 0].take(card)
            total = f"{hand.score}, bust" if hand.score.is_bust else hand.score
            if isinstance(event, events.Moved):
                return f"{name(event.player)} {_VERBS[event.move]} and gets {face(card)} ({total})."
            which = f"hand {(box.active or 0) + 1}"
            return f"{name(event.player)}'s {which} becomes {shown(hand.cards)} ({total})."
        case events.DealerPlayed() if before and after:
            did = [f"turns {face(before.hole)}"] if before.hole else []
            did += [f"draws {shown(event.cards)}"] if event.cards else []
            dealer = score(after.dealer)
            total = f"{dealer.total}, bust" if dealer.is_bust else str(dealer.total)
            total = "blackjack" if is_natural(after.dealer) else total
            return f"The dealer {' and '.join(did) or 'draws nothing'} ({total})."
    return _plain(event, name)


def _plain(event: Event, name: Callable[[int], str]) -> str:
    match event:
        case events.TableOpened():
            return "The table opens."
        case events.RulesChanged():
            return "The rules change."
        case events.Committed():
            return f"The dealer commits to round {event.round}: {event.commitment}."
        case events.Gathered():
            return f"{name(event.player)} sits down."
        case events.BetPlaced(bet=bet):
            sides = f" and {chips(bet.total - bet.main)} on the side" * (bet.total > bet.main)
            return f"{name(bet.player)} bets {chips(bet.main)}{sides}."
        case events.BetRefunded():
            return f"{name(event.player)} gets {chips(event.amount)} back."
        case events.Left():
            return f"{name(event.player)} leaves."
        case events.Paused():
            return "The table pauses."
        case events.Resumed():
            return "The clocks start again."
        case events.Hinted():
            return f"{name(event.player)} takes a hint."
        case events.Settled():
            return f"{name(event.player)} nets {signed(event.returned - event.staked)}."
        case events.RoundEnded():
            return "The round ends."
    raise ValueError(f"{type(event).__name__} needs the round that it belongs to")
