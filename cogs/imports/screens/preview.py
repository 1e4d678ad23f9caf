"""What a file would import: first what is doubtful, then a question or the balances."""

import io
from collections.abc import Iterable

import discord

from bot.engine import chips
from bot.engine.money import MAX_BALANCE
from bot.ui.embeds import text_embed
from bot.ui.text import currency, named_or_mentioned
from bot.ui.theme import FELT, LOST
from bot.words import Figure, Language, Message, Text, figure, joined, listed, msg, plural
from cogs.imports.logic.reading import headings
from cogs.imports.logic.reading.balances import Reading, TwoReadings
from cogs.imports.logic.reading.cells import Skip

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


def preview_embed(reading: Reading, unit: str, say: Language) -> discord.Embed:
    body: list[Text | None] = []
    if reading.asks_server:
        title = msg("Which server's balances?")
        body = [msg("No row of that file is from this server. Choose the server to import from.")]
    elif doubt := reading.asks_format:
        title, body = msg("How are these numbers written?"), [_format_question(doubt)]
    elif reading.members:
        title = plural("Set {count} balance?", "Set {count} balances?", reading.members)
        body = _balances(reading, unit)
    else:
        title = msg("Nothing to import")
    doubts = [joined(["⚠️", doubt]) for doubt in _doubts(reading)]
    notes = _notes(reading) if reading.members else []
    last = [_WHAT_IMPORT_DOES if reading.members else None]
    embed = text_embed(say, doubts, body, notes, _skipped(reading), last)
    embed.title = say(title)
    embed.colour = FELT if body else LOST
    return embed


def skipped_file(reading: Reading, say: Language) -> list[discord.File]:
    """Return a file with the number of every skipped row, if the preview has no room for all."""
    if all(len(lines) <= _NAMED for lines in reading.skipped.values()):
        return []
    parts = [f"{say(_WHY[why])}\n{str(lines)[1:-1]}\n" for why, lines in reading.skipped.items()]
    return [discord.File(io.BytesIO("\n".join(parts).encode()), "skipped-rows.txt")]


def reading_text(amount: int | None) -> Text:
    """Write an amount with no mark between thousands, which could be read two ways again."""
    return msg("skipped") if amount is None else Figure(chips(amount).replace(",", ""))


def _code(text: str) -> str:
    """Show a file's own words as they are."""
    return f"`{' '.join(text[:40].replace('`', ' ').split()) or '?'}`"


def _some(names: Iterable[str]) -> Text:
    shown = [_code(name) for name in names]
    return listed(shown) if len(shown) <= _NAMED else ", ".join([*shown[:_NAMED], "…"])


def _doubts(reading: Reading) -> list[Message]:
    doubts: list[Message] = []
    if Skip.ROUNDED_ID in reading.skipped:
        doubts.append(
            msg(
                "A spreadsheet or JavaScript has rounded ids in that file, and the lost digits "
                "cannot be recovered. Upload the original export, or save it again with the ids "
                "as text."
            )
        )
    if reading.other_servers and not reading.asks_server:
        doubts.append(
            plural(
                "{count} row is from another server, and is left out.",
                "{count} rows are from other servers, and are left out.",
                reading.other_servers,
            )
        )
    if reading.missing_pages:
        doubts.append(
            plural(
                "{count} page of that leaderboard is missing. Its members get nothing.",
                "{count} pages of that leaderboard are missing. Their members get nothing.",
                reading.missing_pages,
            )
        )
    elif reading.may_be_partial:
        doubts.append(msg("That looks like part of a leaderboard. Check that no page is missing."))
    if reading.other_lists:
        names = _some(reading.other_lists)
        doubts.append(msg("The file has other lists, which are not read: {names}", names=names))
    return doubts


def _format_question(doubt: TwoReadings) -> Message:
    return msg(
        "Row {line} has {cell} under {column}. Is that **{first}** or **{second}**? Your answer "
        "is used for the whole column.",
        line=figure(doubt.example.line),
        cell=_code(doubt.example.cell),
        column=_code(doubt.column.heading),
        first=reading_text(doubt.example.by_mark["."]),
        second=reading_text(doubt.example.by_mark[","]),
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
    is_sure = all(headings.looks_like_money(column.heading) for column in reading.amounts)
    money = [
        column.heading
        for column in reading.number_columns
        if column not in reading.amounts
        and (headings.looks_like_money(column.heading) or not is_sure)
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
