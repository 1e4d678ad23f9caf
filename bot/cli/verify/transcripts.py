"""Reading transcripts and exported logs, however an editor saved them, in bounded memory."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from bot.engine import Refusal, codec
from bot.engine.transcript import FORMAT, Line

MAX_FILE_BYTES = 10**9
TOO_LARGE = "The file is over the limit of 1 GB. Check one table's lines at a time."
# The longest transcript, seven seats that all split, is under a tenth of this when indented.
_MAX_RECORD = 10**6
# What may stand between records. Files that were joined keep their BOMs, and text copied from a
# chat keeps its code fence.
_BETWEEN = re.compile(r"(?:[][, \t\n\ufeff]++|```(?:jsonl?)?)++")


class Transcript(NamedTuple):
    channel: int
    table: int
    round: int
    lines: list[Line]


class LogLine(NamedTuple):
    channel: int
    table: int
    line: Line


def read_records(file: io.BufferedReader) -> Iterator[Transcript | LogLine]:
    """Yield what a file holds: JSON objects one after another, or in an array."""
    encoding = json.detect_encoding(file.peek(4)[:4])
    chunks = iter(partial(io.TextIOWrapper(file, encoding).read, 4 * _MAX_RECORD), "")
    text, at = "", 0  # what is in memory, which always holds a whole record, and the place in it
    lines_before = size = open_arrays = 0
    try:
        while True:
            if len(text) - at <= 2 * _MAX_RECORD and (more := next(chunks, "")):
                if (size := size + len(more)) > MAX_FILE_BYTES:  # a pipe has no size beforehand
                    raise Refusal(TOO_LARGE)
                lines_before += text.count("\n", 0, at)
                text, at = text[at:] + more, 0
            elif between := _BETWEEN.match(text, at):
                open_arrays += between[0].count("[") - between[0].count("]")
                at = between.end()
            elif at < len(text):
                value, end = _decode(text, at)
                yield _record(value)
                at = end
            elif open_arrays:
                raise ValueError("an array's opening or closing bracket is missing")
            else:
                return
    except UnicodeError:
        raise Refusal(f"The file is not text: it cannot be read as {encoding.upper()}.") from None
    except ValueError as error:
        cause = str(error).rstrip(".")
        if isinstance(error, json.JSONDecodeError):
            cause, at = error.msg, error.pos
        line = lines_before + text.count("\n", 0, at) + 1
        raise Refusal(f"Line {line} cannot be read: {cause}.") from None


def _decode(text: str, at: int) -> tuple[object, int]:
    """Return the JSON value that starts here, and where it ends."""
    try:
        value, end = json.JSONDecoder(object_pairs_hook=_object).raw_decode(text, at)
    except RecursionError:
        raise ValueError("it is nested too deeply for a transcript or a log") from None
    except json.JSONDecodeError as error:
        value, end = None, len(text) if error.msg.startswith("Unterminated") else error.pos
        if end - at <= _MAX_RECORD:
            cause = f"it is not JSON ({error.msg.removesuffix(' at')})"
            error.msg = "the file stops in the middle of a record" if end == len(text) else cause
            raise
    if end - at > _MAX_RECORD:
        raise ValueError(f"one record is over the limit of {_MAX_RECORD:,} characters")
    return value, end


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a repeated key: a person would read one value, and the check the other."""
    data = dict(pairs)
    if len(data) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        event = f" in event {data['seq']}" if type(data.get("seq")) is int else ""
        raise ValueError(f"the key {key[:40]!r} appears twice{event}")
    return data


def _record(value: object) -> Transcript | LogLine:
    if not isinstance(value, dict) or not value.keys() & {"format", "events", "seq", "type"}:
        raise ValueError("expected a round's transcript or a line of `cutcard export`")
    channel, table = _number(value, "channel"), _number(value, "table")
    if "format" not in value and "events" not in value:
        return LogLine(channel, table, _line(value))
    if value.get("format") != FORMAT:
        raise ValueError(f"the transcript's format should be {FORMAT!r}")
    if not isinstance(events := value.get("events"), list) or not events:
        raise ValueError("the transcript has no list of events")
    return Transcript(channel, table, _number(value, "round"), [_line(data) for data in events])


def _line(data: object) -> Line:
    if not isinstance(data, dict):
        raise ValueError("an event should be an object")
    seq = _number(data, "seq")
    try:
        event = codec.decode(data)
    except ValueError as error:
        raise ValueError(f"in event {seq}, {error}") from None
    if stray := codec.stray_keys(data):
        raise ValueError(f"event {seq} has a key that this version lacks, {min(stray)[:40]!r}")
    return Line(seq, event)


def _number(data: dict[str, Any], key: str) -> int:
    """Take a number out of a record. An id may be text, as Discord writes it."""
    value = data.pop(key, None)
    if isinstance(value, str) and re.fullmatch("[0-9]{1,20}", value):
        return int(value)
    if type(value) is not int or not 0 <= value < 2**64:
        raise ValueError(f"`{key}` should be a whole number, written out in full")
    return value
