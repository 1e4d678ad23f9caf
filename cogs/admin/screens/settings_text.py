"""A server's settings in words."""

from typing import Any

from bot.engine import chips
from bot.ui.text import currency, plain
from bot.words import LANGUAGES, Text, listed, msg


def setting_said(key: str, value: Any) -> Text:
    """Say how one field of `Settings` stands, in a few words."""
    match key:
        case "channels" if value:
            return msg(
                "Play only in {channels}", channels=listed(f"<#{channel}>" for channel in value)
            )
        case "channels":
            return msg("Play in every channel")
        case "starting_chips":
            return msg("New players get {amount}", amount=chips(value))
        case "daily_chips" if not value:
            return msg("No daily gift or rescues")
        case "daily_chips":
            return msg("Daily gift {amount}", amount=chips(value))
        case "gifts":
            return msg("Gifts on") if value else msg("Gifts off")
        case "unit":
            return msg("Currency: {name}", name=currency(value))
        case "language" if value in LANGUAGES:
            return msg("Language: {name}", name=LANGUAGES[value].name)
        case "language":
            return msg("Language: automatic")
    return plain(f"{key}={value}")
