"""An import as its manager sees it: the preview, and how it ended."""

import io

import discord

from bot.engine import chips
from bot.engine.money import MAX_BALANCE
from bot.ui.text import currency, named_or_mentioned
from bot.ui.theme import FELT, LOST
from bot.words import Language, Message, Text, joined, msg, plural
from cogs.imports.logic.balances import Reading, Skip
from cogs.imports.queries import Import, State

_ROWS_NAMED = 4
_WHY = {
    Skip.ROUNDED_ID: msg("The id was rounded"),
    Skip.NO_ID: msg("No Discord user id"),
    Skip.NO_AMOUNT: msg("The balance is not a number"),
    Skip.ROUNDED_AMOUNT: msg("The balance is shortened, like 1.2E+11"),
    Skip.NEGATIVE: msg("The balance is below zero"),
    Skip.TOO_LARGE: msg("The balance is over {most}", most=chips(MAX_BALANCE)),
    Skip.SPILLS: msg("More cells than headings, perhaps from a comma in a number"),
    Skip.REPEATED: msg("Repeats an earlier row"),
    Skip.CONFLICTING: msg("One member with different balances"),
}


def preview_embed(reading: Reading, unit: str, say: Language) -> discord.Embed:
    title = msg("Nothing to import")
    if reading.members:
        title = plural("Set {count} balance?", "Set {count} balances?", reading.members)
    paragraphs = [_found(reading, unit), _skipped(reading), _advice(reading)]
    text = joined([joined(lines, "\n") for lines in paragraphs if lines], "\n\n")
    colour = FELT if reading.members else LOST
    return discord.Embed(title=say(title), description=say(text), colour=colour)


def skipped_file(reading: Reading, say: Language) -> discord.File | None:
    """Return the number of every skipped row, if the preview has no room for them all."""
    if all(len(lines) <= _ROWS_NAMED for lines in reading.skipped.values()):
        return None
    parts = [f"{say(_WHY[why])}\n{str(lines)[1:-1]}\n" for why, lines in reading.skipped.items()]
    return discord.File(io.BytesIO("\n".join(parts).encode()), "skipped-rows.txt")


def outcome(ended: Import | None) -> Message:
    if not ended:  # it outlasted its preview, and has been tidied away
        return msg("The import has ended.")
    if ended.state != State.DONE:
        return msg("A manager reset the economy meanwhile, so the import stopped.")
    done = plural("✅ {count} balance is set.", "✅ {count} balances are set.", ended.applied)
    left_out = plural(
        "{count} member had erased their data, and was left out.",
        "{count} members had erased their data, and were left out.",
        ended.members - ended.applied,
    )
    return joined([done, left_out if ended.members > ended.applied else None])


def _found(reading: Reading, unit: str) -> list[Text]:
    if not reading.members:
        return [] if reading.skipped else [msg("That file lists no members.")]
    total = {"amount": chips(reading.total), "unit": currency(unit)}
    lines: list[Text] = [msg("**{amount}** {unit} in all. The largest:", **total)]
    if reading.column:
        lines[0] = msg(
            "**{amount}** {unit} in all, from the column {column}. The largest:",
            column="`" + " ".join(reading.column[:40].replace("`", " ").split()) + "`",
            **total,
        )
    for user, amount, name in reading.richest:
        lines.append(joined(["-", named_or_mentioned(name, user), "·", chips(amount)]))
    if reading.thousands:
        lines.append(
            msg(
                "⚠️ {typed} is read as {number}, with no decimals.",
                typed=reading.thousands,
                number=reading.thousands.replace(".", ""),
            )
        )
    if reading.rounded:
        lines.append(
            plural(
                "{count} balance is rounded to two decimals.",
                "{count} balances are rounded to two decimals.",
                reading.rounded,
            )
        )
    return lines


def _skipped(reading: Reading) -> list[Text]:
    count = sum(map(len, reading.skipped.values()))
    lines: list[Text] = [
        plural("**{count} row is skipped**", "**{count} rows are skipped**", count)
    ]
    for why, rows in reading.skipped.items():
        some = ", ".join(map(str, rows[:_ROWS_NAMED])) + ", …" * (len(rows) > _ROWS_NAMED)
        lines.append(
            plural(
                "- {why}: row {rows}", "- {why}: rows {rows}", len(rows), why=_WHY[why], rows=some
            )
        )
    return lines if count else []


def _advice(reading: Reading) -> list[Text]:
    lines: list[Text] = []
    if Skip.ROUNDED_ID in reading.skipped:
        lines.append(
            msg(
                "A spreadsheet rounds long ids to 1.23457E+17, or so that they end in 000, and "
                "the lost digits cannot be recovered. Upload the original export, or open it "
                "with the id column set to Text."
            )
        )
    if reading.members:
        lines.append(
            msg(
                "Import replaces what these members have in their wallets, and can't be undone. "
                "Bets on a table, and everyone else, stay as they are."
            )
        )
    return lines
