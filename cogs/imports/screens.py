"""An import's preview, with what is doubtful first; how it ended; and undoing it."""

import io
from collections.abc import Iterable

import discord
from discord import ButtonStyle

from bot.engine import chips
from bot.engine.money import MAX_BALANCE
from bot.ui.buttons import Button, Option, button, select
from bot.ui.embeds import FELT, LOST, text_embed
from bot.ui.text import currency, named_or_mentioned
from bot.words import Figure, Language, Message, Text, figure, joined, listed, msg, msg_in, plural
from bot.words.times import date_and_time
from cogs.imports.logic.balances import Reading, TwoReadings
from cogs.imports.logic.cells import Skip
from cogs.imports.logic.columns import MOST_ADDED, Column, looks_like_money
from cogs.imports.logic.importing import UNDO_MS
from cogs.imports.queries import Import, State

_NAMED = 4  # rows for each cause, and columns
_WHY = {
    Skip.MISALIGNED: msg(
        "The cells don't line up with the headings, maybe because of a comma in a number"
    ),
    Skip.ROUNDED_ID: msg("The id was rounded"),
    Skip.NO_ID: msg("No Discord user id"),
    Skip.NO_AMOUNT: msg("The balance is not a number"),
    Skip.ROUNDED_AMOUNT: msg("The balance is shortened, like 1.2E+11"),
    Skip.NEGATIVE: msg("The balance is below zero"),
    Skip.TOO_LARGE: msg("The balance is over {most}", most=chips(MAX_BALANCE)),
    Skip.REPEATED: msg("Repeats an earlier row"),
    Skip.CONFLICTING: msg("One member with different balances"),
}
_WHAT_IMPORT_DOES = msg(
    "Import replaces these members' balances. Other members, and bets on a table, are not "
    "changed. You can undo the import for a week."
)
_WHAT_UNDO_DOES = msg(
    "Undo takes back what the import changed. Wins and losses since then stay, and no wallet goes "
    "below zero."
)
_MARKS = {".": msg("The point marks decimals"), ",": msg("The comma marks decimals")}


def preview_embed(reading: Reading, unit: str, say: Language) -> discord.Embed:
    body: list[Text | None] = []
    if reading.asks_server:
        title = msg("Which server's balances?")
        body = [msg("No row of that file is from this server. Choose the server to import from.")]
    elif number := reading.asks_format:
        title, body = msg("How are these numbers written?"), [_format_question(number)]
    elif reading.members:
        title = plural("Set {count} balance?", "Set {count} balances?", reading.members)
        body = _balances(reading, unit)
    else:
        title = msg("Nothing to import")
    warnings = [joined(["⚠️", warning]) for warning in _warnings(reading)]
    notes = _notes(reading) if reading.members else []
    last = [_WHAT_IMPORT_DOES if reading.members else None]
    embed = text_embed(say, warnings, body, notes, _skipped(reading), last, title=title)
    embed.colour = FELT if body else LOST
    return embed


def controls(reading: Reading, numbers: tuple[int, ...], say: Language) -> list[Button]:
    """A select shows its choice in place of its placeholder, so each label says what it is for."""

    def option(column: Column, label: Text, is_chosen: bool) -> Option:
        example = say(msg("Such as {example}", example=column.example)) if column.example else None
        return Option(str(column.place), say(label), example, is_chosen)

    ids = [
        option(one, msg("Ids: {column}", column=one.heading), one == reading.ids)
        for one in reading.id_columns
    ]
    amounts = [
        option(one, msg("Balances: {column}", column=one.heading), one in reading.amounts)
        for one in reading.number_columns
    ]
    most, add_up = min(len(amounts), MOST_ADDED), say(msg("The balance columns, to add up"))
    found = [
        select(say(msg("The id column")), "import-ids", *numbers, options=ids, row=0),
        select(add_up, "import-amounts", *numbers, options=amounts, row=1, most=most),
    ]
    servers = [
        Option(
            server,
            say(msg("Server {server}", server=server)),
            say(plural("{count} row", "{count} rows", rows)),
            server == reading.server,
        )
        for server, rows in reading.servers
    ]
    if servers:
        ask = say(msg("Choose a server"))
        found.append(select(ask, "import-server", *numbers, options=servers, row=2))
    if reading.formats:
        column, _, cell, by_mark, chosen = reading.asks_format or reading.formats[-1]
        marks = [
            Option(mark, f"{cell} → {say(_unmarked(amount))}", say(_MARKS[mark]), mark == chosen)
            for mark, amount in by_mark.items()
        ]
        ask = say(msg("Choose how to read the numbers"))
        found.append(select(ask, "import-format", *numbers, column.place, options=marks, row=3))
    # Cancel comes first, as Undo will lie there, and a second tap on Import must not reach it.
    found.append(button(say(msg_in("button", "Cancel")), "import-cancel", *numbers, row=4))
    if reading.members:
        label = say(msg_in("button", "Import"))
        found.append(button(label, "import", *numbers, style=ButtonStyle.danger, row=4))
    return found


def skipped_file(reading: Reading, say: Language) -> list[discord.File]:
    """Return a file with the number of every skipped row, if the preview has no room for all."""
    if all(len(lines) <= _NAMED for lines in reading.skipped.values()):
        return []
    parts = [f"{say(_WHY[why])}\n{str(lines)[1:-1]}\n" for why, lines in reading.skipped.items()]
    return [discord.File(io.BytesIO("\n".join(parts).encode()), "skipped-rows.txt")]


