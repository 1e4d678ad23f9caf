"""The terminal game's file: a casino of its own, with one table."""

import asyncio
import json
import signal
from collections.abc import Coroutine, Iterator
from contextlib import AsyncExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from bot.cli._time import now
from bot.cli.play.game import Game, Setup
from bot.engine import Refusal, Rules, Table
from bot.engine.decide import Decision
from bot.engine.transcript import Line
from bot.store import (
    Address,
    Fault,
    Transaction,
    Unavailable,
    Wallets,
    connect,
    event_log,
    meta,
    servers,
    tables,
)
from bot.store.audit import audit
from bot.store.commits import Step, save_steps

T = TypeVar("T")

FILE = "cutcard-play.db"
_GUILD, _CHANNEL, _TABLE = _ADDRESS = Address(1, 1, 1)
# Sitting out is no event at a table, so it is kept beside the log. Only this game sets the key.
_SITTING_OUT = "terminal_sitting_out"
_ADVICE = "Check the file and its folder, or play in another folder."


class SaveFile:
    """Blocking calls: the event loop runs only within each, and so never holds up a prompt."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._opened = AsyncExitStack()

    def open(self) -> Game | None:
        """Take the file for this process. Return its game, if it has one."""
        with _explained():
            self._wait(self._connect())
        with _explained("You can play in another folder."):
            self._wait(self._database.own(1, [0]))
        with _explained():
            return self._wait(self._database.read(_load))

    def begin(self, setup: Setup) -> Game:
        async def work(tx: Transaction) -> None:
            await servers.save_settings(tx, _GUILD, servers.Settings(starting_chips=setup.chips))
            await servers.save_rules(tx, _GUILD, _CHANNEL, setup.rules)
            wallets = Wallets(tx, now())
            for player, name in enumerate(setup.names, start=1):
                await wallets.enter(_GUILD, player, name)
            await wallets.save()
            await meta.put(tx, _SITTING_OUT, "[]")

        with _explained():
            self._wait(self._database.write(work))
        balances = dict.fromkeys(range(1, len(setup.names) + 1), setup.chips)
        return Game(setup, Table(_CHANNEL, _TABLE), balances)

    def commit(self, game: Game, decision: Decision, sitting_out: tuple[int, ...] = ()) -> Game:
        """Save a step and the chips that it moves, all or nothing. Return the game after it."""
        events, after = decision
        step = Step(_GUILD, game.table, after, events)

        async def work(tx: Transaction) -> dict[int, int]:
            await meta.put(tx, _SITTING_OUT, json.dumps(sitting_out))
            (saved,) = await save_steps(tx, [step], now()) if events else [{}]
            if isinstance(saved, Exception):
                raise saved
            return {number: player.balance for number, player in saved.items()}

        try:
            balances = game.balances | self._wait(self._database.write(work))
        except Unavailable as trouble:
            raise Refusal(
                f"{FILE} cannot be written ({trouble.cause}). The game is paused before that step."
            ) from None
        lines = [Line(*each) for each in enumerate(events, start=game.table.version + 1)]
        return Game(game.setup, after, balances, [*game.log, *lines], sitting_out)

    def set_aside(self) -> str:
        """Give the file a name that is free, return that name, and open an empty file."""
        self._wait(self._opened.aclose())
        names = (FILE.replace(".db", f"-{number}.db") for number in count(1))
        kept = next(name for name in names if not Path(name).exists())
        try:
            # Closing leaves no journal, unless another program is reading the file.
            for suffix in ("", "-wal", "-shm"):
                if Path(FILE + suffix).exists():
                    Path(FILE + suffix).rename(kept + suffix)
        except OSError as error:
            raise Refusal(f"{FILE} cannot be renamed ({error.strerror}). {_ADVICE}") from None
        self.open()
        return kept

    def close(self) -> None:
        self._wait(self._opened.aclose())
        self._loop.close()

    async def _connect(self) -> None:
        self._database = await connect.connect(f"sqlite:///{FILE}")
        self._opened.push_async_callback(self._database.close)
        # Migrating refuses another program's file. Do it before taking ownership, which writes.
        await connect.migrate(self._database)

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        """Do the work, holding back Ctrl+C, which could strand a database thread."""
        caught: list[int] = []
        usual = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
        try:
            return self._loop.run_until_complete(work)
        finally:
            signal.signal(signal.SIGINT, usual)
            if caught:
                signal.raise_signal(signal.SIGINT)


async def _load(tx: Transaction) -> Game | None:
    wallets = Wallets(tx, now())
    await wallets.load(range(1, Rules().seats + 1))
    sitting_out = await meta.get(tx, _SITTING_OUT)
    if sitting_out is None:
        if wallets.accounts:
            raise Refusal("It holds a bot's casino, not a terminal game.")
        return None  # new, or stopped during its set-up
    if problems := (await audit(tx)).problems:
        raise Refusal(f"It is damaged ({problems[0]}).")
    server = await servers.load(tx, _GUILD)
    accounts = [wallets.accounts[player] for player in range(1, len(wallets.accounts) + 1)]
    names = tuple(str(account.name) for account in accounts)
    setup = Setup(names, server.settings.starting_chips, server.rules(_CHANNEL))
    table = (await tables.load(tx, _ADDRESS, now())).state
    log = await event_log.read_all(tx, _CHANNEL, _TABLE, 1, table.version)
    balances = {account.id: account.balance for account in accounts}
    return Game(setup, table, balances, log, tuple(json.loads(sitting_out)))


@contextmanager
def _explained(advice: str = _ADVICE) -> Iterator[None]:
    """Keep the cause of a failure, and replace the store's advice, which is for a bot's host."""
    try:
        yield
    except Exception as error:  # a file that is not ours can fail in any way
        if isinstance(error, Unavailable):
            cause = f"SQLite reports: {error.cause}"
        elif isinstance(error, Refusal | Fault):
            cause = str(error).partition(". ")[0].rstrip(".").replace(f"The database {FILE}", "It")
        else:
            cause = f"It is damaged, or not a saved game ({error})"
        raise Refusal(f"Cannot use {FILE}. {cause}. {advice}") from None
