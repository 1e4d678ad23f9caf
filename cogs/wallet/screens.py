"""What a player is told of their own chips, gifts and breaks."""

from bot.engine import chips
from bot.store import Account
from bot.store.ledger.free_chips import STREAK_BONUS_DAYS, FreeChips
from bot.ui.text import currency, named
from bot.words import Message, joined, msg, plural
from bot.words.times import countdown, date_and_time

PERSONAL_BREAK_OFFER = msg(
    "You can still play in DMs, with your personal wallet. The button locks that wallet for just "
    "as long, and can't be undone."
)


def balance_text(
    account: Account, free: FreeChips, unit: str, now: int, is_personal: bool
) -> Message:
    amount, name = chips(account.balance), currency(unit)
    has = msg("You have **{amount}** {unit}.", amount=amount, unit=name)
    if account.staked:
        has = msg(
            "You have **{amount}** {unit}, and {staked} more at stake.",
            amount=amount,
            unit=name,
            staked=chips(account.staked),
        )
    lines = [has]
    if is_personal:
        lines.append(
            msg(
                "This is your personal wallet. You have a separate wallet in each server that has "
                "added me."
            )
        )
    if account.break_until > now:
        lines.append(_on_a_break(account.break_until, is_personal))
    if account.banned:
        lines.append(msg("A manager has banned you from blackjack in this server."))
    if not account.is_barred(now) and (free.next_daily or not account.balance + account.staked):
        lines.append(free.advice)
    return joined(lines, "\n")


def daily_text(account: Account, taken: FreeChips, unit: str) -> Message:
    amount, name = chips(taken.due), currency(unit)
    has = msg("You now have **{amount}**.", amount=chips(account.balance))
    comes = msg("Your next daily gift comes {when}.", when=countdown(taken.next_daily))
    if taken.streak:
        paid = msg("Your daily gift: **{amount}** {unit}.", amount=amount, unit=name)
        days = plural("Your streak is {count} day.", "Your streak is {count} days.", taken.streak)
        grows = msg("Play a round, a match or the puzzle today, and tomorrow's gift grows.")
        first = [paid, has, days if taken.streak > 1 else None]
        second = [comes, grows if taken.streak <= STREAK_BONUS_DAYS else None]
    else:
        paid = msg("A rescue: **{amount}** {unit}.", amount=amount, unit=name)
        less = msg(
            "Your rescue is {amount} smaller, because you spent that on gifts or antes in the last "
            "day.",
            amount=chips(taken.withheld),
        )
        first = [paid, less if taken.withheld else None, has]
        second = [comes, msg("You can claim one rescue an hour.")]
    return joined([joined(first), joined(second)], "\n")


def gift_text(amount: int, giver: Account, receiver: Account, unit: str) -> Message:
    return msg(
        "🎁 {giver} gave {receiver} **{amount}** {unit}, and has {left} left.",
        giver=named(giver.name),
        receiver=f"<@{receiver.user_id}>",
        amount=chips(amount),
        unit=currency(unit),
        left=chips(giver.balance),
    )


def break_question(until: int, is_personal: bool) -> Message:
    ends = {"date": date_and_time(until), "when": countdown(until)}
    if is_personal:
        return msg(
            "**Take a break until {date}?** That is {when}. Until then you can't bet, practise or "
            "claim the daily gift with your personal wallet. Nobody can shorten it, not even you.",
            **ends,
        )
    return msg(
        "**Take a break until {date}?** That is {when}. Until then you can't bet, give, practise "
        "or claim the daily gift in this server. Nobody can shorten it, not even you or a manager.",
        **ends,
    )


def break_text(until: int, is_personal: bool) -> Message:
    terms = msg(
        "Nobody can shorten it, not even a manager. Bets that are waiting for cards are refunded, "
        "and you can finish a hand in play. You keep your balance."
    )
    elsewhere = msg(
        "You have a separate wallet in each server that has added me: take a break there too."
    )
    return joined([_on_a_break(until, is_personal), terms, elsewhere if is_personal else None])


def both_breaks_text(here: int, personal: int) -> Message:
    return joined([break_text(here, False), _on_a_break(personal, True)], "\n\n")


def _on_a_break(until: int, is_personal: bool) -> Message:
    if is_personal:
        return msg("Your personal wallet is on a break until {date}.", date=date_and_time(until))
    return msg("You are on a break in this server until {date}.", date=date_and_time(until))
