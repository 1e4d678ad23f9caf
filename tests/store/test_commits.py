import asyncio
from dataclasses import replace

import pytest

from bot.engine.hands import Move
from bot.engine.money import CHIP, MAX_BALANCE
from bot.engine.refusal import Refusal
from bot.store import interactions
from bot.store.account import DAY_MS, Barred
from bot.store.commits import Broke
from bot.store.database import Unavailable
from bot.store.ledger.movements import Reason
from tests.store.pit import LOSS, WIN


async def together(pit, *steps):
    """Save steps at once. Return the kind of each outcome, and how many commits that took."""
    write, commits = pit.database._write, []
    pit.database._write = lambda work: commits.append(work) or write(work)
    outcomes = await asyncio.gather(*map(pit.committer.save, steps), return_exceptions=True)
    del pit.database._write
    return [type(outcome) for outcome in outcomes], len(commits)


async def test_a_refused_step_drops_out_of_a_shared_commit_alone(pit):
    ann, bob, cy, di = await pit.join(1, 2, 3, 4)
    await pit.change(3, lambda _, account: setattr(account, "banned", 1))
    pit.cards.next(*[WIN] * 4)
    bets = [(ann, 10), (bob, 1001), (cy, 10), (di, 20)]
    steps = [pit.step(pit.betting(*bet), number) for number, bet in enumerate(bets, start=1)]
    assert await together(pit, *steps) == ([dict, Broke, Barred, dict], 1)
    assert [(await pit.load(n)).state.version for n in (2, 3)] == [0, 0]
    assert [(await pit.account(p)).staked for p in (ann, bob, cy, di)] == [1000, 0, 0, 2000]
    assert await pit.problems() == []


async def test_a_step_that_the_database_rejects_does_not_take_the_others_down(pit):
    ann, bob = await pit.join(1, 2)
    good, bad = pit.step(pit.betting(ann), 1), pit.step(pit.betting(bob), 2)
    (failed, saved), _ = await together(pit, replace(bad, guild=None), good)
    assert (issubclass(failed, Exception), saved) == (True, dict)
    assert (await pit.account(bob)).balance == 1000 * CHIP
    assert await pit.problems() == []


async def test_one_wallet_cannot_fund_two_tables_with_the_same_chips(pit):
    (ann,) = await pit.join(1)
    pit.cards.next("6S 9H 5D 8C", WIN, WIN)
    steps = [pit.step(pit.betting(ann, amount), n) for n, amount in [(1, 600), (2, 600), (3, 400)]]
    assert await together(pit, *steps) == ([dict, Broke, dict], 1)
    pit.states[1] = steps[0].after
    before = await pit.contents()
    with pytest.raises(Broke, match="need 600 and you have 0"):
        await pit.do(pit.moving(ann, Move.DOUBLE))
    assert await pit.contents() == before


async def test_a_wallet_over_the_cap_cannot_bet(pit):
    ann = await pit.change(1, lambda books, account: books.mint(account, Reason.GRANT, MAX_BALANCE))
    with pytest.raises(Refusal, match="which is too much to bet with"):
        await pit.deal(ann.id)


async def test_an_interaction_counts_once_in_one_commit_or_a_later_one(pit):
    (ann,) = await pit.join(1)
    first, second, third = (pit.step(pit.betting(ann), n, interaction=7) for n in (1, 2, 3))
    assert (await together(pit, first, second))[0] == [dict, interactions.Redelivered]
    assert (await together(pit, third))[0] == [interactions.Redelivered]
    with pytest.raises(interactions.Redelivered):
        await pit.database.write(lambda tx: interactions.claim(tx, 7, pit.now))


async def test_interactions_are_remembered_for_a_day(pit):
    await pit.database.write(lambda tx: tx.insert(*interactions.remembered(range(1, 601), pit.now)))
    await pit.database.write(lambda tx: interactions.claim(tx, 601, pit.now + 1))
    later = pit.now + DAY_MS + 1
    more = [await pit.database.write(lambda tx: interactions.forget_old(tx, later)) for _ in "12"]
    assert more == [True, False]
    assert await pit.sql("SELECT id FROM interactions") == [(601,)]


async def test_a_step_decided_on_an_old_state_is_refused(pit):
    (ann,) = await pit.join(1)
    await pit.deal(ann, "2S 9H 3D 7D 4S")
    late = pit.step(pit.moving(ann, Move.HIT))
    await pit.finish()
    with pytest.raises(Unavailable, match="moved on"):
        await pit.save(late)
    assert await pit.problems() == []


async def test_a_record_follows_the_rounds(pit):
    (ann,) = await pit.join(1)
    await pit.play(ann, WIN, "TS TH TD TC", "AS 9H KD 8C", LOSS)
    me = await pit.account(ann)
    assert (me.rounds, me.wins, me.pushes, me.naturals) == (4, 2, 1, 1)
    assert (me.best_streak, me.streak, me.best_win, me.profit) == (2, -1, 15 * CHIP, 15 * CHIP)
