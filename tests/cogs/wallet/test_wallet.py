"""`daily`, `give` and `break`."""

from tests.cogs.erasing import erase
from tests.cogs.rounds import DAY, HOUR, LOSS, WIN, figure, finish, told
from tests.simulated import buttons, private, text


def pinged(club):
    """Return whom the bot's last answer was allowed to ping."""
    allowed = club.env.http_requests[-1].json["data"]["allowed_mentions"]
    assert allowed["parse"] == []
    return list(map(int, allowed["users"]))


async def test_the_daily_gift_is_paid_once_even_across_a_restart(club):
    assert "You now have 1,500" in await told(club, club.bob, "daily")
    await club.restart()
    assert "next daily gift comes <t:" in await told(club, club.bob, "daily")
    assert await club.balance(club.bob) == 1500


async def test_a_streak_grows_until_the_gift_has_doubled_and_a_missed_day_ends_it(club):
    gifts = []
    for days, suit in zip([1] * 11 + [2, 1], "SHDC" * 4, strict=False):
        gifts.append(figure("daily gift", await told(club, club.bob, "daily")))
        await finish(club, club.bob, f"A{suit} 7{suit} K{suit} 2{suit}", moves="")
        await club.env.advance_time(days * DAY)
    assert gifts == [*range(500, 1001, 50), 1000, 500]


async def test_a_broke_player_is_rescued_at_most_hourly_and_not_while_chips_are_at_stake(club):
    await club.ask(club.bob, "daily")
    table = await club.play(club.bob, "all", LOSS)
    assert "at stake" in await told(club, club.bob, "daily")
    await club.press(club.bob, table, "Stand")
    assert "A rescue: 100" in await told(club, club.bob, "daily")
    await finish(club, club.bob, LOSS, "all")
    await club.env.advance_time(HOUR - 60)
    assert "next rescue comes" in await told(club, club.bob, "daily")
    await club.env.advance_time(60)
    assert "A rescue: 100" in await told(club, club.bob, "daily")


async def test_gifts_reduce_a_rescue_and_every_screen_says_what_daily_does(club):
    async def advice():
        return (await told(club, club.bob, "balance")).splitlines()[-1]

    await club.env.advance_time(20 * HOUR)
    given_at = int(club.env.now().timestamp())
    await club.ask(club.bob, "give", member=club.cy, amount="60")
    await club.env.advance_time(5 * HOUR)
    await club.ask(club.bob, "daily")
    table = await finish(club, club.bob, LOSS, "all")
    assert "claim a rescue of 40" in await advice()
    assert await advice() in club.shows(table)
    assert await advice() in await told(club, club.bob, "play", bet="5")
    assert "A rescue: 40" in await told(club, club.bob, "daily")
    assert "rescue" not in club.shows(table)
    await club.ask(club.bob, "give", member=club.cy, amount="all")
    assert f"so your next rescue comes <t:{given_at + DAY}:R>" in await advice()
    await club.env.advance_time(given_at + DAY - 1 - club.env.now().timestamp())
    assert await advice() in await told(club, club.bob, "daily")
    await club.env.advance_time(1)
    assert "A rescue: 60" in await told(club, club.bob, "daily")


async def test_giving_it_all_away_earns_no_rescue_even_after_erasing(club):
    await club.ask(club.bob, "daily")
    await club.ask(club.bob, "give", member=club.cy, amount="all")
    assert "on gifts" in await told(club, club.bob, "daily")
    await erase(club, club.bob)
    assert "next rescue comes" in await told(club, club.bob, "daily")


async def test_with_the_daily_gift_off_a_broke_player_is_not_sent_to_it(club):
    await club.manage("settings", daily_chips=0, starting_chips=0)
    assert "manager" in await told(club, club.bob, "daily")
    assert "daily" not in await told(club, club.bob, "balance")
    await club.manage("grant", member=club.bob, amount="100")
    table = await finish(club, club.bob, LOSS, "all")
    assert "daily" not in text(table) + await told(club, club.bob, "play", bet="5")


async def test_give_moves_chips_and_refuses_what_it_should(club):
    robot = club.guild.add_member(club.env.create_user("Robot", bot=True))
    for member, amount, why in (
        (club.bob, "1", "yourself"),
        (robot, "1", "Bots"),
        (club.env.create_user("Outsider"), "1", "not in this server"),
        (club.cy, "1001", "only 1,000"),
        (club.cy, "0", "minimum is 0.01"),
        (club.cy, "-5", "negative"),
        (club.cy, "0.125", "two decimal places"),
    ):
        assert why in await told(club, club.bob, "give", member=member, amount=amount)
    answer = await club.ask(club.bob, "give", member=club.cy, amount="25%")
    assert f"Bob gave <@{club.cy.id}> 250 chips" in text(answer.response)
    assert pinged(club) == [club.cy.id]
    await club.ask(club.ann, "break", duration="1h")
    await club.ask(club.bob, "give", member=club.ann, amount="1")
    assert pinged(club) == []
    await club.manage("settings", gifts=False)
    assert "off" in await told(club, club.bob, "give", member=club.cy, amount="1")
    assert [await club.balance(p) for p in (club.bob, club.cy)] == [749, 1250]


async def test_a_stake_cannot_be_given_away_and_chips_that_arrive_show_beside_the_hand(club):
    table = await club.play(club.bob, "1000", WIN)
    assert "only 0" in await told(club, club.bob, "give", member=club.cy, amount="1")
    await club.ask(club.cy, "give", member=club.bob, amount="7")
    await club.ask(club.bob, "daily")
    assert "balance 507" in club.shows(table)
    await club.press(club.bob, table, "Stand")
    assert "balance 2,507" in club.shows(table)


