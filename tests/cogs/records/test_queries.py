from collections import Counter

from bot.engine.money import CHIP
from bot.store import results, servers
from bot.store.account import DAY_MS, week_of
from bot.store.ledger.movements import Reason
from cogs.records.queries import Board, current, ended, keep_podiums, leaders, standings
from tests.store.pit import GUILD, LOSS, MONDAY, USERS, WIN
from tests.store.spy import Spy


def board(pit, which, weekly=False, season=0, me=None, skip=0, most=10, over=False):
    week = week_of(pit.now) if weekly else None
    query = (ended if over else current)(which, GUILD, season, week)
    return pit.database.read(lambda tx: standings(tx, query, me, skip, most))


def places(found):
    return [(row.rank, row.player, row.value // CHIP) for row in found.rows]


async def test_ties_share_a_rank_across_pages(pit):
    for user, extra in enumerate([50, 20, 20, 20, 5], start=1):
        await pit.change(user, lambda books, a, n=extra: books.mint(a, Reason.GRANT, n * CHIP))
    await pit.change(9, guild=GUILD + 1)
    pages = [await board(pit, Board.CHIPS, me=2, skip=skip, most=2) for skip in (0, 2, 4, 6)]
    assert [places(page) for page in pages] == [
        [(1, 1, 1050), (2, 4, 1020)],
        [(2, 3, 1020), (2, 2, 1020)],
        [(5, 5, 1005)],
        [],
    ]
    mine = 2, 2, "Player 2", 1020 * CHIP, USERS + 2
    assert {(page.players, page.mine) for page in pages} == {(5, mine)}


async def test_only_play_counts_as_profit_and_a_week_starts_on_monday(pit):
    ann, bob, cy = await pit.join(1, 2, 3)
    await pit.play(ann, WIN, WIN)
    pit.now = MONDAY + 7 * DAY_MS - 1
    await pit.play(bob, LOSS, number=2)
    await pit.change(3, lambda books, account: books.mint(account, Reason.GRANT, 500 * CHIP))
    assert places(await board(pit, Board.PROFIT, True)) == [(1, ann, 20), (2, bob, -10)]
    assert places(await board(pit, Board.CHIPS, True))[0] == (1, cy, 500)
    assert (await board(pit, Board.PROFIT, me=cy)).mine is None

    pit.now += 1
    await pit.play(bob, WIN, number=2)
    assert places(await board(pit, Board.PROFIT, True)) == [(1, bob, 10)]
    assert places(await board(pit, Board.CHIPS, True)) == [(1, bob, 10)]
    assert places(await board(pit, Board.PROFIT)) == [(1, ann, 20), (2, bob, 0)]


async def test_a_new_season_empties_the_boards_and_keeps_bans(pit):
    ann, _ = await pit.join(1, 2)
    await pit.play(ann, WIN)
    await pit.change(2, lambda _, account: setattr(account, "banned", 1))
    settings = servers.Settings(starting_chips=300 * CHIP)
    await pit.database.write(lambda tx: servers.start_season(tx, GUILD, settings))
    assert [(await board(pit, which, season=1)).players for which in list(Board)[:3]] == [0, 0, 0]
    await pit.play(ann, LOSS)
    assert (await pit.change(2)).banned
    assert places(await board(pit, Board.PROFIT, season=1)) == [(1, ann, -10)]
    assert places(await board(pit, Board.CHIPS, season=1)) == [(1, ann, 290)]  # not the banned
    assert await pit.problems() == []


async def test_accuracy_needs_enough_decisions(pit):
    least, week = results.MIN_DECISIONS, week_of(pit.now)
    for user, (decisions, correct, this_week) in enumerate(
        [(least - 1, least - 1, 0), (least, least // 2, least), (100, 90, 0)], start=1
    ):
        account = await pit.change(user)
        skill = results.Skill(decisions, correct, week, this_week, this_week)
        await pit.database.write(
            lambda tx, a=account, s=skill: results.save_grades(tx, a, s, Counter())
        )
    found = await board(pit, Board.ACCURACY)
    assert [(row.player, row.value) for row in found.rows] == [(3, 900_000), (2, 500_000)]
    assert [row.player for row in (await board(pit, Board.ACCURACY, True)).rows] == [2]


async def test_last_week_and_last_seasons_podium_are_kept(pit):
    ann, bob, cy, di = await pit.join(1, 2, 3, 4)
    for player, rounds in (ann, [WIN, WIN]), (bob, [WIN]), (cy, [LOSS]), (di, [LOSS, LOSS]):
        await pit.play(player, *rounds, number=player)
    week = week_of(pit.now)
    skill, account = results.Skill(60, 45, week, 60, 45), await pit.account(bob)
    skill.begin_week(week + 1)
    await pit.database.write(lambda tx: results.save_grades(tx, account, skill, Counter()))
    pit.now += 7 * DAY_MS
    await pit.play(bob, WIN, WIN, number=bob)  # so only his row has moved on to the new week
    for which in Board.PROFIT, Board.CHIPS:
        found = await board(pit, which, weekly=True, me=bob, over=True)
        assert places(found) == [(1, ann, 20), (2, bob, 10), (3, cy, -10), (4, di, -20)]
        assert (found.mine.rank, found.players) == (2, 4)
    (row,) = (await board(pit, Board.ACCURACY, weekly=True, over=True)).rows
    assert (row.player, row.value) == (bob, 750_000)
    pit.now += 7 * DAY_MS
    await pit.change(1)
    assert places(await board(pit, Board.PROFIT, weekly=True, over=True)) == [(1, bob, 20)]

    await pit.database.write(lambda tx: keep_podiums(tx, GUILD, 0))
    await pit.database.write(lambda tx: servers.start_season(tx, GUILD, servers.Settings()))
    await pit.change(2)
    podium = await board(pit, Board.PROFIT, season=1, over=True)
    assert places(podium) == [(1, bob, 30), (2, ann, 20), (3, cy, -10)]
    assert (await board(pit, Board.CHIPS, weekly=True, season=1, over=True)).rows == []


async def test_a_reset_and_the_menu_of_leaders_count_no_board(pit):
    """A count reads every player of the server, and a reset holds up all presses meanwhile."""
    ann, _ = await pit.join(1, 2)
    await pit.play(ann, WIN)
    with Spy(pit.database) as spy:
        await pit.database.write(lambda tx: keep_podiums(tx, GUILD, 0))
        found = await pit.database.read(lambda tx: leaders(tx, GUILD, pit.now))
    assert found == [(USERS + 1, "Player 1"), (USERS + 2, "Player 2")]
    assert [sql for sql in spy.statements if "COUNT" in sql] == []
