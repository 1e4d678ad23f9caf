"""Moving chips. Every change of a wallet goes through here, together with its ledger entry."""

import hmac
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from bot.store import meta, player_rows, servers
from bot.store.account import Account, week_of
from bot.store.database import Row, Transaction, marks
from bot.store.ledger.movements import Movement, Reason

_COLUMNS = [field.name for field in fields(Account)]
_values = attrgetter(*_COLUMNS)
_SELECT = (
    f"SELECT {', '.join(_COLUMNS)},"
    " (SELECT season FROM servers s WHERE s.guild = players.guild),"
    " (SELECT season_chips FROM servers s WHERE s.guild = players.guild),"
    " (SELECT season_at FROM servers s WHERE s.guild = players.guild) FROM players"
)
# The columns that are kept, in the table `erased`, when a person is erased.
_OUTLASTING = "season, daily_day, rescue_after, break_until, banned, puzzle_day, entered"


class Wallets:
    """The accounts that one transaction works on. Nothing is written until `save`."""

    def __init__(self, tx: Transaction, now: int) -> None:
        self._tx = tx
        self.now = now
        self.accounts: dict[int, Account] = {}
        self._stored: dict[int, Row] = {}
        self._entries: list[Row] = []

    @property
    def changed(self) -> list[Account]:
        """Return the accounts whose chips have moved, other than by opening a wallet."""
        moved = {entry[0] for entry in self._entries if entry[2] != Reason.START}
        return [self.accounts[player] for player in sorted(moved)]

    async def load(self, ids: Collection[int]) -> None:
        if ids:
            # In order, because two processes can want the same personal wallets.
            await self._select(f"id IN ({marks(ids)}) ORDER BY id {self._tx.FOR_UPDATE}", *ids)

    async def peek(self, player: int) -> Account:
        """Return an account by its number, in a report."""
        return (await self._select("id = ?", player))[0]

    async def find(self, guild: int, user: int, to_change: bool = False) -> Account | None:
        """Return a person's account if they have one."""
        lock = self._tx.FOR_UPDATE if to_change else ""
        found = await self._select(f"guild = ? AND user_id = ? {lock}", guild, user)
        return found[0] if found else None

    async def is_erased(self, guild: int, user: int) -> bool:
        return bool(await self._outlasting(guild, user, "1"))

    async def register(self, guild: int, user: int, name: str) -> Account:
        """Return a person's account. One that has to be made for them has no wallet."""
        account = await self.find(guild, user, to_change=True)
        if not account:
            kept = await self._outlasting(guild, user, _OUTLASTING)
            await self._tx.insert(
                f"players (guild, user_id, has_wallet, {_OUTLASTING})",
                [(guild, user, 0, *(kept or [0 for _ in _OUTLASTING.split(", ")]))],
                "ON CONFLICT (guild, user_id) DO NOTHING",  # another process was quicker
            )
            account = await self.find(guild, user, to_change=True)
            assert account
        account.name = name
        return account

    async def enter(self, guild: int, user: int, name: str) -> Account:
        """Return a person's account, and open their wallet if they have none."""
        account = await self.register(guild, user, name)
        if not account.has_wallet:
            account.has_wallet = 1
            self.mint(account, *await self._first_chips(guild, user))
            await self.drop_trace(guild, user)
        return account

    async def open_stack(self, guild: int, owner: int, amount: int) -> int:
        """Make an account that holds a free stack, and return its number."""
        await self._tx.insert("players (guild, season, has_wallet, owner)", [(guild, 0, 0, owner)])
        # The test for 0 lets the databases use the index, which leaves out people.
        newest = "SELECT MAX(id) FROM players WHERE owner = ? AND owner <> 0"
        (stack,) = await self._select(f"id = ({newest})", owner)
        self.mint(stack, Reason.STACK, amount)
        return stack.id

    async def open_empty(self, guild: int, names: Mapping[int, str]) -> dict[int, Account]:
        """Return many people's accounts by their Discord id, with no starting chips for new ones.

        Anyone who has erased their data, and has not come back, is left out.
        """
        key = await self._erasure_key()
        users = {erasure_digest(key, guild, user): user for user in names}
        erased = f"SELECT digest FROM erased WHERE digest IN ({marks(users)})"
        for (digest,) in await self._tx.run(erased, *users):
            del users[digest]
        if not users:
            return {}
        (season, _), week = await self._season(guild), week_of(self.now)
        await self._tx.insert(
            "players (guild, user_id, name, season, week)",
            [(guild, user, names[user], season, week) for user in users.values()],
            "ON CONFLICT (guild, user_id) DO NOTHING",
        )
        # One look-up each. Given `user_id IN (...)` just after an import has outdated its
        # statistics, PostgreSQL reads the whole server instead.
        numbers = await self._tx.run(
            "SELECT (SELECT id FROM players WHERE guild = ? AND user_id = wanted.column1)"
            f" FROM (VALUES {','.join(['(CAST(? AS BIGINT))'] * len(users))}) wanted",
            guild,
            *users.values(),
        )
        await self.load([number for (number,) in numbers])
        accounts = [self.accounts[number] for (number,) in numbers]
        for account in accounts:
            account.has_wallet = 1
        return {account.user_id: account for account in accounts if account.user_id}

    async def preview(self, guild: int, user: int, name: str) -> Account:
        """Return the account that `enter` would, but store nothing. A stranger's id is 0."""
        account = await self.find(guild, user)
        if account and account.has_wallet:
            return account
        if not account:
            blank: dict[str, Any] = dict.fromkeys(_COLUMNS, 0)
            blank |= {"guild": guild, "user_id": user, "name": name}
            if kept := await self._outlasting(guild, user, _OUTLASTING):
                blank |= zip(_OUTLASTING.split(", "), kept, strict=True)
            account = Account(**blank)
            self._catch_up(account, *await self._season(guild))
        _, amount = await self._first_chips(guild, user)
        return replace(account, balance=amount)

    def mint(self, account: Account, reason: Reason, amount: int, by: int | None = None) -> None:
        """Make chips for a wallet, or with a negative amount destroy some. `by` is a manager."""
        if amount:
            self._post(account, reason, amount, mint=-amount, other=by)
        if by and amount < 0:
            account.untold_loss -= amount

    def give(self, giver: Account, receiver: Account, amount: int) -> None:
        """Pass chips through escrow, so that each of the two entries balances by itself."""
        self._post(giver, Reason.GAVE, -amount, escrow=amount, other=receiver.id)
        self._post(receiver, Reason.GIFT, amount, escrow=-amount, other=giver.id)
        giver.receive(-amount)
        receiver.receive(amount)

    def move(self, channel: int, table: int, movement: Movement) -> None:
        player, round_, reason, wallet, escrow = movement
        account = self.accounts[player]
        account.staked += escrow
        if reason is Reason.BET:
            account.told_rules = 0
        account.week_chips += escrow  # a stake is still its player's
        where = channel, table, round_
        self._post(account, reason, wallet, escrow=escrow, house=-wallet - escrow, where=where)

    def move_ante(
        self, account: Account, match: int, reason: Reason, wallet: int, escrow: int
    ) -> None:
        """Move chips that wait for a match's end. They are at stake, though at no table.

        A pot passes from the losers to the winners through the house, which keeps none of it.
        """
        account.staked += escrow
        account.week_chips += escrow
        account.receive(wallet + escrow)  # which is 0 until the pot is shared out
        where = None, None, match
        self._post(account, reason, wallet, escrow=escrow, house=-wallet - escrow, where=where)

    async def erase(self, account: Account) -> None:
        assert account.user_id is not None
        kept = attrgetter(*_OUTLASTING.split(", "))(account)
        digest = await self._digest(account.guild, account.user_id)
        await self._tx.insert(
            f"erased (digest, has_wallet, {_OUTLASTING})",
            [(digest, account.has_wallet, *kept)],
            # An earlier erasure's row stays until a wallet is opened again.
            "ON CONFLICT (digest) DO UPDATE"
            " SET break_until = excluded.break_until, banned = excluded.banned,"
            " puzzle_day = excluded.puzzle_day, entered = excluded.entered",
        )
        await player_rows.erase(self._tx, account.id)
        self.mint(account, Reason.ERASE, -account.balance)
        account.clear_record()
        account.user_id = account.name = None
        account.daily_day = account.rescue_after = account.break_until = account.banned = 0
        account.puzzle_day = account.entered = account.untold_reset = 0
        account.untold_loss = account.told_rules = account.untold_achievement = 0
        account.card_back = account.table_colour = 0

    async def drop_trace(self, guild: int, user: int) -> None:
        """Forget even what outlasts a person's erasure."""
        await self._tx.run("DELETE FROM erased WHERE digest = ?", await self._digest(guild, user))

    async def save(self) -> None:
        # Set only the columns that changed, so that the others' indexes are not rewritten.
        updates: dict[tuple[int, ...], list[Row]] = {}
        for player, account in self.accounts.items():
            new, old = _values(account), self._stored[player]
            if changed := tuple([at for at, value in enumerate(new) if value != old[at]]):
                updates.setdefault(changed, []).append([*[new[at] for at in changed], player])
        for changed, rows in updates.items():
            assignments = ", ".join([f"{_COLUMNS[at]} = ?" for at in changed])
            await self._tx.run_many(f"UPDATE players SET {assignments} WHERE id = ?", rows)
        await self._tx.insert(
            "ledger (player, at, reason, balance, wallet, escrow, house, mint,"
            " channel, table_no, round, other)",
            self._entries,
        )

    def _post(
        self,
        account: Account,
        reason: Reason,
        wallet: int,
        *,
        escrow: int = 0,
        house: int = 0,
        mint: int = 0,
        where: Row = (None, None, None),  # the channel, table and round
        other: int | None = None,
        at: int = 0,
    ) -> None:
        """Change a wallet, and add the ledger's entry. The four amounts must add up to 0."""
        account.balance += wallet
        if reason not in (Reason.START, Reason.IMPORT, Reason.UNDO):  # not the week's gains
            account.week_chips += wallet
        head = account.id, at or self.now, reason.value, account.balance
        self._entries.append((*head, wallet, escrow, house, mint, *where, other))

    async def _select(self, where: str, *parameters: int) -> list[Account]:
        found = []
        for row in await self._tx.run(f"{_SELECT} WHERE {where}", *parameters):
            if row[0] not in self.accounts:
                self._stored[row[0]] = row
                account = self.accounts[row[0]] = Account(*row[:-3])
                self._catch_up(account, *[value or 0 for value in row[-3:]])
            found.append(self.accounts[row[0]])
        return found

    def _catch_up(self, account: Account, season: int, season_chips: int, at: int = 0) -> None:
        """Apply a reset of the server's economy, and the turn of the week."""
        if account.season != season and account.user_id is not None:
            if account.has_wallet:
                account.untold_reset, account.untold_loss = at or self.now, 0
                if amount := season_chips - account.balance:
                    self._post(account, Reason.RESET, amount, mint=-amount, at=at)
            account.clear_record()
            account.season, account.daily_day, account.rescue_after = season, 0, 0
            account.week = 0  # so that last week's boards start again too
        account.distrust_future(self.now)
        if account.week < (week := week_of(self.now)):
            account.begin_week(week)

    async def _first_chips(self, guild: int, user: int) -> tuple[Reason, int]:
        """Return what a new wallet holds. After an erased one, only a reset since gives any."""
        season, had_wallet = await self._outlasting(guild, user, "season, has_wallet") or (0, 0)
        if not had_wallet:
            return Reason.START, (await servers.load(self._tx, guild)).settings.starting_chips
        current, season_chips = await self._season(guild)
        return Reason.RESET, season_chips if season != current else 0

    async def _season(self, guild: int) -> Row:
        row = await self._tx.one("SELECT season, season_chips FROM servers WHERE guild = ?", guild)
        return row or (0, 0)

    async def _outlasting(self, guild: int, user: int, columns: str) -> Row | None:
        """Return what was kept when a person was erased, if they were."""
        digest = await self._digest(guild, user)
        return await self._tx.one(f"SELECT {columns} FROM erased WHERE digest = ?", digest)

    async def _digest(self, guild: int, user: int) -> str:
        return erasure_digest(await self._erasure_key(), guild, user)

    async def _erasure_key(self) -> bytes:
        key = await meta.get(self._tx, "erasure_key")
        assert key
        return bytes.fromhex(key)


async def behind(tx: Transaction, guild: int, most: int) -> list[int]:
    """Return some players whose wallets a reset has not reached yet. Loading them applies it."""
    rows = await tx.run(
        "SELECT id FROM players WHERE guild = ? AND user_id IS NOT NULL AND has_wallet = 1"
        " AND season < (SELECT season FROM servers WHERE guild = ?) LIMIT ?",
        guild,
        guild,
        most,
    )
    return [player for (player,) in rows]


def erasure_digest(key: bytes, guild: int, user: int) -> str:
    return hmac.digest(key, f"{guild}:{user}".encode(), "sha256").hex()
