"""Playing a match in a club."""

from tests.simulated import buttons, text

# For two players who stand. Cards go to each seat, the dealer, each seat again, and the hole.
FIRST_WINS, SECOND_WINS = "TS TH TD QS 7H 8C", "TS TH TD 7S QH 8C"
BOTH_WIN, BOTH_LOSE, BOTH_PUSH = "TS TH TD QS QH 8C", "TS TH TD 7S 7H 8C", "TS TH TD 8S 8H 8C"


class Game:
    """A match's message, and the players who opened it."""

    def __init__(self, club, message, *players):
        self.club, self.id, self.players = club, message.id, players

    @classmethod
    async def lobby(cls, club, opener, *others, **options):
        answer = (await club.ask(opener, "match", **options)).response
        assert not answer.ephemeral, answer.content
        game = cls(club, answer, opener, *others)
        for who in others:
            await game.press(who, "Join")
        return game

    @classmethod
    async def started(cls, club, *players, **options):
        game = await cls.lobby(club, *(players or (club.bob, club.cy)), **options)
        if len(game.players) == 1:
            await game.press(players[0], "Coach")
        await game.press(game.players[0], "Start")
        return game

    @property
    def message(self):
        return self.club.now(self)

    @property
    def shows(self):
        return text(self.message).replace("\u00a0", " ")

    async def press(self, who, label):
        """Press the button with this label, or else the one whose label starts so."""
        ids = buttons(self.message, enabled_only=False)
        id_ = ids.get(label) or next(id_ for name, id_ in ids.items() if name.startswith(label))
        return await self.club.press_id(who, self, id_)

    async def bet(self, cards, *stakes):
        self.club.cards.next(cards)
        for who, stake in zip(self.players, stakes, strict=False):
            await self.press(who, str(stake))

    async def hand(self, cards, *stakes):
        """Play a hand in which everyone stands."""
        await self.bet(cards, *stakes)
        for who in self.players[: len(stakes)]:
            await self.press(who, "Stand")
        await self.club.env.advance_time(2)

    async def requests_of(self, who, label):
        """Press, wait two seconds, and return the text of each request to Discord."""
        before = len(self.club.env.http_requests)
        await self.press(who, label)
        await self.club.env.advance_time(2)
        return [str(request.json) for request in self.club.env.http_requests[before:]]

    async def forfeit(self, who):
        question = (await self.press(who, "Leave")).response
        return await self.club.press(who, question, "Leave the match")
