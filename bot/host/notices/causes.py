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
                "**Today's backup failed.** Players can still play, and I will try again every "
                "hour. To find the cause, run `cutcard doctor` where I am hosted, and check my "
                "log."
            )
        case Cause.AUDIT:
            text = msg(
                "**The daily audit found damage in the casino's records**, so today's backup is "
                "damaged too. Earlier backups are kept. Run `cutcard audit` where I am hosted to "
                "see what is wrong. If the audit names no table to release, restore an earlier "
                "backup."
            )
        case Cause.DISK:
            text = msg(
                "**My disk is nearly full:** {free} MB is left. When it runs out, backups and then "
                "play will stop. Delete something, or give me a larger disk.",
                free=facts["free"],
            )
        case Cause.DATABASE:
            text = msg(
                "**I have not been able to use my database for five minutes**, so nobody can "
                "play. Check that the database is running and has free space. For details, run "
                "`cutcard doctor` where I am hosted."
            )
        case Cause.TABLE:
            text = msg(
                "**A table's record is damaged**, so I have stopped that table. To refund its "
                "bets and reopen it, run this where I am hosted: `{command}`",
                command=f"cutcard release --channel {facts['channel']} --table {facts['table']}",
            )
    return joined(["⚠️", text])


def over(cause: Cause) -> Message:
    texts = {
        Cause.BACKUP: msg("Backups work again."),
        Cause.AUDIT: msg("The audit passes again, and the latest backup is good."),
        Cause.DISK: msg("My disk has enough free space again."),
        Cause.DATABASE: msg("My database works again, and everyone can play."),
        Cause.TABLE: msg("No damaged tables are left."),
    }
    return joined(["✅", texts[cause]])


REACHED = msg("My messages reach you now. I will write here whenever I need your help.")
