"""What a restore does not undo: the breaks, bans and erasures of the database that it replaces.

That database is most often the same casino at a later time. It can also be an earlier copy, another
casino, or one that has gone its own way since an earlier restore. So a break is never shortened, a
ban is lifted only by a manager's later unban, and nobody is erased just for having a number.
"""

from pathlib import Path
from typing import NamedTuple

from bot.casino.bank import forget
from bot.casino.server_erasure import erase_everyone
from bot.store import Database, Transaction, Wallets, meta
from bot.store.backends.sqlite import salvage
from bot.store.backups import people
from bot.store.backups.people import People, Person
from bot.store.ledger.wallets import erasure_digest
from bot.store.shares import shares

_Who = tuple[int, int]  # a server's id, and a user's


class Carried(NamedTuple):
    """How much a restored casino differs from its backup."""

    breaks: int
    bans: int  # made or lifted
    erasures: int
    is_same_casino: bool
    is_whole: bool  # False if part of the replaced database could not be read


async def carry_over(restored: Database, backup: People, old: Path, now: int) -> Carried | None:
    """Apply them to the restored SQLite copy, once its stakes have been refunded.

    `old` is a SQLite file of the replaced casino. None: it is missing, or has nobody to read about.
    """
    replaced = salvage(old, people.read)
    if not (replaced and (replaced.present or replaced.erased or replaced.traces)):
        return None
    is_same = backup.erasure_key == replaced.erasure_key
    for guild, at in replaced.erased_servers.items():
        if at > backup.erased_servers.get(guild, 0 if is_same else backup.last_entry_at):
            await erase_everyone(restored, guild, now)
            await restored.write(meta.put, f"{meta.ERASED_SERVER}{guild}", str(at))

    async def work(tx: Transaction) -> Carried:
        for who, person in backup.present.items():
            if _was_erased(who, person, backup, replaced):
                await _erase(tx, who, now)
        left = await people.read(tx)
        breaks, bans = await _carry_bars(tx, backup, replaced, now)
        if is_same:
            present = left.present.keys() | replaced.present.keys()
            outdated = {erasure_digest(left.erasure_key, *who) for who in present}
            for digest in replaced.traces.keys() - outdated:
                await people.keep_trace(tx, digest, replaced.traces[digest])
            await people.keep_erased_records(tx, replaced.erased | backup.erased)
        erasures = len(backup.present) - len(left.present)
        return Carried(breaks, bans, erasures, is_same, replaced.is_whole)

    carried = await restored.write(work)
    if is_same and replaced.last_entry_at >= backup.last_entry_at:
        for share in shares():
            if share.carry_over and (shares_work := salvage(old, share.carry_over)):
                await restored.write(shares_work)
    if carried.erasures:
        await restored.scrub()
    return carried


def _was_erased(who: _Who, person: Person, backup: People, replaced: People) -> bool:
    """Say whether the record that a person has in the backup has been erased since."""
    has_trace = erasure_digest(replaced.erasure_key, *who) in replaced.traces
    is_present = who in replaced.present
    if has_trace and not is_present and not person.is_returner:
        return True  # a returner's trace may be from before they came back
    if backup.erasure_key != replaced.erasure_key:
        return False
    if person.record.first_entry_at:
        return person.record in replaced.erased
    # They had no chips yet, so there is only their number to go by, which a restore can reuse.
    is_likely = has_trace or is_present or backup.last_restore == replaced.last_restore
    return is_likely and person.record[:2] in replaced.erased_numbers


async def _erase(tx: Transaction, who: _Who, now: int) -> None:
    wallets = Wallets(tx, now)
    if account := await wallets.find(*who, to_change=True):  # or it went with its server
        await forget(tx, wallets, account, now)
        await wallets.save()


async def _carry_bars(
    tx: Transaction, backup: People, replaced: People, now: int
) -> tuple[int, int]:
    """Return how many breaks and bans had to be changed."""
    breaks = bans = 0
    for who in sorted(backup.present.keys() | replaced.present.keys()):
        person = replaced.present.get(who)
        trace = replaced.traces.get(erasure_digest(replaced.erasure_key, *who), {})
        until = person.break_until if person else trace.get("break_until", 0)
        banned = person.banned if person else trace.get("banned", 0)
        is_unbanned = person and person.unbanned_at > backup.last_action_at.get(who[0], 0)
        if not (until > now or banned or is_unbanned):
            continue
        known = await Wallets(tx, now).preview(*who, "")
        is_longer = until > max(known.break_until, now)
        banned = banned or (known.banned and not is_unbanned)
        if not is_longer and banned == known.banned:
            continue
        breaks, bans = breaks + is_longer, bans + (banned != known.banned)
        wallets = Wallets(tx, now)
        account = await wallets.register(*who, person.name if person else known.name or "")
        account.break_until, account.banned = max(until, known.break_until), int(banned)
        if not (person or known.id):  # they are erased, and stay so
            await wallets.erase(account)
        await wallets.save()
    return breaks, bans
