"""Tables driven straight through the engine and the store, with no casino in between."""

import itertools
from contextlib import asynccontextmanager, suppress

from bot.engine import commands
from bot.engine.bets import Bet
from bot.engine.decide import decide
from bot.engine.hands import Move
from bot.engine.money import CHIP
from bot.engine.refusal import Refusal
from bot.engine.round import Phase, legal_moves
from bot.engine.rules import Rules
from bot.engine.table import Table
from bot.store import tables
from bot.store.audit import audit
from bot.store.commits import Committer, Step
from bot.store.connect import connect, migrate
from bot.store.ledger.wallets import Wallets
from bot.store.places import Address
from tests.stacked import Stacked

GUILD, CHANNEL = 1_300_000_000_000_000_001, 1_300_000_000_000_000_002
USERS = 1_200_000_000_000_000_000
MONDAY = 1_767_571_200_000  # 5 January 2026, 00:00 UTC
WIN, LOSS = "TS 9H TD 8C", "TS TH 8D 9C"  # for one seat that stands


class Pit:
    def __init__(self, database, url):
        self.database, self.url = database, url
        self.now = MONDAY
        self.rules = Rules(penetration=0)  # so that the shoe always holds the chosen cards
        self.cards = Stacked()
        self.chance = self.cards.chance
        self.committer = Committer(database, lambda: self.now)
        self.interactions = itertools.count(1_400_000_000_000_000_000)
        self.states = {}

    def state(self, number=1):
        return self.states.get(number) or Table(CHANNEL, number)

    async def change(self, user, work=lambda wallets, account: None, name=None, guild=GUILD):
        """Do something to a person's account, opening it if need be, and return it."""

        async def whole(tx):
            wallets = Wallets(tx, self.now)
            account = await wallets.enter(guild, USERS + user, name or f"Player {user}")
            if more := work(wallets, account):
                await more
            await wallets.save()
            return account

        return await self.database.write(whole)

    async def join(self, *users):
        return [(await self.change(user)).id for user in users]

    async def account(self, player):
        return await self.database.read(lambda tx: Wallets(tx, self.now).peek(player))

    def step(self, command, number=1, interaction=None):
        before = self.state(number)
        events, after = decide(before, command, self.now, self.chance)
        return Step(GUILD, before, after, events, interaction or next(self.interactions))

    async def save(self, step):
        if step.after is not step.before:
            await self.committer.save(step)
            self.states[step.after.number] = step.after

    async def do(self, command, number=1):
        await self.save(self.step(command, number))

    def betting(self, player, amount=10, alone=True):
        bet = Bet(player, amount * CHIP)
        return commands.PlaceBet(bet, self.rules, alone)

    def moving(self, player, move, number=1):
        state = self.state(number)
        return commands.Play(player, move, state.live.number, state.version)

    async def deal(self, player, cards=WIN, amount=10, number=1):
        self.cards.next(cards)
        await self.do(self.betting(player, amount), number)

    async def finish(self, number=1):
        while live := self.state(number).live:
            move = Move.DECLINE if live.phase is Phase.INSURANCE else Move.STAND
            await self.do(self.moving(live.awaited[0].player, move, number), number)

    async def play(self, player, *rounds, amount=10, number=1):
        for cards in rounds:
            await self.deal(player, cards, amount, number)
            await self.finish(number)

    async def wander(self, random, players):
        """Try one thing of all that can happen at a shared table."""
        self.now += random.choice([100, 100, 1_000, 20_000])
        live, player = self.state().live, random.choice(players)
        if random.random() < 0.05:
            self.rules = Rules(
                decks=random.randint(1, 2), pace=random.choice(["together", "turns"])
            )
        choices = [self.betting(player, alone=False)] * 6 + [commands.Expire()] * 2
        choices += [commands.Leave(player), commands.Gather(player, self.rules)]
        choices += [commands.Pause(), commands.Resume()]
        if live:
            box = random.choice(live.awaited)
            choices += [self.moving(box.player, move) for move in legal_moves(live, box)] * 3
        with suppress(Refusal):
            await self.do(random.choice(choices))

    async def load(self, number=1):
        address = Address(GUILD, CHANNEL, number)
        return await self.database.write(lambda tx: tables.load(tx, address, self.now))

    async def sql(self, statement, *parameters):
        return await self.database.write(lambda tx: tx.run(statement, *parameters))

    async def damage(self, number=1, seq=None):
        """Spoil one step of a table's log: the latest, or the one that ends at `seq`."""
        await self.sql(
            "UPDATE log SET events = events || ' ' WHERE table_no = ? AND seq = ?",
            number,
            seq or self.state(number).version,
        )

    async def problems(self):
        return (await self.database.read(audit)).problems

    async def contents(self):
        """Return every row of every table."""

        async def work(tx):
            names = await tx.lock_schema()
            return {n: sorted(await tx.run(f"SELECT * FROM {n}"), key=repr) for n in names}

        return await self.database.read(work)


@asynccontextmanager
async def opened(url):
    """Open a database as a starting bot does."""
    database = await connect(url)
    try:
        await database.own(1, [0])
        await migrate(database)
        yield Pit(database, url)
    finally:
        await database.close()
