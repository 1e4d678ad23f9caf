"""Players and managers, who press what their screens show, sensibly or not."""

from contextlib import suppress
from dataclasses import replace

from bot.casino.parsing.stakes import TypedBet
from bot.casino.request import Person, Request
from bot.engine.commands import Play
from bot.engine.hands import Move
from bot.engine.round import legal_moves
from bot.engine.side_bets import SIDE_BETS
from bot.store.database import Unavailable
from bot.store.ledger.movements import Reason
from bot.store.ledger.wallets import Wallets
from bot.store.places import PERSONAL
from cogs.admin import logic as actions
from cogs.privacy.logic import erase
from cogs.shop import logic as shop
from cogs.shop.queries import Item, Kind
from cogs.table.logic import Seating
from cogs.wallet import logic as wallet
from tests.simulation.press import Press
from tests.simulation.shop import BAD_ROLE, GOOD_ROLE

_BETS = ("5", "10", "10", "15", "25", "25", "50", "101", "10%", "half", "all")
_AMOUNTS = ("1", "20", "100", "1k", "1k", "half", "all")
_ODD_AMOUNTS = ("0", "-1", "55.5", "lots", "9" * 40, "9" * 39 + "m", "9" * 39 + "%", "999999m")
_RULES = {
    "decks": (1, 2, 6),
    "blackjack_pays": ("3:2", "6:5", "1:1"),
    "double_on": ("any", "any", "9-11", "10-11"),
    "max_hands": (1, 2, 4, 4),
    "penetration": (0, 75, 90),
    "min_bet": (1, 5, 10),
    "max_bet": (100, 10_000, 10**9),
    "seats": (1, 2, 3, 7, 7),
    "tables": (1, 1, 2, 3),
    "pace": ("together", "turns"),
    "bet_seconds": (1, 15, 600),
    "turn_seconds": (1, 5, 45, 600),
    "solo_seconds": (1, 5, 45, 600),
    **dict.fromkeys(("hit_soft_17", "resplit_aces", "hit_split_aces", "peek"), (True, False)),
    **dict.fromkeys(("double_after_split", "surrender", "side_bets"), (True, True, False)),
}
_WEIGHTS = {"move": 90, "play": 14, "bet": 28, "join": 8, "again": 20, "table": 5, "leave": 5}
_WEIGHTS |= {"give": 4, "grant": 5, "take": 2, "ban": 2, "unban": 4, "take_break": 2, "erase": 2}
_WEIGHTS |= {"rules": 4, "settings": 2, "close": 3, "reset": 1, "daily": 5, "buy": 8}
# Personal play has no managers.
_OF_MANAGERS = {"grant", "take", "ban", "unban", "rules", "settings", "close", "reset", "stock"}


