"""What can be told from the source: messages are well formed, and refusals are messages."""

import ast
import re
from functools import cache
from string import Formatter

import pytest

from tests.words.template import KEYWORDS, ROOT, marked, sources

REFUSALS = "Refusal", "Barred", "super().__init__"
FAULTS = "Fault", "Unavailable", "unchanged"
# Calls whose first argument is shown, and those whose named arguments are.
SHOWS_FIRST = "ctx.private", "button", "select", "say", "ctx.say", "ctx.say_publicly"
SHOWS_NAMED = (
    "discord.Embed",
    ".add_field",
    ".set_footer",
    ".set_author",
    "ctx.update",
    "ctx.public",
)
SHOWN = "title", "description", "name", "value", "text", "content"
# Only a host meets the refusals in these places, on the command line or in the log.
FOR_HOSTS = (
    "bot/casino/server_erasure.py",
    "bot/coach/odds.py",
    "bot/engine/verify.py",
    "bot/host/",
    "bot/store/backends/",
    "bot/store/connect.py",
    "bot/store/schema.py",
    "bot/store/tables.py, release",
)


@cache
def calls():
    """Return each call in the source as (where, the name called, its node)."""
    found = []
    for path in sources():
        for part in ast.parse(path.read_text(encoding="utf-8")).body:
            place = f"{path.relative_to(ROOT).as_posix()}, {getattr(part, 'name', 'top')}"
            found += [
                (f"{place}, line {node.lineno}", ast.unparse(node.func), node)
                for node in ast.walk(part)
                if isinstance(node, ast.Call)
            ]
    return found


def is_literal(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def flaw(name, call):
    """Say what is wrong with a call of msg, msg_in or plural, if anything."""
    literals = call.args[: 1 if name == "msg" else 2]
    if not all(map(is_literal, literals)):
        return "its text is not a literal, so it cannot be extracted"
    texts = [node.value for node in literals][name == "msg_in" :]
    fields = [f for text in texts for f in Formatter().parse(text) if f[1] is not None]
    if any(not field.isidentifier() or spec or how for _, field, spec, how in fields):
        return "a value must be a plain {name}: format it with figure() or chips()"
    used, given = {field[1] for field in fields}, {keyword.arg for keyword in call.keywords}
    if None not in given and (missing := used - given - ({"count"} if name == "plural" else set())):
        return f"no value is given for {sorted(missing)}"
    if unused := given - used - {None}:
        return f"the text does not use {sorted(unused)}"
    return None


def is_bare(node):
    """Say whether an expression writes English itself, rather than through a message."""
    match node:
        case ast.Constant(value=str(text)):
            return bool(re.search("[A-Za-z]{2}", text))
        case ast.JoinedStr(values=parts):
            return any(map(is_bare, parts))
        case ast.Call(func=ast.Name("joined"), args=[ast.List(parts) | ast.Tuple(parts), *_]):
            return any(map(is_bare, parts))
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return is_bare(one) or is_bare(other)
    return False


def is_text_already(node):
    """Say whether an expression makes a string, in which even a message can only be English."""
    match node:
        case ast.JoinedStr() | ast.Call(func=ast.Name("str") | ast.Attribute(attr="format")):
            return True
    return False


def test_every_message_is_well_formed():
    marks = [(where, flaw(name, call)) for where, name, call in calls() if name in KEYWORDS]
    assert [f"{where}: {problem}" for where, problem in marks if problem] == []


def test_babel_finds_every_message():
    catalogue, lost = marked(), []
    for where, name, call in calls():
        if name in KEYWORDS and not flaw(name, call):
            first, *rest = [getattr(node, "value", None) for node in call.args]
            context, text = (first, rest[0]) if name == "msg_in" else (None, first)
            found = catalogue.get(text, context)
            # One text cannot be both a plain message and a plural, or have two plurals.
            if not found or found.id != ((text, rest[0]) if name == "plural" else text):
                lost.append(f"{where}: {text!r}")
    assert len(catalogue) > 100
    assert lost == []


def test_no_refusal_or_fault_that_reaches_discord_is_bare_english():
    bare = [
        f"{where}: {ast.unparse(call.args[0])}"
        for where, name, call in calls()
        if (name in FAULTS or (name in REFUSALS and not where.startswith(FOR_HOSTS)))
        and call.args
        and (is_bare(call.args[0]) or is_text_already(call.args[0]))
    ]
    assert not bare, "Write these with msg(), or list them in FOR_HOSTS:\n" + "\n".join(bare)


def test_no_bare_english_is_put_straight_on_a_screen():
    """This also reaches the rare branches that no scene does."""
    bare = []
    for where, name, call in calls():
        shown = call.args[:1] if name in SHOWS_FIRST else []
        if name.endswith(SHOWS_NAMED):
            shown += [keyword.value for keyword in call.keywords if keyword.arg in SHOWN]
        bare += [f"{where}: {ast.unparse(node)}" for node in shown if is_bare(node)]
    assert not bare, "Write these with msg():\n" + "\n".join(bare)


@pytest.mark.parametrize(
    "source",
    [
        'msg(f"Won {n}")',
        'msg("Won {n}")',
        'msg("Won", n=1)',
        'msg("Won {n:,}", n=1)',
        'msg("Won {}")',
        "msg_in(where, 'Hit')",
        'plural("{count} chip", "{count} {unit}", 2)',
    ],
)
def test_a_malformed_message_is_noticed(source):
    call = ast.parse(source, mode="eval").body
    assert flaw(call.func.id, call)
