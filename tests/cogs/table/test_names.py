"""What people type as names shows as itself, wherever it appears."""

import json

import pytest

from tests.cogs.rounds import finish
from tests.simulated import buttons

MARKS = ("@everyone", "<@1>", "<t:1>", "||x||", "__x__", "~~x~~", "`x`", "[x](", "://", ".gg/x")


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("@everyone<@1><t:1>||x||__x__`x`\\", "@everyone ||x|| `x`\\"),
        ("[x](http://x.y)discord.gg/x~~x~~", "[x](http://x.y)__x__"),
    ],
)
async def test_a_hostile_name_never_pings_or_formats(club, name, unit):
    assert len(name) == 32
    club.ann = ann = club.member("ann", nick=name, roles=[club.guild.roles["Staff"]])
    await club.manage("settings", chips_name=unit)
    await club.ask(club.bob, "stats", member=ann)
    table = await finish(club, ann, "TS 6H 6S TC 4D TD", moves="Hint Hit Stand")
    await club.press(ann, table, "Review")
    await club.ask(ann, "give", member=club.bob, amount="1")
    await club.ask(club.bob, "give", member=ann, amount="1")
    for command in ("daily", "balance", "stats", "leaderboard"):
        await club.ask(ann, command)
    await club.press(ann, (await club.ask(ann, "history")).response, "#1")
    await club.press(ann, (await club.ask(ann, "mydata")).response, "Erase")
    await club.env.advance_time(61)
    await club.bet(ann, (await club.ask(ann, "table")).response)
    for command in ("grant", "take"):
        await club.manage(command, member=ann, amount="1")
    for command in ("ban", "unban"):
        await club.manage(command, member=ann)
    await club.manage("ledger", member=club.bob)
    await club.press(ann, (await club.manage("ledger", member=ann)).response, "Download CSV")
    await club.manage("ledger")
    assert "Reset permanently" in buttons((await club.manage("reset")).response.message)

    sent = [r.json for r in club.env.http_requests if r.json and "/commands" not in r.path]
    assert len(sent) > 25
    for body in sent:
        message = body.get("data", body)
        words = json.dumps(message, ensure_ascii=False).replace("attachment://", "")
        words = words.replace("https://discord.com/channels/", "")
        assert not [mark for mark in MARKS if mark in words]
        if message.get("content") and "has moved down" not in message["content"]:
            assert message["allowed_mentions"]["parse"] == []


async def test_a_new_nickname_shows_from_the_next_round(club):
    table = await finish(club, club.bob)
    club.env.backend.get_guild(club.guild.id).members[club.bob.id].nick = "Robert"
    await club.press(club.bob, table, "Again")
    assert "Robert" in club.shows(table)