class Crowd:
    def __init__(self, world):
        self._world, self._random = world, world.random
        self._guilds = [*range(1, self._random.randint(2, 3) + 1), PERSONAL]
        self._channels = self._random.randint(1, 3)
        self._users = range(101, 101 + self._random.choice((3, 6, 12)))
        self._interactions = 0
        self._guild, self._user = 1, 101
        self._next = []  # presses that follow from the last, in reverse

    def press(self):
        """Return the next press. It often concerns the same person as the last, so they race."""
        random = self._random
        if not self._next and random.random() < 0.6:
            self._guild, self._user = random.choice(self._guilds), random.choice(self._users)
        (kind,) = random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        press = (self._next.pop() if self._next else getattr(self, f"_{kind}"))() or self._play()
        if press.request.is_personal and press.kind in _OF_MANAGERS:
            press = self._play()
        press.at = self._world.now()
        return press

    def twin(self, press):
        """Return a second click on the same button."""
        self._interactions += 1
        request = press.request._replace(interaction=self._interactions)
        return replace(press, request=request, deliveries=0)

    def _visit(self, channel=None, user=None):
        self._interactions += 1
        first = self._guild * 10
        channel = channel or first + self._random.randrange(self._channels)
        thread_of = first if channel == first + 2 else None
        person = self._person(user or self._user)
        return Request(self._guild, channel, thread_of, *person, self._interactions)

    def _person(self, user):
        return Person(user, f"player {user}{'!' if self._random.random() < 0.05 else ''}")

    def _picture(self, wanted=lambda state: True):
        pictures = self._world.screens.pictures
        found = [a for a, seen in pictures.items() if a.guild == self._guild and wanted(seen[-1])]
        if not found:
            return None, None
        address = self._random.choice(found)
        old = self._random.random() < 0.1
        return address, self._random.choice(pictures[address]) if old else pictures[address][-1]

    def _amount(self, usual):
        return self._random.choice(_ODD_AMOUNTS if self._random.random() < 0.06 else usual)

    def _typed(self):
        sides = {key: self._amount(("1", "5")) for key in SIDE_BETS if self._random.random() < 0.15}
        return TypedBet(self._amount(_BETS), sides, self._random.choice(("", "lucky")))

    def _at_table(self, kind, address, method, *arguments, **facts):
        def call(casino, request):
            return getattr(Seating(casino), method)(request, address.number, *arguments)

        return Press(kind, self._visit(address.channel), call, table=address.number, **facts)

    def _become(self, player):
        if self._random.random() < 0.93:
            self._user = self._world.books.who[player][1]

    def _move(self):
        address, state = self._picture(lambda state: state.live)
        if not address or not state.live:
            return self._bet() or self._again()
        box = self._random.choice(state.live.awaited)
        self._become(box.player)
        legal = legal_moves(state.live, box)
        move = self._random.choice(legal if self._random.random() < 0.93 else list(Move))
        if Move.SPLIT in legal and self._random.random() < 0.7:
            move = Move.SPLIT
        mine = self._world.books.players.get((self._guild, self._user)) == box.player
        shown = {"round": state.live.number, "version": state.version}

        async def call(casino, request):
            live = await casino.tables.get(*request.place.table(address.number))
            play = Play(live.player_of(request.user), move, *shown.values())
            await casino.tables.apply(live, play, request.interaction)
            return live

        where, is_legal = self._visit(address.channel), mine and move in legal
        return Press(move.value, where, call, table=address.number, **shown, legal=is_legal)

    def _again(self):
        address, state = self._picture(lambda state: state.round and not state.live)
        if not address or not state.round:
            return None
        self._become(self._random.choice(state.round.boxes).player)
        number = state.round.number
        return self._at_table("again", address, "again", number, round=number)

    def _bet(self):
        company = self._random.random() < 0.7
        address, _ = self._picture(lambda state: state.deadline or state.gathering or not company)
        return address and self._at_table("bet", address, "bet", self._typed())

    def _join(self):
        address, _ = self._picture()
        return address and self._at_table("join", address, "join")

    def _leave(self):
        betting = self._random.random() < 0.5
        address, state = self._picture(lambda state: state.bets if betting else state.seats)
        if address and state.seats:
            self._become(self._random.choice((betting and state.bets) or state.seats).player)
        return address and self._at_table("leave", address, "leave")

    def _play(self):
        typed = self._typed()
        return Press("play", self._visit(), lambda c, request: Seating(c).play(request, typed))

    def _table(self):
        return Press("table", self._visit(), lambda c, request: Seating(c).table(request))

    def _daily(self):
        if self._random.random() < 0.3:
            self._next = [self._daily, self._ruin]
        return Press("daily", self._visit(), wallet.daily)

    def _ruin(self):
        who = self._person(self._user)
        return self._manage("take", "adjust", who, "all", Reason.TAKE, target=who.user)

    def _give(self):
        to, typed = self._person(self._random.choice(self._users)), self._amount(_AMOUNTS)
        return Press("give", self._visit(), lambda c, request: wallet.give(c, request, to, typed))

    def _take_break(self):
        self._pick_bettor()
        seconds = self._random.choice((5, 60, 600))
        return Press(
            "break",
            self._visit(),
            lambda c, request: wallet.take_break(c, request, c.clock.now() + seconds * 1000),
            target=self._user,
            until=self._world.now() + seconds * 1000,
        )

    def _buy(self):
        world, random = self._world, self._random
        if not (player := world.books.players.get((self._guild, self._user))):
            return None

        async def on_sale(tx):
            account = await Wallets(tx, world.now()).peek(player)
            return (await shop.read(tx, account, world.now())).items

        items = world.real.read(on_sale)
        roles = [item for item in items if item.kind is Kind.ROLE]
        if len(roles) < 2 and random.random() < 0.5:
            return self._stock()
        cheap = [item for item in items if item.number == 1]
        item = random.choice(random.choice((roles or cheap, roles or cheap, cheap, items)))
        self._next += [self._buy] * (random.random() < 0.5)
        if item in cheap and item.price > world.books.balances[player]:
            who = self._person(self._user)
            return self._manage("grant", "adjust", who, "4k", Reason.GRANT, target=who.user)
        times = world.shop.purchases[player, *item[:2]]
        if times and random.random() < 0.3:  # on an old screen
            times -= 1

        async def call(casino, request):
            try:
                if job := await shop.buy(casino, request, item, times, has_role=False):
                    with suppress(Unavailable):  # it is paid for, so its job must see to it
                        await world.bought_roles.give(job)
            finally:
                casino.stored_work.look(request.guild)

        return Press("buy", self._visit(), call, round=times, item=item)

    def _stock(self):
        item = Item(Kind.ROLE, self._random.choice((GOOD_ROLE, BAD_ROLE)), price=1000, days=1)
        return Press("stock", self._visit(user=100), lambda c, v: shop.set_role(c, v, item))

    def _erase(self):
        player = self._world.books.players.get((self._guild, self._user))
        return player and Press("erase", self._visit(), lambda c, v: erase(c, v, player))

    def _pick_bettor(self):
        books = self._world.books
        if bettors := [player for table in books.tables.values() for player in table.bets]:
            self._guild, self._user = books.who[self._random.choice(bettors)]

    def _manage(self, kind, method, *arguments, **facts):
        def call(casino, request):
            return getattr(actions, method)(casino, request, *arguments)

        return Press(kind, self._visit(user=100), call, **facts)

    def _grant(self, reason=Reason.GRANT):
        who, typed = self._person(self._user), self._amount(_AMOUNTS)
        return self._manage(reason.value, "adjust", who, typed, reason, target=who.user)

    def _take(self):
        return self._grant(Reason.TAKE)

    def _ban(self):
        self._pick_bettor()
        return self._manage("ban", "set_banned", self._person(self._user), True, target=self._user)

    def _unban(self):
        banned = [user for guild, user in self._world.books.bans if guild == self._guild]
        user = self._random.choice(banned or self._users)
        return self._manage("unban", "set_banned", self._person(user), False, target=user)

    def _rules(self):
        random = self._random
        changes = {key: random.choice(_RULES[key]) for key in random.sample(list(_RULES), 5)}
        whole_server, inherit = random.random() < 0.5, random.random() < 0.2

        def call(casino, request):
            where = (0, None) if whole_server else (request.channel, request.parent)
            return actions.set_rules(casino, request, *where, changes, inherit)

        return Press("rules", self._visit(user=100), call)

    def _settings(self):
        random = self._random
        changes = {
            "channels": random.choice(((), (), (), (self._guild * 10,))),
            "starting_chips": random.choice((2_000, 100_000, 100_000)),
            "gifts": random.random() < 0.8,
        }
        return self._manage("settings", "set_settings", changes)

    def _close(self):
        self._pick_bettor()
        press = self._manage("close", "close", self._random.choice((None, None, 1, 2)))
        for table in self._world.books.tables.values():
            if table.bets and table.guild == self._guild:  # so that there is a bet to refund
                press.request = press.request._replace(channel=table.key[0], parent=None)
        return press

    def _reset(self):
        self._pick_bettor()
        season = self._world.books.seasons[self._guild]

        async def call(casino, request):
            settings = (await casino.servers.get(request.guild)).settings
            await actions.reset(casino, request, season, settings.starting_chips)

        return Press("reset", self._visit(user=100), call, round=season)
