"""Erasing a member's data as they would."""

from tests.simulated import text


async def ask_to_erase(club, who):
    message = (await club.ask(who, "mydata")).response
    await club.press(who, message, "Erase")
    return message


async def erase(club, who):
    message = await ask_to_erase(club, who)
    await club.press(who, message, "Erase permanently")
    assert "is erased" in text(message)
