import pytest

from tests.loopback import limits, openapi
from tests.loopback.errors import ApiError
from tests.loopback.payloads import APPLICATION_ID, COMPONENTS_V2
from tests.loopback.screen import Picture


def text(length):
    return "x" * length


def embed(**parts):
    return {"embeds": [parts]}


def button(custom_id="a", **parts):
    return {"type": 2, "style": 1, "label": "x", "custom_id": str(custom_id)} | parts


def rows(*contents):
    return {"components": [{"type": 1, "components": list(row)} for row in contents]}


def menu(options=1, **parts):
    choices = [{"label": "x", "value": str(n)} | parts for n in range(options)]
    return rows([{"type": 3, "custom_id": "menu", "options": choices}])


def modal(inputs=1, title="x", **parts):
    fields = ([{"type": 4, "custom_id": str(n), "label": "x"} | parts] for n in range(inputs))
    return {"custom_id": "form", "title": title} | rows(*fields)


def entry(name="a", kind=1, **parts):
    return {"name": str(name), "type": kind, "description": "x"} | parts


def choices(count, length=1):
    return [{"name": text(length), "value": n} for n in range(count)]


def message(body):
    limits.check_message(Picture(**body), 0, {})


def v2(*lengths):
    parts = [{"type": 10, "content": text(length)} for length in lengths]
    limits.check_message(Picture(components=parts), COMPONENTS_V2, {})


def form(**parts):
    limits.check_modal(modal(**parts), {})


def command(**parts):
    limits.check_commands([entry(**parts)])


def long_command(total):
    options = [entry(n, 4, choices=choices(10, 98)) for n in range(8)]
    command(description=text(total - 1 - 8 * (2 + 990)), options=options)


BOUNDS = {
    "content": (2000, lambda n: message({"content": text(n)})),
    "embeds": (10, lambda n: message({"embeds": [{"title": "x"}] * n})),
    "title": (256, lambda n: message(embed(title=text(n)))),
    "author": (256, lambda n: message(embed(author={"name": text(n)}))),
    "description": (4096, lambda n: message(embed(description=text(n)))),
    "footer": (2048, lambda n: message(embed(footer={"text": text(n)}))),
    "fields": (25, lambda n: message(embed(fields=[{"name": "x", "value": "x"}] * n))),
    "field name": (256, lambda n: message(embed(fields=[{"name": text(n), "value": "x"}]))),
    "field value": (1024, lambda n: message(embed(fields=[{"name": "x", "value": text(n)}]))),
    "all embeds": (
        6000,
        lambda n: message({"embeds": [{"description": text(k)} for k in (3000, n - 3000)]}),
    ),
    "rows": (5, lambda n: message(rows(*([button(k)] for k in range(n))))),
    "row": (5, lambda n: message(rows(map(button, range(n))))),
    "custom_id": (100, lambda n: message(rows([button(text(n))]))),
    "label": (80, lambda n: message(rows([button(label=text(n))]))),
    "menu": (25, lambda n: message(menu(n))),
    "menu label": (100, lambda n: message(menu(label=text(n)))),
    "V2 components": (40, lambda n: v2(*[1] * n)),
    "V2 text": (4000, lambda n: v2(2000, n - 2000)),
    "modal title": (45, lambda n: form(title=text(n))),
    "modal inputs": (5, lambda n: form(inputs=n)),
    "input label": (45, lambda n: form(label=text(n))),
    "input length": (4000, lambda n: form(max_length=n)),
    "command name": (32, lambda n: command(name=text(n))),
    "command description": (100, lambda n: command(description=text(n))),
    "options": (25, lambda n: command(options=[entry(k, 3) for k in range(n)])),
    "choices": (25, lambda n: command(options=[entry("a", 4, choices=choices(n))])),
    "integer": (2**53 - 1, lambda n: command(options=[entry("a", 4, max_value=n)])),
    "whole command": (8000, long_command),
}
MALFORMED = {
    "empty message": lambda: message({"content": " "}),
    "empty embed": lambda: message(embed(color=1)),
    "used twice": lambda: message(rows([button()], [button()])),
    "custom_id: length 0": lambda: message(rows([button("")])),
    "invalid emoji .*ace": lambda: message(rows([button(emoji={"name": "ace"})])),
    "invalid emoji .*id": lambda: message(rows([button(emoji={"name": "x", "id": 1})])),
    "exclude": lambda: limits.check_message(Picture("x"), COMPONENTS_V2, {}),
    "not a valid name": lambda: command(name="Play"),
    "name is used twice": lambda: command(options=[entry("a", 3), entry("a", 3)]),
    "come first": lambda: command(options=[entry("a", 3), entry("b", 3, required=True)]),
    "nested wrongly": lambda: command(options=[entry("a", 2, options=[entry("b", 2)])]),
}


@pytest.mark.parametrize("name", BOUNDS)
def test_a_limit_is_exact(name):
    most, check = BOUNDS[name]
    check(most)
    with pytest.raises(ApiError):
        check(most + 1)


@pytest.mark.parametrize("cause", MALFORMED)
def test_a_malformed_body_is_refused_with_its_cause(cause):
    with pytest.raises(ApiError, match=cause):
        MALFORMED[cause]()


async def test_every_route_checks_its_body(fake, bot, table, ann, http, kinds):
    pending, answered = ann.press(table, "Hit"), ann.press(table, "Hit")
    await http("POST", f"/interactions/{answered.id}/{answered.token}/callback", {"type": 6})
    callback = f"/interactions/{pending.id}/{pending.token}/callback"
    webhook = f"/webhooks/{APPLICATION_ID}/{answered.token}"
    bad = rows([button(), button()])
    requests = [
        ("POST", callback, {"type": 4, "data": bad}),
        ("POST", callback, {"type": 7, "data": bad}),
        ("POST", callback, {"type": 9, "data": modal(style=1, title=text(46))}),
        ("POST", webhook, bad),
        ("PATCH", f"{webhook}/messages/@original", bad),
        ("POST", f"/channels/{table.channel.id}/messages", bad),
        ("PATCH", f"/channels/{table.channel.id}/messages/{table.id}", bad),
        ("PUT", f"/applications/{APPLICATION_ID}/commands", [entry("Play")]),
        ("POST", f"/applications/{APPLICATION_ID}/emojis", {"name": "a b", "image": ""}),
    ]
    for request in requests:
        assert (await http(*request)).data["code"] == 50035
    assert kinds() == ["invalid body"] * len(requests)
    assert (table.edits, table.channel.messages) == (0, [table])


@pytest.mark.skipif(not openapi.SPECIFICATION.exists(), reason="needs Discord's OpenAPI file")
async def test_the_openapi_file_catches_what_the_limits_do_not(fake, channel, http):
    path = f"/channels/{channel.id}/messages"
    own = {"name": "ace", "id": int(fake.emojis["ace"]["id"])}
    assert (await http("POST", path, rows([button(emoji=own)]))).status == 200
    for bad in (rows([button(style=99)]), embed(title="x", color=1 << 24), {"content": 5}):
        assert (await http("POST", path, bad)).status == 400
    assert ["MessageCreateRequest" in violation.detail for violation in fake.violations] == [
        True
    ] * 3
