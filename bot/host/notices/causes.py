"""What the owner is told. No error's own text is passed on, as it could hold a secret or a name."""

from enum import Enum, auto

from bot.words import Message, joined, msg


class Cause(Enum):
    BACKUP = auto()
    AUDIT = auto()
    DISK = auto()
    DATABASE = auto()
    TABLE = auto()


def trouble(cause: Cause, **facts: object) -> Message:
    """`facts` are the megabytes `free` on the disk, or a damaged table's `channel` and `table`."""
    match cause:
        case Cause.BACKUP:
            text = msg(
                "**Today's backup of the casino failed.** Play goes on, and I will try again every "
                "hour. On my machine, run `cutcard doctor`, and look for the cause in my log."
            )
        case Cause.AUDIT:
            text = msg(
                "**The daily audit found damage in the casino's records**, so today's backup is "
                "damaged too. Earlier backups are kept. On my machine, run `cutcard audit` to see "
                "what is wrong. If it names no table to release, restore an earlier backup."
            )
        case Cause.DISK:
            text = msg(
                "**My disk is nearly full:** {free} MB is left. When it runs out, backups and then "
                "play will stop. Delete something, or give me a larger disk.",
                free=facts["free"],
            )
        case Cause.DATABASE:
            text = msg(
                "**I have not been able to use my database for five minutes**, so nobody can play. "
                "Check that it is running and has free space. On my machine, `cutcard doctor` "
                "says more."
            )
        case Cause.TABLE:
            text = msg(
                "**A table's record is damaged**, so I have stopped that table. To refund its "
                "stakes and open it again, run this on my machine: `{command}`",
                command=f"cutcard release --channel {facts['channel']} --table {facts['table']}",
            )
    return joined(["⚠️", text])


def over(cause: Cause) -> Message:
    texts = {
        Cause.BACKUP: msg("Backups work again."),
        Cause.AUDIT: msg("The audit passes again, and the latest backup is sound."),
        Cause.DISK: msg("My disk has enough free space again."),
        Cause.DATABASE: msg("My database works again, and play goes on."),
        Cause.TABLE: msg("No table is stopped by damage any more."),
    }
    return joined(["✅", texts[cause]])


REACHED = msg("My messages reach you now. I will write here whenever I need your help.")
