"""Files of balances as bots export them and spreadsheets save them."""

import json

import pytest

from bot.engine.refusal import Refusal
from cogs.imports.logic import balance_files
from cogs.imports.logic.balances import Skip, read_balances, unpack

ANN, BOB, CY = 198736292039753729, 261674810914897931, 1161674810914897935
CLEAN = {ANN: 125_000, BOB: 750, CY: 0}


def read(content):
    reading = read_balances(content if isinstance(content, bytes) else content.encode())
    found = {one.user: one.amount for batch in reading.batches for one in unpack(batch)}
    return found, reading.skipped


def member(user, total):
    return {"rank": "1", "user_id": str(user), "cash": 1, "bank": total - 1, "total": total}


MEMBERS = [member(ANN, 1250), member(BOB, 7.5), member(CY, 0)]


@pytest.mark.parametrize(
    "content",
    [
        f"user_id,balance\n{ANN},1250\n{BOB},7.5\n{CY},0",
        f'\ufeffName,Chips,User ID\r\n"A, ""n""\nn","1,250.00",{ANN}\r\n'
        f"B,7.50,{BOB}\r\n,0,{CY},,\r\n",
        f"sep=;\nOur casino\n\nID;Total (€)\n{ANN};1.250 €\n;\n{BOB};7,5\n{CY};0\n",
        f'user\tbalance\r<@{ANN}>\t1\u202f250\r\'{BOB}\t$7.5\r="{CY}"\t0'.encode("utf-16"),
        f"id;name;chips\n{ANN};Zoë;1\xa0250\n{BOB};;7,5\n{CY};;0".encode("cp1252"),
        f"guild_id, user_id, cash, total\n5, {ANN}, 1, 1250\n5, {BOB}, 1, 7.5\n5, {CY}, 1, 0",
        f"{ANN},1.250e+03\n{BOB},7.4999999999\n{CY},0",
        json.dumps(MEMBERS, indent=1),
        json.dumps({"users": MEMBERS, "total_pages": 1}).encode("utf-8-sig"),
        json.dumps({"users": MEMBERS[:1]}) + "\n" + json.dumps([{"users": MEMBERS[1:]}]),
        f'[{{"id": {ANN}, "chips": 1.25e3}}, {{"id": {BOB}, "chips": "7.5"}},'
        f'{{"id": {CY}, "chips": 0}}]',
        f"```json\r\n{json.dumps(MEMBERS, indent=1)}\r\n```\r\n",
        f"// Saved in May\n/* by Ann,\n   by hand */\n{json.dumps({'users': MEMBERS})}",
        f'```\nname,id,chips\n"Ann\n[[A]]",{ANN},1250\n,{BOB},7.5\n,{CY},0```',
        f"id,user,balance\n1,{ANN},1250\n2,<@{BOB}>,7.5\n3,{CY},0",
        f"Player ID;Discord;Chips\n1;{ANN};1250\n2;{BOB};7,5\n3;{CY};0",
        f"user,id,balance\n{CY},{ANN},1250\nBob,{BOB},7.5\nCy,{CY},0",
        json.dumps([{"id": 1, "member": m["user_id"], "total": m["total"]} for m in MEMBERS]),
    ],
    ids=range(18),
)
def test_every_spelling_gives_the_same_balances(content):
    assert read(content) == (CLEAN, {})


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("1.23457E+17,5", Skip.ROUNDED_ID),
        (f"{BOB}.0,5", Skip.ROUNDED_ID),
        ("Total,5", Skip.NO_ID),
        ("12345,5", Skip.NO_ID),
        (f"{2**63},5", Skip.NO_ID),
        (f"{BOB}", Skip.NO_AMOUNT),
        (f"{BOB},=1+1", Skip.NO_AMOUNT),
        (f"{BOB},1.2.3", Skip.NO_AMOUNT),
        (f"{BOB},{'9' * 5000}", Skip.NO_AMOUNT),
        (f"{BOB},1.23457E+11", Skip.ROUNDED_AMOUNT),
        (f"{BOB},-5", Skip.NEGATIVE),
        (f"{BOB},($5.00)", Skip.NEGATIVE),
        (f"{BOB},Infinity", Skip.TOO_LARGE),
        (f"{BOB},1000000000001", Skip.TOO_LARGE),
        (f"{BOB},1,250", Skip.SPILLS),
        (f"{ANN},1", Skip.REPEATED),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_row_is_skipped_with_its_cause_and_the_rest_are_kept(row, why):
    assert read(f"user_id,balance\n{ANN},1\n{row}\n{CY},2") == ({ANN: 100, CY: 200}, {why: [3]})


def test_a_member_with_two_balances_gets_neither():
    found = read(f"id,chips\n{ANN},1\n{BOB},1\n{ANN},2")
    assert found == ({BOB: 100}, {Skip.CONFLICTING: [2, 4]})


def test_rounded_ids_are_told_from_one_that_happens_to_end_in_zeros():
    def ids(*users):
        return read("id,chips\n" + "".join(f"{user},1\n" for user in users))

    rounded = [198736292039753000, 261674810914897000, 1161674810914890000]
    assert ids(*rounded) == ({}, {Skip.ROUNDED_ID: [2, 3, 4]})
    assert ids(*rounded, ANN) == ({ANN: 100}, {Skip.ROUNDED_ID: [2, 3, 4]})
    assert ids(rounded[0], BOB) == ({rounded[0]: 100, BOB: 100}, {})
    by_javascript = (
        '[{"id": 198736292039753730, "total": 1}, {"id": 261674810914897920, "total": 1}]'
    )
    assert read(by_javascript) == ({}, {Skip.ROUNDED_ID: [1, 2]})


def test_three_digits_after_a_point_follow_the_column_or_are_owned_up_to():
    alone = read_balances(f"id,chips\n{ANN},1.500".encode())
    assert (alone.total, alone.thousands) == (150_000, "1.500")
    beside = read_balances(f"id,chips\n{ANN},1.504\n{BOB},0.25".encode())
    assert (beside.total, beside.thousands, beside.rounded) == (175, None, 1)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (" \n", "empty"),
        (b"PK\3\4workbook", "Save as CSV"),
        (f"name,cash\n{ANN},1", "column headed"),
        ('{"error": "401: Unauthorized"}', "column headed"),
        (json.dumps(MEMBERS, indent=1)[:60], "cut short at line 5"),
        ("# Page 1\n" + json.dumps(MEMBERS, indent=1)[:60], "cut short at line 6"),
        ("[" * 5000, "damaged"),
        (f'id,chips,name\n{ANN},1,"Ann\n{BOB},2,Bob', "Row 2 has a quotation mark"),
        ("id,chips\n" + f"{ANN},1\n" * 6, "over 5 rows"),
        (json.dumps(MEMBERS * 2), "over 5 rows"),
        (bytes(10 * 2**20 + 1), "over 10 MB"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(content, says, monkeypatch):
    monkeypatch.setattr(balance_files, "MOST_ROWS", 5)
    with pytest.raises(Refusal, match=says):
        read(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Jürgen Müller"])
def test_a_name_and_an_amount_survive_the_files_encoding(name, encoding):
    (row,) = balance_files.read_sheet(f"id;name;chips\n{ANN};{name};1\xa0250".encode(encoding)).rows
    assert (row.name, row.balance) == (name, "1\xa0250")
