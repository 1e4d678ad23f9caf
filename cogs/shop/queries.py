"""What is for sale, and what players have bought."""

import json
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from bot.engine import chips
from bot.store import Account, Transaction, Wallets, jobs
from bot.store.database import Work
from bot.words import Message, joined, msg

# The kinds of job, whose subject is a purchase. These words are stored.
GIVE_ROLE, END_ROLE = "shop-give-role", "shop-end-role"


class Kind(StrEnum):
    """These words are stored, and are part of buttons' ids."""

    BACK = "back"
    COLOUR = "colour"
    ROLE = "role"


class State(StrEnum):
    """These words are stored."""

    WAITING = "waiting"  # paid for, but Discord has not given the role yet
    DELIVERED = "delivered"
    FAILED = "failed"


class Item(NamedTuple):
    """`number` is a role's id, or says which back or colour. The plain ones are 0, and free."""

    kind: Kind
    number: int
    price: int = 0
    days: int = 0  # how long a role lasts, or 0 if it never ends
    unseen: Collection[int] = ()  # channels that the bot could not view when a role was listed


class Purchase(NamedTuple):
    player: int
    id: int
    kind: str
    item: int
    paid: int
    state: str
    ends: int = 0  # when a timed role does, once it has been delivered

    def is_of(self, kind: str, item: int) -> bool:
        return (self.kind, self.item) == (kind, item)


_PURCHASE = ", ".join(Purchase._fields)


async def roles(tx: Transaction, guild: int) -> list[Item]:
    rows = await tx.run(
        "SELECT role, price, days, unseen FROM shop_roles WHERE guild = ? ORDER BY price, role",
        guild,
    )
    return [Item(Kind.ROLE, role, price, days, json.loads(at)) for role, price, days, at in rows]


async def add_role(tx: Transaction, guild: int, item: Item) -> None:
    row = guild, item.number, item.price, item.days, json.dumps(item.unseen)
    await tx.insert("shop_roles (guild, role, price, days, unseen)", [row])


async def remove_role(tx: Transaction, guild: int, role: int) -> None:
    await tx.run("DELETE FROM shop_roles WHERE guild = ? AND role = ?", guild, role)


async def purchases(tx: Transaction, player: int) -> list[Purchase]:
    """Return a player's purchases, oldest first."""
    rows = await tx.run(f"SELECT {_PURCHASE} FROM purchases WHERE player = ? ORDER BY id", player)
    return [Purchase(*row) for row in rows]


async def save(tx: Transaction, purchase: Purchase) -> None:
    await tx.insert(
        f"purchases ({_PURCHASE})",
        [purchase._replace(kind=str(purchase.kind), state=str(purchase.state))],
        "ON CONFLICT (player, id) DO UPDATE"
        " SET paid = excluded.paid, state = excluded.state, ends = excluded.ends",
    )


async def problems(tx: Transaction) -> list[str]:
    """Check purchases against the ledger. An erased player's are gone."""
    rows = await tx.run(
        "SELECT player, SUM(amount) FROM (SELECT player, paid AS amount FROM purchases UNION ALL"
        " SELECT player, wallet FROM ledger WHERE mint <> 0 AND reason IN ('shop', 'shop_back')"
        " AND player IN (SELECT id FROM players WHERE user_id IS NOT NULL)) amounts"
        " GROUP BY player HAVING SUM(amount) <> 0 ORDER BY player"
    )
    return [
        f"the purchases of player {player} differ from the ledger by {chips(abs(int(amount)))}"
        for player, amount in rows
    ]


async def lost_at_erasure(tx: Transaction, account: Account) -> Message:
    warning = msg("You also lose the card backs, table colours and timed roles that you bought.")
    return joined([warning if await purchases(tx, account.id) else None])


async def erase_server(tx: Transaction, guild: int) -> None:
    await tx.run("DELETE FROM shop_roles WHERE guild = ?", guild)
    await tx.run("DELETE FROM jobs WHERE guild = ? AND kind LIKE 'shop-%'", guild)


async def carry_over(replaced: Transaction) -> Work[None]:
    """Keep the ends of timed roles. A restore undoes a purchase, but the role stays at Discord."""
    person = "SELECT user_id, name FROM players WHERE id = ? AND user_id IS NOT NULL"
    endings = [
        (job, buyer)
        for job in await jobs.waiting(replaced)
        if job.kind == END_ROLE and (buyer := await replaced.one(person, job.facts["player"]))
    ]

    async def work(tx: Transaction) -> None:
        known = [job.facts for job in await jobs.waiting(tx) if job.kind == END_ROLE]
        ending_anyway = {(facts["player"], facts["role"]) for facts in known}
        for job, (user, name) in endings:
            wallets = Wallets(tx, job.due)
            player = (await wallets.register(job.guild, user, name)).id  # they may be new
            await wallets.save()
            if (player, job.facts["role"]) not in ending_anyway:
                await jobs.add(tx, job._replace(facts={**job.facts, "player": player}))

    return work
