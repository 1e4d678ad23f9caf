"""Buttons that one feature shows and another answers, so that neither imports the other."""

from discord import ButtonStyle

from bot.engine import chips
from bot.ui.buttons import Button, button
from bot.words import Language, msg_in

# These ids hold no numbers, so they work for anyone, from any message.
PLAY, CLAIM, MATCH, MY_POINTS, OPEN_SETUP = "play", "claim", "match-open", "my-points", "setup-open"
RECORD = "record"  # its number is the Discord id of whose record it is
LIST_ROLES = "shop-roles"  # its numbers are a manager's Owner


def play_button(say: Language, row: int = 0) -> Button:
    """Return the button that does what `/blackjack play` does with no bet."""
    return button(say(msg_in("button", "Play")), PLAY, style=ButtonStyle.primary, row=row)


def claim_button(say: Language, amount: int = 0, row: int = 0, enabled: bool = True) -> Button:
    """Return the button for the daily gift or a rescue. Give `amount` if it is for one player."""
    label = msg_in("button", "Claim {amount}", amount=chips(amount))
    text = say(label if amount else msg_in("button", "Claim"))
    style = ButtonStyle.success if enabled else ButtonStyle.secondary
    return button(text, CLAIM, style=style, row=row, enabled=enabled)


def match_button(say: Language, row: int = 0) -> Button:
    """Return the button that does what `/blackjack match` does with no options."""
    return button(say(msg_in("button", "Match")), MATCH, row=row)
