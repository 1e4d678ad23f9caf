"""Private. `cutcard verify`: check rounds' transcripts or an exported log, with no database."""

import argparse
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from textwrap import shorten

from bot.cli._options import add_json
from bot.cli._time import in_utc
from bot.cli.verify.noted import Noted
from bot.cli.verify.transcripts import MAX_FILE_BYTES, TOO_LARGE, LogLine, Transcript, read_records
from bot.engine import Refusal, chips, signed
from bot.engine.events import Dealt, Hinted, Restored
from bot.engine.proof import Proof, about_shoe, verify_rounds
from bot.engine.round import next_shoe
from bot.engine.verify import Checked, Mismatch, Verifier, Voiding
from bot.words import Text

_MOST_TRANSCRIPTS = 20_000  # they are held in memory, to be put in order
_ALL_THAT_IS_CHECKED = "the seal, every card, every move and every payout"
_NOT_SIGNED = "Anyone can make up a file. Add --seal and --seed to match it with your own notes."


@dataclass
class _Log:
    """What one table's log has shown so far."""

    verifier: Verifier
    first_seq: int
    rounds: range = range(0)
    restarted: list[int] = field(default_factory=list)

    def add(self, checked: Checked) -> None:
        number = checked.round.number
        self.rounds = range(self.rounds.start or number, number + 1)
        self.restarted += [number] if any(seal.by_restart for seal in checked.replaced) else []


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="from /blackjack verify or `cutcard export`, up to 1 GB; - reads standard input",
    )
    parser.add_argument("--seal", metavar="HEX", help="the seal that you noted before the round")
    parser.add_argument(
        "--seed",
        metavar="TEXT",
        action="append",
        help="the seed that you then chose; repeat it for friends' seeds",
    )
    add_json(parser)
    parser.epilog = (
        "Give several transcripts, in any order, to check the shoe from each round to the next. "
        "Exits 0 if all is right, 1 for a mismatch, 2 for a file that cannot be checked."
    )


def run(args: argparse.Namespace) -> int:
    noted = Noted(args.seal, args.seed or ())
    try:
        rounds, report = _check(chain.from_iterable(map(_read, args.files)), noted)
        verdict = noted.verdict()
    except Mismatch as mismatch:
        failed = {"verified": False, "mismatch": str(mismatch)}
        print(json.dumps(failed) if args.json else f"Mismatch at {mismatch}.")
        return 1
    if args.json:
        judged = _as_json(verdict) if verdict else None
        print(json.dumps({"verified": True, "rounds": rounds, "verdict": judged, "report": report}))
        return 0
    print(f"Verified {rounds:,} round{'s' * (rounds > 1)}: {_ALL_THAT_IS_CHECKED} check out.")
    ending = map(_plain, noted.in_words(verdict)) if verdict else [_NOT_SIGNED]
    print(*report, *ending, sep="\n")
    return 0


def _as_json(verdict: Proof) -> dict[str, object]:
    checked, number = verdict.checked, verdict.checked.round.number
    shoe = "unproved"
    if checked.fresh_in is not None:
        shoe = "fresh" if checked.fresh_in == number else "followed"
    where = {"channel": str(checked.channel), "table": checked.table, "round": number}
    return where | {"fully_proved": verdict.is_full, "order": verdict.order, "shoe": shoe}


def _plain(text: Text) -> str:
    """Take Discord's marks for bold out of a message."""
    return str(text).replace("**", "")


def _read(name: str) -> Iterator[Transcript | LogLine]:
    piped = name == "-"
    try:
        with open(sys.stdin.fileno() if piped else name, "rb", closefd=not piped) as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise Refusal(TOO_LARGE)
            records = read_records(file)
            if not (first := next(records, None)):
                raise Refusal("The file is empty. Give a round's transcript or an exported log.")
            yield from chain([first], records)
    except OSError as error:
        raise Refusal(f"Cannot read {name}: {error.strerror}.") from None
    except Refusal as refusal:
        raise Refusal(f"{'standard input' if piped else name}: {refusal}") from None


