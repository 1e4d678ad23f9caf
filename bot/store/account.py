"""A player's row: who they are, their wallet, their record and what bars them."""

from dataclasses import dataclass

from bot.engine import Refusal
from bot.words import msg
from bot.words.times import date_and_time

DAY_MS = 24 * 60 * 60 * 1000
_CLOCK_SLACK_MS = 10 * 60 * 1000  # two transactions or processes never quite agree on the time


def week_of(at: int) -> int:
    """Number the weeks, which start on Monday at 00:00 UTC."""
    return (at // DAY_MS + 3) // 7


class Barred(Refusal):
    """The player is banned or on a break."""


@dataclass(slots=True)
class Account:
    """`played` and `graded` count rounds for ever; `rounds` and the rest count this season's."""

    id: int
    guild: int
    user_id: int | None
    name: str | None
    season: int
    balance: int
    staked: int
    week: int
    week_chips: int
    week_profit: int | None  # profits are None before the first round, and so on no leaderboard
    played: int
    graded: int
    rounds: int
    profit: int | None
    wins: int
    pushes: int
    naturals: int
    best_win: int
    streak: int  # wins in a row, or losses if negative; a push ends neither
    best_streak: int
    worst_streak: int
    daily_day: int
    daily_streak: int
    rescue_after: int
    break_until: int
    banned: int
    has_wallet: int  # 0 for a manager, say, who has never held chips. They are on no leaderboard.
    puzzle_day: int  # of the latest daily puzzle that they began
    untold_reset: int  # when a reset was that they have not been told of, or 0
    untold_loss: int  # chips that managers have taken, and that they have not been told of
    told_rules: int  # a checksum of any new rules that they have been told of since their last bet
    entered: int  # the latest tournament that they entered
    owner: int  # 0, unless this is a tournament stack: then the number of the person who plays it
    last_week_chips: int | None  # in the week before `week`
    last_week_profit: int | None
    untold_achievement: int  # one that a table will tell them of at their next win, or 0
    received: int  # this season's gifts and pots from other players, less those to them
    card_back: int  # which one shows on their table. 0 is the plain one
    table_colour: int

    @property
    def has_news(self) -> bool:
        """Say whether a manager has done something to their chips that they have not been told."""
        return bool(self.untold_reset or self.untold_loss)

    def is_barred(self, now: int) -> bool:
        return bool(self.banned) or self.break_until > now

    def check_welcome(self, now: int) -> None:
        """Refuse someone who is erased, banned or on a break."""
        if self.user_id is None:
            raise Barred(msg("Your data was just erased. Use `/blackjack play` to start again."))
        if self.banned:
            raise Barred(msg("A manager has banned you from blackjack in this server."))
        if self.break_until > now:
            until = date_and_time(self.break_until)
            raise Barred(msg("You are on a break until {time}. Nobody can shorten it.", time=until))

    def distrust_future(self, now: int) -> None:
        """Drop future dates, stored while the clock was wrong. A break is never shortened."""
        latest = now + _CLOCK_SLACK_MS
        if self.daily_day > latest // DAY_MS:
            self.daily_day = now // DAY_MS - 1  # so today's gift is due, and the streak goes on
        if self.rescue_after > latest + DAY_MS:
            self.rescue_after = 0
        if self.week > week_of(latest):
            self.week = 0

    def count_round(self, net: int, natural: bool) -> None:
        self.played += 1
        if self.owner:  # a tournament's rounds are on no leaderboard, and are not graded
            self.graded = self.played
            return
        self.rounds += 1
        self.profit = (self.profit or 0) + net
        self.week_profit = (self.week_profit or 0) + net
        self.naturals += natural
        if net > 0:
            self.wins += 1
            self.best_win = max(self.best_win, net)
            self.streak = max(self.streak, 0) + 1
            self.best_streak = max(self.best_streak, self.streak)
        elif net < 0:
            self.streak = min(self.streak, 0) - 1
            self.worst_streak = max(self.worst_streak, -self.streak)
        else:
            self.pushes += 1

    def receive(self, amount: int) -> None:
        """Note chips from other players or, if negative, to them. No board counts them as gains."""
        self.week_chips -= max(self.received + amount, 0) - max(self.received, 0)
        self.received += amount

    def begin_week(self, week: int) -> None:
        follows = self.week == week - 1 and self.has_wallet and self.user_id is not None
        self.last_week_chips = self.week_chips if follows else None
        self.last_week_profit = self.week_profit if follows else None
        self.week, self.week_chips, self.week_profit = week, 0, None

    def clear_record(self) -> None:
        self.graded = self.played
        self.profit = self.week_profit = self.last_week_profit = self.last_week_chips = None
        self.rounds = self.wins = self.pushes = self.naturals = self.best_win = self.week_chips = 0
        self.streak = self.best_streak = self.worst_streak = self.daily_streak = self.received = 0
