"""The selects and buttons under a preview."""

from discord import ButtonStyle

from bot.ui.buttons import Button, Option, button, select
from bot.words import Language, msg, msg_in, plural
from cogs.imports.logic.reading.balances import Reading, TwoReadings
from cogs.imports.logic.reading.columns import MOST_ADDED, Column
from cogs.imports.screens.preview import reading_text

_MARKS = {".": msg("The point marks decimals"), ",": msg("The comma marks decimals")}


def controls(reading: Reading, numbers: tuple[int, ...], say: Language) -> list[Button]:
    """A select shows its choice in place of its placeholder, so each label says what it is for."""

    def example(column: Column) -> str | None:
        return say(msg("Such as {example}", example=column.example)) if column.example else None

    ids = [
        Option(
            str(c.place), say(msg("Ids: {column}", column=c.heading)), example(c), c == reading.ids
        )
        for c in reading.id_columns
    ]
    amounts = [
        Option(
            str(c.place),
            say(msg("Balances: {column}", column=c.heading)),
            example(c),
            c in reading.amounts,
        )
        for c in reading.number_columns
    ]
    most, add_up = min(len(amounts), MOST_ADDED), say(msg("The balance columns, to add up"))
    found = [
        select(say(msg("The id column")), "import-ids", *numbers, options=ids, row=0),
        select(add_up, "import-amounts", *numbers, options=amounts, row=1, most=most),
    ]
    if reading.servers:
        found.append(_servers(reading, numbers, say))
    if reading.formats:
        found.append(_formats(reading.asks_format or reading.formats[-1], numbers, say))
    # Cancel comes first, as Undo will lie there, and a second tap on Import must not reach it.
    found.append(button(say(msg_in("button", "Cancel")), "import-cancel", *numbers, row=4))
    if reading.members:
        label = say(msg_in("button", "Import"))
        found.append(button(label, "import", *numbers, style=ButtonStyle.danger, row=4))
    return found


def _servers(reading: Reading, numbers: tuple[int, ...], say: Language) -> Button:
    options = [
        Option(
            server,
            say(msg("Server {server}", server=server)),
            say(plural("{count} row", "{count} rows", rows)),
            server == reading.server,
        )
        for server, rows in reading.servers
    ]
    return select(say(msg("Choose a server")), "import-server", *numbers, options=options, row=2)


def _formats(doubt: TwoReadings, numbers: tuple[int, ...], say: Language) -> Button:
    options = [
        Option(
            mark,
            f"{doubt.example.cell} → {say(reading_text(amount))}",
            say(_MARKS[mark]),
            mark == doubt.chosen,
        )
        for mark, amount in doubt.example.by_mark.items()
    ]
    placeholder = say(msg("Choose how to read the numbers"))
    return select(
        placeholder, "import-format", *numbers, doubt.column.place, options=options, row=3
    )
