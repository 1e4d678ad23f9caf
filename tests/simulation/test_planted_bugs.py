"""The simulation can fail: each of these bugs is caught, and for the right reason."""

import asyncio
from dataclasses import replace

import pytest

from bot.casino.bank import Bank
from bot.casino.tables import table_runner
from bot.casino.tables.deadlines import Deadlines
from bot.casino.tables.visibility import Visibility
from bot.engine import commands, dealer
from bot.engine.decide import Decision
from bot.engine.events import BetRefunded
from bot.store import commits, interactions
from bot.store.ledger.wallets import Wallets
from tests.simulation.failure import Failure
from tests.simulation.world import simulate


async def _nothing(*_):
    pass


def naturals_pay_too_little(patch):
    returned = dealer.returned

    def stingy(box, round_):
        return returned(box, round_._replace(rules=replace(round_.rules, blackjack_pays="1:1")))

    patch(dealer, "returned", stingy)


def refunds_never_reach_the_wallet(patch):
    movements = commits.movements_of

    def forgetful(table, events):
        return movements(table, [event for event in events if type(event) is not BetRefunded])

    patch(commits, "movements_of", forgetful)


def double_clicks_count_twice(patch):
    decide = table_runner.decide

    def lenient(table, command, *rest):
        if isinstance(command, commands.Play):
            command = replace(command, version=table.version)
        return decide(table, command, *rest)

    patch(table_runner, "decide", lenient)


def redelivered_commands_count_twice(patch):
    async def claim(tx, interaction, now):
        await tx.insert(
            *interactions.remembered([interaction], now)._replace(then="ON CONFLICT DO NOTHING")
        )

    patch(interactions, "claim", claim)


def gifts_are_not_taken_from_the_giver(patch):
    give = Wallets.give

    def generous(books, giver, receiver, amount):
        give(books, giver, receiver, amount)
        giver.balance += amount

    patch(Wallets, "give", generous)


def restarts_give_no_new_timer(patch):
    decide = table_runner.decide

    def hasty(table, command, *rest):
        events, after = decide(table, command, *rest)
        resumes = isinstance(command, commands.Resume)
        return Decision(events, after._replace(turns=table.turns) if resumes else after)

    patch(table_runner, "decide", hasty)


def restarts_forget_unfinished_tables(patch):
    patch(Deadlines, "recover", _nothing)


def unseen_tables_play_on(patch):
    patch(Visibility, "failed", _nothing)
    can_see = Visibility.can_see

    async def assume(visibility, live):
        return await can_see(visibility, live) or await asyncio.sleep(0.01, True)

    patch(Visibility, "can_see", assume)


def bans_leave_bets_in_place(patch):
    patch(Bank, "unseat", _nothing)


@pytest.mark.parametrize(
    ("plant", "broken"),
    [
        (naturals_pay_too_little, "payouts follow the cards"),
        (refunds_never_reach_the_wallet, "the ledger follows the log"),
        (double_clicks_count_twice, "a stale press makes no move"),
        (redelivered_commands_count_twice, "each press counts once"),
        (gifts_are_not_taken_from_the_giver, "wallets match the ledger"),
        (restarts_give_no_new_timer, "nobody times out without a full timer"),
        (restarts_forget_unfinished_tables, "a table with stakes has a timer"),
        (unseen_tables_play_on, "nobody times out at a table that is not on show"),
        (bans_leave_bets_in_place, "no barred player is dealt in"),
    ],
)
def test_a_planted_bug_is_caught(plant, broken, monkeypatch, tmp_path):
    plant(monkeypatch.setattr)
    for seed in range(1, 21):  # as a bug may first break some other promise, or none for long
        try:
            simulate(seed, 600, f"sqlite:///{tmp_path / f'{seed}.db'}")
        except Failure as failure:
            if broken in (report := str(failure)):
                break
    else:
        pytest.fail("No seed caught it")
    assert f"python -m tests.simulation --seed {seed} --steps " in report
