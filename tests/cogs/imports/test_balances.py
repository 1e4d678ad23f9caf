"""Files of balances as bots export them and spreadsheets save them."""

import json
import marshal

import pytest

from bot.engine import Refusal
from cogs.imports.logic import sheets
from cogs.imports.logic.balances import read_balances
from cogs.imports.logic.cells import Skip

ANN, BOB, CY = 198736292039753729, 261674810914897931, 1161674810914897935
HERE, THERE = 705129477627969547, 805129477627969549
CLEAN = {ANN: 125_000, BOB: 750, CY: 0}
AMOUNTS = {ANN: 1250, BOB: 7.5, CY: 0}


def reading_of(content, **choices):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    data = content if isinstance(content, bytes) else content.encode()
    return read_balances(data, choices, HERE)


def read(content, **choices):
    reading = reading_of(content, **choices)
    found = {user: n for batch in reading.batches for user, n, _ in marshal.loads(batch)}
    return found, reading.skipped


def member(user, total):
    return {"rank": "1", "user_id": str(user), "cash": 1, "bank": total - 1, "total": total}


MEMBERS = [member(*pair) for pair in AMOUNTS.items()]
ACCOUNTS = {u: {"name": "A", "balance": n, "created_at": 1600000000} for u, n in AMOUNTS.items()}
EXPORTS = {
    "UnbelievaBoat": {"users": MEMBERS, "total_pages": 1},
    "Red, by server": {
        "384734293238749": {
            "GLOBAL": {"schema_version": 1},
            "GUILD": {HERE + n: {"bank_name": "Ours", "default_balance": 5} for n in range(9)},
            "MEMBER": {THERE: {ANN: {"balance": 9}}, HERE: ACCOUNTS},
        }
    },
    "Red, global": {"384734293238749": {"GLOBAL": {"is_global": True}, "USER": ACCOUNTS}},
    "Nadeko": "Id,UserId,Username,ClubId,TotalXp,CurrencyAmount,DateAdded\n"
    + "".join(f"1,{user},a,,90,{n},2021-03-04 10:00:00\n" for user, n in AMOUNTS.items()),
    "Tatsu": {
        "rankings": [{"rank": 1, "score": n, "user_id": str(u)} for u, n in AMOUNTS.items()],
        "guild_id": str(HERE),
    },
    "MEE6": {
        "guild": {"id": str(HERE), "name": "Ours"},
        "page": 0,
        "players": [
            {"detailed_xp": [1, 2, n], "guild_id": str(HERE), "id": str(u), "xp": n, "level": 3}
            for u, n in AMOUNTS.items()
        ],
        "role_rewards": [{"rank": n, "role": {"id": str(THERE + n)}} for n in range(9)],
        "xp_per_message": [15, 25],
    },
}
SPELLINGS = [
    f"user_id,balance\n{ANN},1250\n{BOB},7.5\n{CY},0",
    f'\ufeffName,Chips,User ID\r\n"A, ""n""\nn","1,250.00",{ANN}\r\nB,7.50,{BOB}\r\n,0,{CY},,\r\n',
    f"sep=;\nOur casino\n\nID;Total (€)\n{ANN};1.250 €\n;\n{BOB};7,5\n{CY};0\n",
    f'user\tbalance\r<@{ANN}>\t1\u202f250\r\'{BOB}\t$7.5\r="{CY}"\t0'.encode("utf-16"),
    f"id;name;chips\n{ANN};Zoë;1\xa0250\n{BOB};;7,5\n{CY};;0".encode("cp1252"),
    f"{ANN},1.250e+03\n{BOB},7.4999999999\n{CY},0",
    f"Stand;Mai\nNr;Mitglied;Guthaben\n1;{ANN};1250\n2;{BOB};7,5\n3;{CY};0",
    f"id,balance,bank\n{ANN},1300,-50\n{BOB},,7.5\nid,balance,bank\n{CY},0,",
    f"id,cash,bank,balance\n{ANN},1,1249,1250\n{BOB},1,6.5,7.5\n{CY},0,0,0",
    f"id,user,balance\n1,{ANN},1250\n2,<@{BOB}>,7.5\n3,{CY},0",
    f'```\nname,id,chips\n"Ann\n[[A]]",{ANN},1250\n,{BOB},7.5\n,{CY},0```',
    json.dumps(MEMBERS, indent=1).encode("utf-8-sig"),
    json.dumps({"users": MEMBERS[:1]}) + "\n" + json.dumps([{"users": MEMBERS[1:]}]),
    "\n".join(map(json.dumps, MEMBERS)),
    f"```json\r\n{json.dumps(MEMBERS, indent=1)}\r\n```\r\n",
    f"// Saved in May\n/* by Ann,\n   by hand */\n{json.dumps({'users': MEMBERS})}",
    [{"id": ANN, "chips": 1.25e3}, {"id": BOB, "chips": "7.5"}, {"id": CY, "chips": 0}],
    {"data": {"items": [{"user": {"id": u}, "bank": {"coins": n}} for u, n in AMOUNTS.items()]}},
    AMOUNTS,
    {HERE: AMOUNTS},
    list(AMOUNTS.items()),
]