def _check(records: Iterable[Transcript | LogLine], noted: Noted) -> tuple[int, list[str]]:
    """Check all the records. Return how many rounds they hold, and what there is to tell."""
    logs: dict[tuple[int, int], _Log] = {}
    transcripts: dict[tuple[int, int], list[Transcript]] = defaultdict(list)
    logged = saved = 0
    for record in records:
        at = record.channel, record.table
        if isinstance(record, Transcript):
            transcripts[at].append(record)
            if (saved := saved + 1) > _MOST_TRANSCRIPTS:
                raise Refusal(f"That is over the limit of {_MOST_TRANSCRIPTS:,} transcripts.")
            continue
        if at not in logs:
            logs[at] = _Log(Verifier(*at, whole=True), record.line.seq)
        if checked := logs[at].verifier.feed(record.line):
            logs[at].add(checked)
            noted.look_at(checked)
            logged += 1
    report = [line for at, log in logs.items() for line in _about_log(*at, log)]
    for at, given in transcripts.items():
        for transcript in given:
            _check_head(transcript, logs[at].rounds if at in logs else range(0))
        before = None
        for checked in verify_rounds(*at, [transcript.lines for transcript in given]):
            noted.look_at(checked)
            report += _about_round(checked, before)
            before = checked
    if not logged + saved:
        raise Refusal("The log has no finished round to check. Export it again after one ends.")
    return logged + saved, report


def _check_head(transcript: Transcript, logged: range) -> None:
    """Refuse what only a file can get wrong: its head, an event too many, or a round twice."""
    where = f"table {transcript.table}, round {transcript.round}"
    if transcript.round in logged:
        raise Mismatch(f"{where}: it is given twice, as a transcript and in a log")
    for seq, event in transcript.lines:
        if isinstance(event, Hinted) or (
            isinstance(event, Dealt) and event.round != transcript.round
        ):
            raise Mismatch(f"{where}, event {seq}: it does not belong to this transcript")


def _about_round(checked: Checked, before: Checked | None) -> Iterator[str]:
    round_, shoe = checked.round, checked.round.opening_shoe
    yield f"Channel {checked.channel}, table {checked.table}, round {round_.number}"
    yield f"  Seal (scheme {checked.seal.scheme}): {checked.seal.commitment}"
    for replaced in checked.replaced:
        cause = "A restart of the bot" if replaced.by_restart else "A change of rules"
        yield f"  {cause} replaced an earlier seal: {replaced.commitment}"
    for box in round_.boxes:
        hands = " | ".join(str(hand.cards) for hand in box.hands)
        yield f"  Player {box.player}: {hands}, bet {chips(box.staked)}, result {signed(box.net)}"
    yield f"  Dealer: {round_.dealer}"
    yield f"  {_plain(about_shoe(checked))}"
    if before and before.round.number + 1 < round_.number:
        yield f"  Round {round_.number - 1} is not given, so the shoe is not checked against it."
    elif before and shoe != next_shoe(before.round, round_.rules):
        yield "  It was shuffled early. Only a restore or a reset allows that: see the log."
    elif before and not checked.fresh_in:
        yield f"  It does hold just the cards that round {before.round.number} left."
    if not checked.fresh_in:  # so that a shoe that was stacked before its seal can be seen
        ranks = [f"{rank}:{sum(shoe.counts[at::13])}" for at, rank in enumerate("A23456789TJQK")]
        yield f"  The sealed shoe held {shoe.size} cards. By rank: {' '.join(ranks)}"
        yield "  To prove the shoe, give every round since its last shuffle."


def _about_log(channel: int, table: int, log: _Log) -> Iterator[str]:
    committed, rounds = log.verifier.finish(), log.rounds
    if len(rounds) > 1:
        span = f"rounds {rounds[0]} to {rounds[-1]}, with no card added or missing"
        span += " (a restore or a reset brings a fresh shoe)" * bool(log.verifier.voidings)
    else:
        span = f"round {rounds[0]}, from a fresh shoe" if rounds else "no finished round"
    yield f"Channel {channel}, table {table}: {span}"
    if log.first_seq > 1:
        yield f"  Its log starts at event {log.first_seq}, so nothing before that is checked."
    for voiding in log.verifier.voidings:
        yield from _about_voiding(voiding)
    if log.restarted:
        numbers = shorten(", ".join(map(str, log.restarted)), 200)
        yield f"  Rounds whose seal was replaced when the bot restarted: {numbers}"
    if log.verifier.unfinished:
        yield f"  Round {log.verifier.unfinished} is in play: its cards cannot be checked yet."
    if committed:
        yield f"  Seal for round {committed.round}, not checkable yet: {committed.commitment}"


def _about_voiding(voiding: Voiding) -> Iterator[str]:
    seq, event, voided, withdrawn = voiding
    when = f"{in_utc(event.at)} (event {seq})"
    if isinstance(event, Restored):
        yield f"  The host restored a backup at {when}. Any later play was lost."
    else:
        yield f"  A manager reset all balances at {when}."
    if voided:
        yield f"    Round {voided} was cancelled, so its cards cannot be checked."
    for refund in event.refunds:
        yield f"    Player {refund.player} got {chips(refund.amount)} back."
    if withdrawn:
        yield f"    Seal for round {withdrawn.round}, replaced unchecked: {withdrawn.commitment}"
