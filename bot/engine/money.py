"""Chips are integers in hundredths, so that every payout on a whole bet is exact."""

from bot.words import Figure

CHIP = 100

# Far enough below 2**63 that no payout or running total can overflow a database integer.
MAX_BET = 10**9 * CHIP
MAX_BALANCE = 10**12 * CHIP


def chips(amount: int) -> Figure:
    """Write an amount for people: `1,250` or `7.5`."""
    whole, part = divmod(abs(amount), CHIP)
    text = f"{whole:,}.{part:02}".rstrip("0") if part else f"{whole:,}"
    return Figure(f"-{text}" if amount < 0 else text)


def signed(amount: int) -> Figure:
    """Write a gain or a loss: `+15`, `-10` or `0`."""
    return Figure(f"+{chips(amount)}") if amount > 0 else chips(amount)


def as_number(amount: int) -> int | float:
    """Return an amount in chips for JSON output. Never compute with it."""
    return amount / CHIP if amount % CHIP else amount // CHIP
