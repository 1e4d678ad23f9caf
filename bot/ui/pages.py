"""Lists that are shown ten rows at a time, with Previous and Next."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from bot.store import Database, Transaction
from bot.ui.buttons import Button, button
from bot.ui.routing import Context
from bot.words import Language, Message, figure, msg, msg_in

T = TypeVar("T")

ROWS = 10


class Page(NamedTuple, Generic[T]):
    """Pages are numbered from 0. `total` is how many rows the whole list is known to have."""

    number: int
    rows: Sequence[T]
    total: int

    def footer(self) -> Message | None:
        """Say which page of a counted list this is, unless it is the only one."""
        pages = max(-(-self.total // ROWS), self.number + 1)
        if pages == 1:
            return None
        return msg("Page {page} of {pages}", page=figure(self.number + 1), pages=figure(pages))

    def buttons(self, say: Language, action: str, *numbers: int, row: int = 0) -> list[Button]:
        """Return Previous and Next, whose ids end in the page that they lead to."""
        page, more = self.number, (self.number + 1) * ROWS < self.total
        if not (page or more):
            return []
        previous, next_ = say(msg_in("page", "Previous")), say(msg_in("page", "Next"))
        return [
            button(previous, action, *numbers, max(page - 1, 0), row=row, enabled=page > 0),
            button(next_, action, *numbers, page + 1, row=row, enabled=more),
        ]


async def read_page(
    database: Database,
    query: Callable[[Transaction, int, int, int], Awaitable[Sequence[T]]],
    owner: int,
    number: int,
) -> Page[T]:
    """Read a page of `query(tx, owner, skip, most)`. One spare row shows whether more follow."""

    async def work(tx: Transaction) -> Page[T]:
        rows = await query(tx, owner, number * ROWS, ROWS + 1)
        return Page(number, rows[:ROWS], number * ROWS + len(rows))

    return await database.read(work)


async def show_page(ctx: Context, **parts: Any) -> None:
    """Answer a command in private, or turn the page of the message that was pressed."""
    if ctx.interaction.message:
        await ctx.update(**parts)
    else:
        await ctx.private(**parts)