async def test_a_break_refunds_an_undealt_bet_and_lets_a_dealt_hand_finish(club):
    table = await club.play(club.bob, cards=WIN)
    await club.bet(club.bob, table, "40")
    assert "on a break" in await told(club, club.bob, "break", duration="2 days")
    assert await club.balance(club.bob) == 900
    await club.press(club.bob, table, "Stand")
    assert "balance 1,100" in club.shows(table)
    assert "on a break" in private(await club.press(club.bob, table, "Again"))
    assert "on a break" in private(await club.press(club.bob, table, "Bet"))


async def test_a_break_of_over_a_week_starts_only_when_confirmed_and_ends_when_it_said(club):
    ends = f"until <t:{int(club.env.now().timestamp()) + 8 * DAY}:f>"
    cancelled, question, old = [
        (await club.ask(club.bob, "break", duration="8d")).response for _ in range(3)
    ]
    assert ends in text(question)
    await club.press(club.bob, cancelled, "Cancel")
    assert "break" not in await told(club, club.bob, "balance")
    assert "no data" in await told(club, club.bob, "mydata")
    await club.restart()
    await club.env.advance_time(HOUR)
    await club.press(club.bob, question, "Start the break")
    balance = await club.ask(club.bob, "balance")
    assert ends in private(balance)
    assert not buttons(balance.response.message)
    assert ends in await told(club, club.bob, "break", duration="7d 1h")
    await club.env.advance_time(8 * DAY)
    assert "has passed" in private(await club.press(club.bob, old, "Start the break"))
    assert "You are on a break" in await told(club, club.bob, "break", duration="1 week")


async def test_nothing_shortens_a_break(club):
    assert "on a break" not in await told(club, club.bob, "break", duration="soon")
    await club.ask(club.bob, "break", duration="2 days")
    await club.ask(club.bob, "break", duration="1h")
    assert "can end it early" in private(await club.manage("unban", member=club.bob))
    await club.manage("ban", member=club.bob)
    await club.manage("unban", member=club.bob)
    await club.press(club.ann, (await club.manage("reset")).response, "Reset permanently")
    await erase(club, club.bob)
    await club.restart()
    await club.env.advance_time(2 * DAY - 60)
    for command, options in ("play", {"bet": "5"}), ("table", {}), ("daily", {}):
        assert "on a break" in await told(club, club.bob, command, **options)
    await club.env.advance_time(61)
    assert "daily gift: 500" in await told(club, club.bob, "daily")


async def test_a_rescue_covers_the_lowest_bet_of_the_allowed_channels(club):
    await club.manage("rules", min_bet=250)
    await club.ask(club.bob, "daily")
    await finish(club, club.bob, LOSS, "all")
    assert "A rescue: 100" in await told(club, club.bob, "daily")
    assert "as little as 5 in other channels" in await told(club, club.bob, "daily")
    await club.manage("settings", allow_channel=club.channel)
    await club.env.advance_time(HOUR)
    assert "A rescue: 250" in await told(club, club.bob, "daily")


async def test_a_gift_does_not_bring_an_erased_member_back(club):
    await club.ask(club.bob, "daily")
    await erase(club, club.bob)
    assert "can't receive" in await told(club, club.cy, "give", member=club.bob, amount="1")
    assert await club.bot.casino.bank.find(club.guild.id, club.bob.id) is None


async def test_any_part_of_a_chip_can_be_granted_given_and_taken(club):
    async def gave(amount):
        return text((await club.ask(club.bob, "give", member=club.cy, amount=amount)).response)

    await club.manage("grant", member=club.bob, amount="8.5")
    assert " 1 chip, and has 1,007.5 left" in await gave("1")
    assert " 0.5 chips, and has 1,007 left" in await gave("0.5")
    await club.manage("take", member=club.bob, amount="1,000.5")
    await gave("all")  # which only tells him of that
    assert " 6.5 chips, and has 0 left" in await gave("all")


async def test_no_rescue_is_too_small_for_a_bet(club):
    await club.ask(club.bob, "daily")
    await club.ask(club.bob, "give", member=club.cy, amount="97")
    await finish(club, club.bob, LOSS, "all")
    assert "97 on gifts or antes in the last day, so" in await told(club, club.bob, "daily")
    await club.manage("grant", member=club.bob, amount="2")
    assert "A rescue: 3 chips" in await told(club, club.bob, "daily")


async def test_a_gift_that_was_erased_with_its_receiver_costs_no_rescue_unless_passed_on(club):
    await club.ask(club.bob, "daily")
    await club.ask(club.bob, "give", member=club.ann, amount="30")
    await club.ask(club.ann, "give", member=club.cy, amount="30")
    await club.ask(club.bob, "give", member=club.cy, amount="all")
    for receiver in (club.ann, club.cy):
        await erase(club, receiver)
    assert "A rescue: 70 chips" in await told(club, club.bob, "daily")


async def test_a_break_whose_number_is_a_word_is_confirmed(club):
    assert "not a length of time" in await told(club, club.bob, "break", duration="on hours")
    question = (await club.ask(club.bob, "break", duration="on saat")).response
    assert "break" not in await told(club, club.bob, "balance")
    await club.press(club.bob, question, "Start the break")
    ends = int(club.env.now().timestamp()) + 10 * HOUR
    assert f"until <t:{ends}:f>" in await told(club, club.bob, "balance")