@pytest.mark.parametrize(
    "content", [*EXPORTS.values(), *SPELLINGS], ids=[*EXPORTS, *range(len(SPELLINGS))]
)
def test_every_shape_and_spelling_gives_the_same_balances(content):
    assert read(content) == (CLEAN, {})
    reading = reading_of(content)
    assert (reading.missing_pages, reading.other_lists) == (0, [])


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("1.23457E+17,5,", Skip.ROUNDED_ID),
        (f"{BOB}.0,5", Skip.ROUNDED_ID),
        ("Total,5", Skip.NO_ID),
        ("12345,5", Skip.NO_ID),
        (f"{2**63},5", Skip.NO_ID),
        (f"{BOB},", Skip.NO_AMOUNT),
        (f"{BOB},=1+1", Skip.NO_AMOUNT),
        (f"{BOB},1.2.3", Skip.NO_AMOUNT),
        (f"{BOB},{'9' * 5000}", Skip.NO_AMOUNT),
        (f"{BOB},1.23457E+11", Skip.ROUNDED_AMOUNT),
        (f"{BOB},1.500k", Skip.NO_AMOUNT),
        (f"{BOB},−5", Skip.NEGATIVE),
        (f"{BOB},($5.00)", Skip.NEGATIVE),
        (f"{BOB},Infinity", Skip.TOO_LARGE),
        (f"{BOB},1000000000001", Skip.TOO_LARGE),
        (f"{BOB}", Skip.MISALIGNED),
        (f"{BOB},1,250,Bob", Skip.MISALIGNED),
        (f"{BOB},1,250,", Skip.MISALIGNED),
        (f"{ANN},1", Skip.REPEATED),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_row_is_skipped_with_its_cause_and_the_rest_are_kept(row, why):
    found = read(f"user_id,balance,name\n{ANN},1,Ann\n{row}\n{CY},2,Cy")
    assert found == ({ANN: 100, CY: 200}, {why: [3]})


def test_a_file_whose_every_row_is_misaligned_still_has_a_preview():
    assert read(f"id,chips,name\n{ANN},1,500,") == ({}, {Skip.MISALIGNED: [2]})


def test_a_member_with_two_balances_gets_neither():
    found = read(f"id,chips\n{ANN},1\n{BOB},1\n{ANN},2")
    assert found == ({BOB: 100}, {Skip.CONFLICTING: [2, 4]})


@pytest.mark.parametrize(
    "rounded",
    [
        [198736292039753000, 261674810914897000, 1161674810914890000],
        [198736292039753730, 261674810914897920, 1161674810914898000],
    ],
    ids=["spreadsheet", "JavaScript"],
)
def test_rounded_ids_are_told_from_one_that_happens_to_look_so(rounded):
    def ids(*users):
        return read("id,chips\n" + "".join(f"{user},1\n" for user in users))

    assert ids(*rounded) == ({}, {Skip.ROUNDED_ID: [2, 3, 4]})
    assert ids(*rounded, ANN) == ({ANN: 100}, {Skip.ROUNDED_ID: [2, 3, 4]})
    assert ids(rounded[0], BOB) == ({rounded[0]: 100, BOB: 100}, {})
    assert ids(f"<@{rounded[0]}>") == ({rounded[0]: 100}, {})
    assert read([{"id": user, "total": 1} for user in rounded])[1] == {Skip.ROUNDED_ID: [1, 2, 3]}


@pytest.mark.parametrize(
    ("first", "second", "hundredths"),
    [
        ("150,250", "0,500", 150_25),
        ("1.504", "0.25", 1_50),
        ("1.500", "2.000.000", 1500_00),
        ("1,500", "12,34,567", 1500_00),
    ],
)
def test_the_whole_column_decides_its_number_format(first, second, hundredths):
    assert read(f"id;chips\n{ANN};{first}\n{BOB};{second}")[0][ANN] == hundredths


