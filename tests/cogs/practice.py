"""Answering the trainer and the puzzle rightly or wrongly, from what their screens show."""

import re

from bot.cards import Card
from bot.coach.odds import move_values
from bot.coach.position import Position, full_shoe, open_moves, without
from bot.coach.practice.puzzle import RULES as PUZZLE_RULES
from bot.engine.hands import least_value
from bot.engine.rules import Rules
from tests.cogs.panel import Panel
from tests.cogs.watched import Watched
from tests.simulated import buttons

_RULES = Rules()


class Sheet(Watched):
    """A private message that its owner keeps pressing."""

    def __init__(self, club, who, message):
        super().__init__(club, who, message)
        assert message.ephemeral

    @classmethod
    async def open(cls, club, who, command, **options):
        return cls(club, who, (await club.ask(who, command, **options)).response)

    @property
    def buttons(self):
        return buttons(self.message)

    @property
    def cards(self):
        """Return the values of the cards in the headings, whether pictures or text."""
        return self.values(" ".join(re.findall("^# .*", self.text, re.MULTILINE)))

    @staticmethod
    def values(text):
        names = re.findall(r"\b(?:10|[2-9AJQK])(?:[♠♥♦♣]|[SHDC]\b)", text)
        return [least_value(Card.parse(name)) for name in names]

    async def press(self, label):
        return await self.club.press(self.who, self._message, label)

    async def press_id(self, custom_id):
        return await self.club.press_id(self.who, self._message, custom_id)

    async def choose(self, drill):
        await self.who.select(self.message, [str(getattr(drill, "value", drill))])

    async def fill(self, label, **changes):
        return await Panel.fill(self, label, **changes)

    def move(self, right=True, rules=_RULES):
        """Return the label of the best move, or of the worst."""
        if "Insurance" in self.buttons:
            return "No insurance" if right else "Insurance"
        upcard, *hand = self.cards
        listed = tuple(map(int, re.findall(r"×(\d+)", self.text)))
        unseen = without(full_shoe(rules.decks), upcard, *hand)
        if listed:
            unseen = *listed, 52 - sum(listed)
        moves = open_moves(rules, tuple(hand))
        values = move_values(Position(rules, tuple(hand), upcard, unseen, moves))
        return (max if right else min)(values, key=values.get).title()

    async def answer(self, right=True):
        await self.press(self.move(right))

    async def solve(self, marks):
        """Answer a puzzle's next hands, rightly for each 1, and go on past each explanation."""
        for mark in marks:
            await self.press(self.move(mark == "1", PUZZLE_RULES))
            await self.press("Next")

    async def count(self, running):
        """Answer a counting question rightly. Return the running count after it."""
        running += sum((2 <= card <= 6) - (card in (1, 10)) for card in self.cards)
        answer = running
        if not self.cards:
            answer = running * 52 // int(re.search(r"\n.*· (\d+) cards left", self.text)[1])
        await self.press(f"{answer:+}" if answer else "0")
        return running
