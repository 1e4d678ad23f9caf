"""`help`, a page at a time."""

from tests.simulated import private, text


async def pages(club, who):
    """Return what each page says, by its key."""
    first = await club.ask(who, "help")
    read = {"start": private(first)}
    for option in club.now(first.response, who).components[0].children[0].options:
        await who.select(club.now(first.response, who), [option.value])
        read[option.value] = text(club.now(first.response, who))
    return read


async def test_help_teaches_the_game_that_is_dealt_here(club):
    read = await pages(club, club.bob)
    assert len(read["start"]) < 500
    assert "bet:100" in read["start"]
    assert "Any other hand is hard" in read["cards"]
    assert "3:2 here: a bet of 100 wins 150" in read["cards"]
    assert "11: Double against 2–10, else Hit" in read["hard"]
    assert "A pair, same colour: 12:1" in read["sides"]
    assert "Surrender" in read["moves"]
    for command in club.bob.available_commands(club.channel):
        assert command in " ".join(read.values()) or command == "blackjack help"

    changes = {"surrender": False, "hints": False, "side_bets": False}
    await club.manage("rules", blackjack_pays="6:5", min_bet=250, **changes)
    everything = " ".join((await pages(club, club.cy)).values())
    assert "6:5 here: a bet of 250 wins 300" in everything
    assert "bet:250" in everything
    for absent in ("Surrender", "Hint", "Perfect Pairs"):
        assert absent not in everything


async def test_where_nobody_may_bet_help_says_where_to_go(club):
    lounge = club.guild.create_text_channel("lounge")
    await club.manage("settings", allow_channel=lounge)
    start = private(await club.ask(club.bob, "help"))
    assert f"<#{lounge.id}>" in start
    assert "blackjack play" not in start