@pytest.mark.parametrize("beside", ["5", "2.5k", f"7.5\n{CY};7,5"])
def test_two_readings_are_asked_about_and_each_column_has_its_own_answer(beside):
    content = f"id;chips\n{ANN};12.000\n{BOB};{beside}"
    asked = reading_of(content)
    assert asked.members == 0
    assert asked.asks_format[1:4] == (2, "12.000", {".": 1200, ",": 1200000})
    assert read(content, **{"format:1": ["."]})[0][ANN] == 12_00
    assert read(content, **{"format:1": [","]})[0][ANN] == 12000_00
    assert reading_of(content, **{"format:0": [","]}).asks_format


def test_a_number_in_json_has_only_one_reading():
    assert read(f'{{"{ANN}": 12.000, "{BOB}": Infinity}}') == ({ANN: 1200}, {Skip.TOO_LARGE: [2]})
    assert read(f'{{"{ANN}":1,"{BOB}":NaN}}') == ({ANN: 100}, {Skip.NO_AMOUNT: [2]})


def test_only_this_servers_rows_count_and_without_any_the_server_is_asked_for():
    content = f"guild_id,user_id,balance\n{THERE},{ANN},9\n{THERE},{CY},8\n{{}},{ANN},1"
    assert read(content.format(HERE)) == ({ANN: 100}, {})
    assert reading_of(content.format(HERE)).other_servers == 2
    asked = reading_of(content.format(HERE + 1))
    assert (asked.members, asked.servers) == (0, [(str(THERE), 2), (str(HERE + 1), 1)])
    assert read(content.format(HERE + 1), server=[str(THERE)])[0] == {ANN: 900, CY: 800}
    assert reading_of(EXPORTS["Tatsu"] | {"guild_id": THERE}).asks_server
    assert reading_of({"pages": [{"users": MEMBERS}], "guild_id": THERE}).asks_server


def test_missing_pages_and_unread_lists_are_noticed():
    def pages(*about):
        return reading_of([{"users": MEMBERS, **one} for one in about])

    assert pages({"page": 1, "total_pages": 3}).missing_pages == 2
    assert pages({"totalPages": 3}, {"totalPages": 3}).missing_pages == 1
    assert pages({"page": 1, "total_pages": 2}, {"page": 1, "total_pages": 2}).missing_pages == 1
    assert pages({"page": 0}, {"page": 2}).missing_pages == 1
    full = [{"id": str(ANN + n), "xp": 1} for n in range(100)]
    assert reading_of({"page": 0, "players": full}).missing_pages is None
    assert (
        reading_of({"rankings": [{"rank": 101, "score": 1, "user_id": ANN}]}).missing_pages is None
    )
    assert reading_of({"cash": AMOUNTS, "bank": {ANN: 5}}).other_lists == ["bank"]


def test_names_arrive_whole():
    def name(written, encoding):
        return reading_of(f"id,chips,name\n{ANN},1,{written}".encode(encoding)).richest[0][2]

    assert name("😀é", "utf-8") == name("😀é", "utf-16-le") == "😀é"
    assert name("Jürgen", "cp1252") == "Jürgen"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (" \n", "empty"),
        (b"PK\3\4workbook", "Save As, CSV"),
        ("name,cash\nAnn,1", "column of Discord user ids"),
        ('{"error": "401: Unauthorized"}', "column of Discord user ids"),
        (json.dumps(MEMBERS)[:120], "cut short at entry 2"),
        ('{"a":' * 2000, "damaged"),
        (f'id,chips,name\n{ANN},1,"Ann\n{BOB},2,Bob', "Row 2 has a quotation mark"),
        (f"id,chips\n{ANN},1" + "," * 100_000, "Row 2 is over 100,000 characters"),
        ("id,chips" + ",x" * 200 + f"\n{ANN},1", "over 200 columns"),
        ([{f"key {n}": 1 for n in range(201)}], "over 200 columns"),
        ("id,chips\n" + f"{ANN},1\n" * 6, "rows. Split it up"),
        (MEMBERS * 2, "rows. Split it up"),
        ({"a": [0] * 3000}, "over 3,000 values"),
    ],
    ids=range(13),
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(content, says, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 5)
    monkeypatch.setattr(sheets, "MOST_VALUES", 3000)
    with pytest.raises(Refusal, match=says):
        read(content)


def test_a_short_amount_is_read_whichever_mark_its_column_has():
    found, _ = read(f"id;chips\n{ANN};12.000,5\n{BOB};2.5k\n{CY};1,2M")
    assert found == {ANN: 12_000_50, BOB: 2_500_00, CY: 1_200_000_00}
