"""The form behind Bet."""

from collections.abc import Iterator
from typing import Any

import discord

from bot.casino.parsing.amounts import MAX_LENGTH
from bot.casino.seating import MAX_SEED_LENGTH, TypedBet
from bot.engine.bets import Bet
from bot.engine.chips import CHIP
from bot.engine.rules import Rules
from bot.ui.buttons import custom_id


def bet_form(table: int, rules: Rules, last: Bet | None) -> discord.ui.Modal:
    """Return the form, filled in with the player's last stakes."""
    form = discord.ui.Modal(title=f"Bet at table {table}", custom_id=custom_id("stake", table))

    def ask(name: str, label: str, example: str, was: int = 0, most: int = MAX_LENGTH) -> None:
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            label=label,
            custom_id=name,
            placeholder=example,
            default=str(was // CHIP) if was else None,
            required=name == "main",
            max_length=most,
        )
        form.add_item(field)

    last = last or Bet(0, 0)
    ask(
        "main", f"Bet ({rules.min_bet:,} to {rules.max_bet:,})", "100, 2.5k, half or all", last.main
    )
    if rules.side_bets:
        ask("pairs", "Perfect Pairs side bet", "Optional. A pair pays 6:1 to 25:1", last.pairs)
        ask("trio", "21+3 side bet", "Optional. A poker hand pays 5:1 to 100:1", last.trio)
    ask("seed", "Seed", "Optional. Any words, mixed into the shuffle", most=MAX_SEED_LENGTH)
    form.stop()  # its answer is routed by id, so it works after a restart and is never kept
    return form


def read_form(data: Any) -> TypedBet:
    typed = dict(_inputs(data["components"]))
    return TypedBet(*(typed.get(name) or "" for name in TypedBet._fields))


def _inputs(components: list[Any]) -> Iterator[tuple[str, str]]:
    for outer in components:
        for inner in outer.get("components") or [outer.get("component", {})]:
            yield inner.get("custom_id", ""), inner.get("value", "")
