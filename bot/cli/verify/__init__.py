"""Private. `cutcard verify`: check a round's transcript or an exported log, with no database."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.cli._time import in_utc
from bot.cli.verify.noted import Noted
from bot.cli.verify.transcripts import MAX_FILE_BYTES, TOO_LARGE, LogLine, Transcript, read_records
from bot.engine import Refusal, chips, signed
from bot.engine.events import Hinted
from bot.engine.shoe import Shoe
from bot.engine.verify import Checked, Mismatch, Restore, Verifier, verify_round

_MOST_ROUNDS_LISTED = 20
_ALL_THAT_IS_CHECKED = "the seal, every card, every move and every payout"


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
        "file",
        metavar="FILE",
        help="from /blackjack verify or `cutcard export`, up to 1 GB; - reads standard input",
    )
    parser.add_argument("--seal", metavar="HEX", help="the seal that you noted before the round")
    parser.add_argument(
        "--seed",
        metavar="TEXT",
        action="append",
        help="the seed that you then chose; repeat it for friends' seeds",
    )
    parser.epilog = "Exits 0 if all holds, 1 for a mismatch, 2 for a file that cannot be checked."


def run(args: argparse.Namespace) -> int:
    piped, noted = args.file == "-", Noted(args.seal, args.seed or ())
    try:
        with open(sys.stdin.fileno() if piped else args.file, "rb", closefd=not piped) as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise Refusal(TOO_LARGE)
            report = _check(read_records(file), noted)
    except OSError as error:
        raise Refusal(f"Cannot read {args.file}: {error.strerror}.") from None
    except Mismatch as mismatch:
        print(f"Mismatch at {mismatch}.")
        return 1
    print(*report, sep="\n")
    return 0


def _check(records: Iterable[Transcript | LogLine], noted: Noted) -> list[str]:
    report: list[str] = []
    logs: dict[tuple[int, int], _Log] = {}
    rounds = 0
    for record in records:
        if isinstance(record, Transcript):
            lone_round = _verify_transcript(record)
            noted.look_at(record.table, lone_round)
            report += _about_round(record, lone_round)
            rounds += 1
            continue
        channel, table, line = record
        if (channel, table) not in logs:
            logs[channel, table] = _Log(Verifier(channel, table, whole=True), line.seq)
        if checked := logs[channel, table].verifier.feed(line):
            logs[channel, table].add(checked)
            noted.look_at(table, checked)
            rounds += 1
    for (channel, table), log in logs.items():
        report += _about_log(channel, table, log)
    if not report:
        raise Refusal("The file is empty. Give a round's transcript or an exported log.")
    if not rounds:
        raise Refusal("The log has no finished round to check. Export it again after one ends.")
    return [
        f"Verified {rounds:,} round{'s' * (rounds > 1)}: {_ALL_THAT_IS_CHECKED} check out.",
        *report,
        *noted.verdict(),
    ]


def _verify_transcript(transcript: Transcript) -> Checked:
    channel, table, number, lines = transcript
    checked = verify_round(channel, table, lines)
    spot = f"table {table}, round {checked.round.number}"
    if checked.round.number != number:
        raise Mismatch(f"{spot}: the transcript's head calls it round {number}")
    if hints := [seq for seq, event in lines if isinstance(event, Hinted)]:
        raise Mismatch(f"{spot}, event {hints[0]}: a transcript holds no hints")
    return checked


def _about_round(transcript: Transcript, checked: Checked) -> Iterator[str]:
    round_ = checked.round
    yield f"Channel {transcript.channel}, table {transcript.table}, round {round_.number}"
    yield f"  Seal (scheme {checked.seal.scheme}): {checked.seal.commitment}"
    for replaced in checked.replaced:
        cause = "A restart of the bot" if replaced.by_restart else "A change of rules"
        yield f"  {cause} replaced an earlier seal: {replaced.commitment}"
    for box in round_.boxes:
        hands = " | ".join(str(hand.cards) for hand in box.hands)
        yield f"  Player {box.player}: {hands}, staked {chips(box.staked)}, net {signed(box.net)}"
    yield f"  Dealer: {round_.dealer}"
    if checked.continuous:
        yield "  The shoe was fresh, as a table's first must be."
    else:
        yield _about_shoe(round_.opening_shoe)
    yield "  A lone transcript cannot show the shoe's continuity between rounds. A log can."


def _about_shoe(shoe: Shoe) -> str:
    """Count the ranks, so that a shoe that was stacked before its seal can be seen."""
    ranks = [f"{rank}:{sum(shoe.counts[at::13])}" for at, rank in enumerate("A23456789TJQK")]
    return f"  The sealed shoe held {shoe.size} cards. By rank: {' '.join(ranks)}"


def _about_log(channel: int, table: int, log: _Log) -> Iterator[str]:
    committed, rounds = log.verifier.finish(), log.rounds
    if len(rounds) > 1:
        span = f"rounds {rounds[0]} to {rounds[-1]}, each shoe following from the last"
        span += ", or fresh after a restore" * bool(log.verifier.restores)
    else:
        span = f"round {rounds[0]}, from a fresh shoe" if rounds else "no finished round"
    yield f"Channel {channel}, table {table}: {span}"
    if log.first_seq > 1:
        yield f"  Its log starts at event {log.first_seq}, so nothing before that is checked."
    for restore in log.verifier.restores:
        yield from _about_restore(restore)
    if log.restarted:
        yield f"  A restart of the bot replaced the seal of {_rounds(log.restarted)}."
    if log.verifier.unfinished:
        yield f"  Round {log.verifier.unfinished} is in play: its cards cannot be checked yet."
    if committed:
        yield f"  Seal for round {committed.round}, not checkable yet: {committed.commitment}"


def _about_restore(restore: Restore) -> Iterator[str]:
    when, withdrawn = in_utc(restore.event.at), restore.withdrawn
    yield f"  The host restored a backup at {when} (event {restore.seq}). Any later play was lost."
    if restore.voided:
        yield f"    Round {restore.voided} was voided, so its cards cannot be checked."
    for refund in restore.event.refunds:
        yield f"    Player {refund.player} got {chips(refund.amount)} back."
    if withdrawn:
        yield f"    Seal for round {withdrawn.round}, replaced unproved: {withdrawn.commitment}"


def _rounds(rounds: list[int]) -> str:
    listed = ", ".join(map(str, rounds[:_MOST_ROUNDS_LISTED]))
    more = f" and {len(rounds) - _MOST_ROUNDS_LISTED:,} more" * (len(rounds) > _MOST_ROUNDS_LISTED)
    return f"round{'s' * (len(rounds) > 1)} {listed}{more}"
