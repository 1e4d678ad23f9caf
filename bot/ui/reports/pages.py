"""The footer of a list that has pages."""

from bot.casino.reports import PAGE


def page_of(page: int, rows: int) -> str:
    return f"Page {page + 1:,} of {max(-(-rows // PAGE), page + 1):,}"