def _unmarked(amount: int | None) -> Text:
    """Write an amount with no mark between thousands, which could be read two ways again."""
    return msg("skipped") if amount is None else Figure(chips(amount).replace(",", ""))


def _code(text: str) -> str:
    """Show a file's own words as they are."""
    return f"`{' '.join(text[:40].replace('`', ' ').split()) or '?'}`"


def _some(names: Iterable[str]) -> Text:
    shown = [_code(name) for name in names]
    return listed(shown) if len(shown) <= _NAMED else ", ".join([*shown[:_NAMED], "…"])


def _warnings(reading: Reading) -> list[Message]:
    warnings: list[Message] = []
    if Skip.ROUNDED_ID in reading.skipped:
        warnings.append(
            msg(
                "A spreadsheet or JavaScript has rounded ids in that file, and the lost digits "
                "cannot be recovered. Upload the original export, or save it again with the ids "
                "as text."
            )
        )
    if reading.other_servers and not reading.asks_server:
        warnings.append(
            plural(
                "{count} row is from another server, and is left out.",
                "{count} rows are from other servers, and are left out.",
                reading.other_servers,
            )
        )
    if reading.missing_pages:
        warnings.append(
            plural(
                "{count} page of that leaderboard is missing. Its members get nothing.",
                "{count} pages of that leaderboard are missing. Their members get nothing.",
                reading.missing_pages,
            )
        )
    elif reading.missing_pages is None:
        warnings.append(
            msg("That looks like part of a leaderboard. Check that no page is missing.")
        )
    if reading.other_lists:
        names = _some(reading.other_lists)
        warnings.append(msg("The file has other lists, which are not read: {names}", names=names))
    return warnings


def _format_question(number: TwoReadings) -> Message:
    return msg(
        "Row {line} has {cell} under {column}. Is that **{first}** or **{second}**? Your answer "
        "is used for the whole column.",
        line=figure(number.line),
        cell=_code(number.cell),
        column=_code(number.column.heading),
        first=_unmarked(number.by_mark["."]),
        second=_unmarked(number.by_mark[","]),
    )


def _balances(reading: Reading, unit: str) -> list[Text | None]:
    total = msg(
        "**{amount}** {unit} in all, from {columns}. The largest:",
        amount=chips(reading.total),
        unit=currency(unit),
        columns=" + ".join(_code(column.heading) for column in reading.amounts),
    )
    largest = [
        joined(["-", named_or_mentioned(name, user), "·", chips(amount)])
        for user, amount, name in reading.richest
    ]
    return [total, *largest]


def _notes(reading: Reading) -> list[Text | None]:
    is_sure = all(looks_like_money(column.heading) for column in reading.amounts)
    money = [
        column.heading
        for column in reading.number_columns
        if column not in reading.amounts and (looks_like_money(column.heading) or not is_sure)
    ]
    other = msg("Not added, though it could be money too: {names}", names=_some(money))
    rounded = plural(
        "{count} balance is rounded to two decimals.",
        "{count} balances are rounded to two decimals.",
        reading.rounded,
    )
    return [other if money else None, rounded if reading.rounded else None]


def _skipped(reading: Reading) -> list[Text]:
    count = sum(map(len, reading.skipped.values()))
    lines: list[Text] = [
        plural("**{count} row is skipped**", "**{count} rows are skipped**", count)
    ]
    for why, rows in reading.skipped.items():
        some = ", ".join(map(str, rows[:_NAMED])) + ", …" * (len(rows) > _NAMED)
        lines.append(
            plural(
                "- {why}: row {rows}", "- {why}: rows {rows}", len(rows), why=_WHY[why], rows=some
            )
        )
    return lines if count else []


def imported(ended: Import | None) -> Message:
    if not ended or ended.state == State.DROPPED:
        return msg("A manager reset all balances, so the import stopped.")
    done = plural("✅ {count} balance is set.", "✅ {count} balances are set.", ended.applied)
    left_out = plural(
        "{count} member had erased their data, and was left out.",
        "{count} members had erased their data, and were left out.",
        ended.members - ended.applied,
    )
    undo = joined(
        [_WHAT_UNDO_DOES, msg("You can undo the import for a week, in `/blackjack-admin status`.")]
    )
    return joined([joined([done, left_out if ended.members > ended.applied else None]), undo], "\n")


def undo_question(found: Import, unit: str) -> Message:
    question = plural(
        "**Undo the import of {time}?** It set {count} balance, {amount} {unit} in all.",
        "**Undo the import of {time}?** It set {count} balances, {amount} {unit} in all.",
        found.applied,
        time=date_and_time(found.undo_until - UNDO_MS),
        amount=chips(int(found.total)),
        unit=currency(unit),
    )
    return joined([question, _WHAT_UNDO_DOES], "\n")


def undone(ended: Import | None, unit: str) -> Message:
    if not ended or ended.state == State.DROPPED:
        return msg("A manager reset all balances, so nothing is left to undo.")
    done = plural(
        "✅ The import is undone, in {count} wallet.",
        "✅ The import is undone, in {count} wallets.",
        ended.undone,
    )
    short = msg(
        "Not taken back, because it was lost, given away or is at stake: {amount} {unit}.",
        amount=chips(int(ended.shortfall)),
        unit=currency(unit),
    )
    return joined([done, short if int(ended.shortfall) else None], "\n")
