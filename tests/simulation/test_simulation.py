import subprocess
import sys
from pathlib import Path

import pytest

from bot.engine.hands import Move
from bot.store.ledger.movements import ANTE_REASONS, Reason
from tests.simulation.command import main
from tests.simulation.matches import MatchWorld
from tests.simulation.tournaments import TournamentWorld
from tests.simulation.world import simulate

ELSEWHERE = Reason.RELEASE, Reason.RESTORE, Reason.IMPORT, Reason.UNDO, Reason.STACK, Reason.PRIZE
ELSEWHERE += tuple(ANTE_REASONS)
EXERCISED = {
    *(f"accepted {kind}" for kind in ("play", "table", "bet", "again", "leave", "ban", "unban")),
    *(f"accepted {kind}" for kind in ("break", "erase", "rules", "settings", "close", "reset")),
    *(f"move {move}" for move in Move),
    *(f"ledger {reason}" for reason in Reason if reason not in ELSEWHERE),
    *(f"refund by {cause}" for cause in ("leave", "bar", "close", "reset", "pause")),
    *("accepted join", "refund by change", "refund by time-out"),
    *(f"refused {why}" for why in ("Stale", "Redelivered", "Broke", "Barred", "Unavailable")),
    *("side bet", "shared round", "wallet at several tables", "shared commit", "double click"),
    *("idle", "away", "press at a deadline", "rules_changed", "paused", "resumed", "repost"),
    *("failed commit", "failed read", "lost answer", "reconnection", "outage", "stall"),
    *("restart", "restart with work in flight", "room left memory", "round verified"),
    *("bought a look", "bought a role", "role delivered"),
    *("round voided", "personal stake", "personal table out of reach"),
}


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'cutcard.db'}"


def test_no_chip_is_lost_whatever_happens(sqlite_url):
    def enough(world):  # so that a change which shifts the seed's luck costs only a few more steps
        return all(world.counts[kind] for kind in EXERCISED)

    counts = simulate(1, 5000, sqlite_url, enough).counts
    assert EXERCISED - counts.keys() == set()
    assert counts["round verified"] + counts["round voided"] == counts["dealt"] > 20


def test_each_tournament_is_paid_once_whatever_happens(sqlite_url):
    wanted = {
        *("tournament ended", "tournament cancelled", "ledger prize", "tie for a prize"),
        *("role passed", "accepted erase", "refused Barred", "restart", "failed commit"),
    }

    def enough(world):
        return all(world.counts[kind] for kind in wanted)

    assert wanted - simulate(1, 5000, sqlite_url, enough, TournamentWorld).counts.keys() == set()


def test_each_ante_goes_to_the_winner_or_back_whatever_happens(sqlite_url):
    wanted = {
        *(f"match {state}" for state in ("ended", "lapsed", "closed", "undone")),
        *("ledger pot", "ledger ante_back", "seat idle", "seat left", "coach played"),
        *("accepted erase", "refused Barred", "restart", "restore", "failed commit"),
    }

    def enough(world):
        return all(world.counts[kind] for kind in wanted)

    assert wanted - simulate(3, 5000, sqlite_url, enough, MatchWorld).counts.keys() == set()


@pytest.mark.parametrize(
    ("kind", "option"),
    [(None, []), (TournamentWorld, ["--tournaments"]), (MatchWorld, ["--matches"])],
)
def test_a_seed_gives_the_same_run_on_postgresql_in_another_process(kind, option, postgres, capsys):
    digest = simulate(2, 120, postgres.new_database(), kind=kind).digest
    url = postgres.new_database()
    assert main(["--seed", "2", "--steps", "120", "--postgres", url, *option]) == 0
    assert f"Seed 2: 120 steps, digest {digest[:16]}" in capsys.readouterr().out


def test_another_seed_gives_another_run(tmp_path):
    assert len({simulate(n, 30, f"sqlite:///{tmp_path / str(n)}.db").digest for n in (2, 3)}) == 2


def test_the_model_takes_no_rule_from_the_bot():
    code = "import sys, tests.simulation.blackjack; sys.exit('bot' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
