import gzip
import json

import pytest

from bot.engine.refusal import Refusal
from bot.store.ledger import ledger_queries
from cogs.admin.screens.downloads import ledger_csv
from cogs.privacy.screens import my_data
from tests.simulated import open_club


async def test_long_downloads_are_whole_then_compressed_then_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.store.ledger.ledger_queries._CHUNK", 4)
    async with open_club(f"sqlite:///{tmp_path / 'cutcard.db'}", workers=False) as club:
        for suit in "SHDC" * 3:
            await club.play(club.bob, "5", f"A{suit} 7{suit} K{suit} 2{suit}")
        database = club.database
        account = await club.bot.casino.bank.find(club.guild.id, club.bob.id)
        whole = (
            await ledger_csv(ledger_queries.whole(database, account.id), account, 2**20)
        ).fp.read()
        packed = await ledger_csv(
            ledger_queries.whole(database, account.id), account, len(whole) - 1
        )
        data = json.load((await my_data(database, account, 0, 2**20)).fp)
        with pytest.raises(Refusal, match="host"):
            await my_data(database, account, 0, 100)
    assert len(whole.splitlines()) == 1 + 25
    assert (packed.filename, gzip.decompress(packed.fp.read())) == ("ledger.csv.gz", whole)
    assert len(data["ledger"]) == 25
    assert [round_["n"] for round_ in data["rounds"]] == list(range(1, 13))
    assert all(round_["events"] for round_ in data["rounds"])
