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
    shown = [public(line) for line in lines if not isinstance(line.event, events.Hinted)]
    return head | {"events": shown}


def round_lines(lines: Iterable[Line], number: int) -> list[Line] | None:
    """Pick a round's rules, seals, dealt bets and play from a stretch of log, in which rounds
    overlap. None: the round did not finish in it."""
    rules: list[Line] = []
    seals: list[Line] = []
    bets: dict[int, Line] = {}
    play: list[Line] = []
    for line in lines:
        match line.event:
            case events.TableOpened() | events.Voided() if play:
                return None
            case event if play:
                play += [line] if isinstance(event, PlayEvent) else []
                if isinstance(event, events.RoundEnded):
                    return sorted([*rules, *seals, *bets.values(), *play], key=lambda it: it.seq)
            case events.TableOpened() | events.RulesChanged():
                rules, bets = [line], {}
            case events.Committed(round=sealed) if sealed == number:
                seals.append(line)
            case events.BetPlaced(bet=bet):
                bets[bet.player] = line
            case events.BetRefunded(player=player):
                bets.pop(player, None)
            case events.Dealt(round=dealt) if dealt == number:
                play = [line]
            case events.Dealt() | events.Voided():
                seals, bets = [], {}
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
