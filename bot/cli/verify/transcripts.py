"""Reading transcripts and exported logs, however an editor saved them, in bounded memory."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.engine import Refusal, codec
from bot.engine.transcript import FORMAT, Line

MAX_FILE_BYTES = 10**9
TOO_LARGE = "The file is over the limit of 1 GB. Check one table's lines at a time."
# The longest transcript, seven seats that all split, is under a tenth of this when indented.
_MAX_RECORD = 10**6
# Files that were joined keep their BOMs, and text copied from a chat keeps its code fence.
_SPACE = re.compile(r"(?:[ \t\n\ufeff]++|```(?:jsonl?)?)*+")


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
    reader = _JsonReader(io.TextIOWrapper(file, encoding))
    try:
        while reader.next_character():
            for value in _array(reader) if reader.skip("[") else [reader.value()]:
                yield _record(value)
    except UnicodeError:
        raise Refusal(f"The file is not text: it cannot be read as {encoding.upper()}.") from None
    except ValueError as error:
        raise Refusal(f"Line {reader.line} cannot be read: {str(error).rstrip('.')}.") from None


class _JsonReader:
    """Decodes one value at a time from a buffer that always holds a whole record.

    `line` is where the latest value starts, or where the JSON breaks.
    """

    def __init__(self, file: io.TextIOWrapper) -> None:
        self._file = file
        self._decoder = json.JSONDecoder(object_pairs_hook=_object)
        self._buffer = ""
        self._at = self._lines_counted_to = self._characters_read = 0
        self._ended = False
        self.line = 1

    def next_character(self) -> str:
        """Pass over white space and return what follows it, or nothing at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self._move_to(space.end() if space else self._at)
            if self._ended or len(self._buffer) - self._at > 2 * _MAX_RECORD:
                return self._buffer[self._at : self._at + 1]
            more = self._file.read(4 * _MAX_RECORD)
            self._characters_read += len(more)
            if self._characters_read > MAX_FILE_BYTES:  # a pipe, whose size was not known
                raise Refusal(TOO_LARGE)
            self._buffer, self._ended = self._buffer[self._at :] + more, not more
            self._at = self._lines_counted_to = 0

    def skip(self, character: str) -> bool:
        found = self.next_character() == character
        self._at += found
        return found

    def value(self) -> object:
        self.next_character()
        too_long = ValueError(f"one record is over the limit of {_MAX_RECORD:,} characters")
        try:
            value, end = self._decoder.raw_decode(self._buffer, self._at)
        except RecursionError:
            raise ValueError("it is nested too deeply for a transcript or a log") from None
        except json.JSONDecodeError as error:
            reached = len(self._buffer) if error.msg.startswith("Unterminated") else error.pos
            if reached - self._at > _MAX_RECORD:
                raise too_long from None
            self._move_to(error.pos)
            if self._ended and reached == len(self._buffer):
                raise ValueError("the file stops in the middle of a record") from None
            raise ValueError(f"it is not JSON ({error.msg.removesuffix(' at')})") from None
        if end - self._at > _MAX_RECORD:
            raise too_long
        self._at = end
        return value

    def _move_to(self, place: int) -> None:
        self.line += self._buffer.count("\n", self._lines_counted_to, place)
        self._at = self._lines_counted_to = place


def _array(reader: _JsonReader) -> Iterator[object]:
    while not reader.skip("]"):
        yield reader.value()
        if not reader.skip(",") and reader.next_character() != "]":
            raise ValueError("a comma or the array's closing bracket is missing")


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
