"""Whole commands that are typed or pasted into the demo's page."""

import pytest

from bot.cli.demo.typed_commands import as_command


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("/blackjack play 1 000", {"bet": "1 000"}),
        (" /Blackjack  play BET: half seed=a: b ", {"bet": "half", "seed": "a: b"}),
        ("/blackjack play", {}),
        ("/blackjack give member:@BOB amount:50", {"member": "7", "amount": "50"}),
        ("/blackjack give Ann (manager) all", {"member": "8", "amount": "all"}),
        ("/blackjack give 5 member:Zed", {"member": "Zed", "amount": "5"}),
        ("/blackjack give in:#casino loud:Yes pace:Turns", {"in": "9", "loud": True, "pace": "t"}),
        ("/blackjack player", None),
        ("try /blackjack play 5", None),
    ],
)
def test_a_command_on_one_line_is_a_command_and_chat_is_chat(line, options):
    def command(name, *options):
        ids = dict.fromkeys(("commandId", "path", "schemaFingerprint"))
        return ids | {"invocation": f"blackjack {name}", "options": options}

    def option(name, kind="string", required=False, choices=()):
        return {"name": name, "type": kind, "required": required, "choices": choices}

    commands = [
        command("play", option("bet", required=True), option("seed")),
        command(
            "give",
            option("member", "user", required=True),
            option("amount", required=True),
            option("in", "channel"),
            option("loud", "boolean"),
            option("pace", choices=[{"name": "turns", "value": "t"}]),
        ),
    ]
    ids = {"user": {"bob": 7, "ann (manager)": 8}, "channel": {"casino": 9}}
    assert as_command(line, commands, ids).get("options") == options
