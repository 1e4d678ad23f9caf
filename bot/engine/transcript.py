"""The public forms of a log: exported lines, and one round's transcript."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bot.engine import codec, events
from bot.engine.events import Event, PlayEvent
from bot.engine.round import Round, evolve_round, start_round

FORMAT = "cutcard-round-1"


class Line(NamedTuple):
    seq: int
    event: Event


def public(line: Line, round_in_play: int | None = None) -> dict[str, Any]:
    """Write an event without what is still hidden. A secret shows only when its round ends."""
    event = line.event
    if isinstance(event, events.Committed):
        event = replace(event, secret=b"")
    elif isinstance(event, events.Dealt) and event.round == round_in_play:
        event = replace(event, hole=None)
    elif isinstance(event, events.Moved):
        event = replace(event, could_pay=None)  # it tells of a wallet, and proves nothing
    return {"seq": line.seq, **codec.encode(event)}


def transcript(channel: int, table: int, lines: Sequence[Line]) -> dict[str, Any]:
    """Write a finished round's events as a document that can be checked by itself."""
    number = next(line.event.round for line in lines if isinstance(line.event, events.Dealt))
    head = {"format": FORMAT, "channel": str(channel), "table": table, "round": number}
    return head | {"events": [public(line) for line in provable(lines, number)]}


def provable(lines: Iterable[Line], number: int) -> list[Line]:
    """Keep the events that decided a round. A transcript could not prove the others:
    hints, refunded bets and the next round's commitment."""
    kept: list[Line] = []
    bets: dict[int, Line] = {}
    for line in round_lines(lines, number) or ():
        match line.event:
            case events.BetPlaced(bet=bet):
                bets[bet.player] = line
            case events.BetRefunded(player=player):
                bets.pop(player, None)
            case events.Committed(round=other) if other != number:
                pass
            case event if not isinstance(event, events.Hinted):
                kept.append(line)
    return sorted([*kept, *bets.values()], key=lambda line: line.seq)


def round_lines(lines: Iterable[Line], number: int) -> list[Line] | None:
    """Pick one round's events from a stretch of log. None: the round did not finish in it.

    Bets for a round come while the one before is played, so rounds interleave.
    """
    rules: list[Line] = []
    own: list[Line] = []
    dealt = False
    for line in lines:
        event = line.event
        if isinstance(event, events.Committed):
            own += [line] if event.round == (number + 1 if dealt else number) else []
        elif isinstance(event, events.TableOpened) and dealt:
            return None
        elif isinstance(event, events.Restored):
            if dealt:
                return None
            own = []  # its bets went back, and its commitment is replaced
        elif dealt:
            own += [line] if isinstance(event, PlayEvent) else []
            if isinstance(event, events.RoundEnded):
                return sorted(rules + own, key=lambda line: line.seq)
        elif isinstance(event, events.TableOpened | events.RulesChanged):
            # Any earlier bets were refunded, or the rules could not have changed.
            rules, own = [line], [kept for kept in own if isinstance(kept.event, events.Committed)]
        elif isinstance(event, events.Dealt) and event.round != number:
            own = []
        elif isinstance(event, events.BetPlaced | events.BetRefunded | events.Dealt):
            own.append(line)
            dealt = isinstance(event, events.Dealt)
    return None


def replay_round(lines: Iterable[Line]) -> Iterator[tuple[Event, Round | None, Round]]:
    """Yield one round's events from the deal on, each with the round before and after it."""
    rules, round_ = None, None
    for _, event in lines:
        if isinstance(event, events.TableOpened | events.RulesChanged):
            rules = event.rules
        elif isinstance(event, events.Dealt) and rules:
            round_ = start_round(event, rules)
            yield event, None, round_
        elif isinstance(event, PlayEvent) and round_:
            before, round_ = round_, evolve_round(round_, event)
            yield event, before, round_
