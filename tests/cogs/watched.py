"""A message that changes, as one user sees it now."""

from tests.simulated import text


class Watched:
    def __init__(self, club, who, message):
        self.club, self.who, self._message = club, who, message

    @property
    def message(self):
        return self.club.now(self._message, self.who)

    @property
    def text(self):
        return text(self.message)
