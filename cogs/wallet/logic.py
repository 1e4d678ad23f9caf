"""The daily gift, rescues, gifts between players, and breaks."""

from bot.casino.bank import above_zero, check_under_limit
from bot.casino.casino import Casino
from bot.casino.parsing.amounts import parse_amount
from bot.casino.request import Person, Request
from bot.casino.unseen_changes import check_seen
from bot.engine import CHIP, Refusal, chips
from bot.store import DAY_MS, Account, Reason, Transaction, Wallets
from bot.store.ledger.free_chips import RESCUE_EVERY_MS, FreeChips, free_chips
from bot.store.shares import shares
from bot.words import Message, joined, msg


async def daily(casino: Casino, request: Request) -> tuple[Account, FreeChips]:
    """Pay the day's gift or, once that is taken, rescue a player who cannot make a bet."""
    server, now = await casino.servers.get(request.guild), casino.clock.now()
    if not server.settings.daily_chips:
        raise Refusal(msg("This server has no daily gift. Ask a manager for more."))
    least = server.rules(request.channel, request.parent).min_bet * CHIP

    async def work(tx: Transaction, wallets: Wallets, _: Account) -> tuple[Account, FreeChips]:
        account = await request.account(wallets)
        account.check_welcome(now)
        free = await free_chips(tx, account, server, least, now)
        if not free.due:
            raise Refusal(joined([msg("You already claimed today's gift."), free.advice]))
        check_under_limit(account, free.due)
        if free.streak:
            account.daily_day, account.daily_streak = now // DAY_MS, free.streak
        else:
            account.rescue_after = now + RESCUE_EVERY_MS
        wallets.mint(account, Reason.DAILY if free.streak else Reason.RESCUE, free.due)
        return account, free

    return await casino.bank.transact(request, work)


async def give(
    casino: Casino, request: Request, to: Person, typed: str
) -> tuple[int, Account, Account]:
    """Move chips to another player. Return how many, the giver and the receiver."""
    settings, now = (await casino.servers.get(request.guild)).settings, casino.clock.now()
    if not settings.gifts:
        raise Refusal(msg("Gifts are off in this server."))
    if to.user == request.user:
        raise Refusal(msg("You can't give to yourself. Choose another member."))

    async def work(_: Transaction, wallets: Wallets, __: Account) -> tuple[int, Account, Account]:
        giver = await request.account(wallets)
        giver.check_welcome(now)
        check_seen(
            giver,
            now,
            stopped=msg("Nothing was given. Use the command again if you still want to give."),
        )
        amount = above_zero(parse_amount(typed, balance=giver.balance, unit=settings.unit, step=1))
        if amount > giver.balance:
            has, staked = chips(giver.balance), chips(giver.staked)
            besides = msg(
                "You have only {amount} to give. Another {staked} is at stake.",
                amount=has,
                staked=staked,
            )
            raise Refusal(
                besides if giver.staked else msg("You have only {amount} to give.", amount=has)
            )
        # Only they themselves, or a manager, may bring an erased person's name back.
        erased = await wallets.is_erased(request.guild, to.user)
        if erased or (receiver := await wallets.enter(request.guild, *to)).banned:
            raise Refusal(msg("That member can't receive gifts."))
        check_under_limit(receiver, amount)
        wallets.give(giver, receiver, amount)
        return amount, giver, receiver

    return await casino.bank.transact(request, work)


async def lost_at_break(tx: Transaction, account: Account) -> list[Message]:
    warnings = [await s.lost_at_break(tx, account) for s in shares() if s.lost_at_break]
    return [warning for warning in warnings if warning]


async def take_break(casino: Casino, request: Request, until: int) -> int:
    """Lock the asker out, and return until when. A break can only get longer."""

    async def work(_: Transaction, __: Wallets, account: Account) -> Account:
        account.break_until = max(account.break_until, until)
        return account

    account = await casino.bank.transact(request, work)
    await casino.bank.unseat(account)
    return account.break_until
