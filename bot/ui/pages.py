"""The footer of a list that has pages."""

from bot.casino.reports import PAGE
from bot.words import Message, figure, msg


def page_of(page: int, rows: int) -> Message | None:
    """Say which page this is, unless it is the only one."""
    pages = max(-(-rows // PAGE), page + 1)
    if pages == 1:
        return None
    return msg("Page {page} of {pages}", page=figure(page + 1), pages=figure(pages))
