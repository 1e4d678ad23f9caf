"""The shop as a player sees it, and its roles as a manager does."""

from typing import Any

import discord

from bot.cards import Card
from bot.engine import chips
from bot.store import DAY_MS
from bot.ui.buttons import Button, Option, button, select, view
from bot.ui.delivery.posts import made_at
from bot.ui.embeds import TABLE_COLOURS, text_embed
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.roles import why_not_now
from bot.ui.text import currency
from bot.words import Language, Message, Text, joined, msg, msg_in, plural
from bot.words.times import date_and_time
from cogs.shop.logic import Shop
from cogs.shop.queries import Item, Kind

_NAMES = {
    Kind.BACK: (
        msg_in("card back", "Plain card back"),
        msg_in("card back", "Ruby card back"),
        msg_in("card back", "Wave card back"),
        msg_in("card back", "Sunset card back"),
        msg_in("card back", "Moon card back"),
        msg_in("card back", "Crown card back"),
    ),
    Kind.COLOUR: (
        msg_in("table colour", "Plain green table"),
        msg_in("table colour", "Blue table"),
        msg_in("table colour", "Orange table"),
        msg_in("table colour", "Purple table"),
        msg_in("table colour", "Pink table"),
    ),
}
_TITLE = msg("🛍️ Shop")
_SWATCHES = "🟢🔵🟠🟣🌸"  # one for each table colour
_REFUND_SHOWN_MS = 7 * DAY_MS
_UPCARD = Card.parse("AS")


def shop_screen(
    shop: Shop,
    chosen: Item | None,
    news: Text | None,
    guild: discord.Guild | None,
    held_roles: set[int],
    cards: CardEmojis,
    unit: str,
    say: Language,
) -> dict[str, Any]:
    """Show the item that is `chosen`, or else the whole shop. Deleted roles are left out."""
    names = _role_names(guild)
    items = [item for item in shop.items if item.kind is not Kind.ROLE or item.number in names]
    has = msg(
        "You have **{amount}** {unit}.", amount=chips(shop.account.balance), unit=currency(unit)
    )
    options = []
    for item in items:
        name = names[item.number] if item.kind is Kind.ROLE else _NAMES[item.kind][item.number]
        about = say(_ownership(shop, item) or terms(item))
        value = f"{item.kind}:{item.number}"
        options.append(Option(value, say(name), about, item == chosen, _picture(item, cards)))
    controls = [select(say(msg("Choose something")), "shop", options=options, row=0)]
    roles = [item for item in items if item.kind is Kind.ROLE]
    top = [*(_role_news(shop, role) for role in roles if chosen in (role, None)), news]
    if chosen and chosen in items:
        lines = _preview(shop, chosen, cards)
        if chosen.number in held_roles and not shop.ends(chosen):
            lines.append(msg("You have this role already."))
        else:
            lines.append(_ownership(shop, chosen) or msg("Price: **{price}**", price=terms(chosen)))
            controls.append(_button(shop, chosen, say))
    else:
        backs = [_picture(item, cards) for item in items if item.kind is Kind.BACK]
        lines = [
            joined(["##", *backs]) if cards.ready else None,
            msg("Card backs and table colours show on your table. Nothing here changes the odds."),
            *map(role_line, roles),
        ]
    embed = text_embed(say, top, lines, [has], title=_TITLE)
    colour = chosen.number if chosen and chosen.kind is Kind.COLOUR else shop.account.table_colour
    embed.colour = TABLE_COLOURS[colour]
    return {"embed": embed, "view": view(controls)}


def roles_screen(
    items: list[Item], guild: discord.Guild | None, owner: tuple[int, int], say: Language
) -> dict[str, Any]:
    lines: list[Text | None] = []
    for item in items:
        trouble = guild and why_not_now(guild, item.number, item.unseen)
        lines += [role_line(item), joined(["⚠️", trouble]) if trouble else None]
    how = msg(
        "`/blackjack-admin shop` adds a role, or changes its price. Card backs and table colours "
        "are always for sale."
    )
    embed = text_embed(say, lines or [msg("No roles are for sale.")], [how], title=_TITLE)
    names = _role_names(guild)
    options = [
        Option(str(item.number), names.get(item.number, str(item.number)), say(terms(item)))
        for item in items
    ]
    label = say(msg("Stop selling a role. Buyers keep it"))
    controls = [select(label, "shop-remove", *owner, options=options, row=0)] if items else []
    return {"embed": embed, "view": view(controls)}


def _role_names(guild: discord.Guild | None) -> dict[int, str]:
    return {role.id: role.name for role in guild.roles} if guild else {}


def terms(item: Item) -> Text:
    price = chips(item.price)
    if not item.days:
        return price
    return plural("{price} for {count} day", "{price} for {count} days", item.days, price=price)


def role_line(item: Item) -> Message:
    return joined([f"<@&{item.number}>", terms(item)], " · ")


def _picture(item: Item, cards: CardEmojis) -> str | None:
    if item.kind is Kind.BACK:
        return cards.pictures([None], item.number) if cards.ready else None
    return _SWATCHES[item.number] if item.kind is Kind.COLOUR else "🏷️"


def _preview(shop: Shop, item: Item, cards: CardEmojis) -> list[Text | None]:
    if item.kind is Kind.ROLE:
        adds = msg("Buying it again adds more days.") if item.days and shop.ends(item) else None
        return [msg("Role: {role}", role=f"<@&{item.number}>"), adds]
    back = item.number if item.kind is Kind.BACK else shop.account.card_back
    where = {
        Kind.BACK: msg("It shows on the dealer's face-down card."),
        Kind.COLOUR: msg("It colours the stripe beside your table while you play a hand."),
    }
    return [
        f"# {cards.pictures([_UPCARD, None], back)}" if cards.ready else None,
        joined(["**", _NAMES[item.kind][item.number], "**"], ""),
        where[item.kind],
    ]


def _ownership(shop: Shop, item: Item) -> Message | None:
    if shop.uses(item):
        return msg_in("shop", "In use")
    return msg_in("shop", "Yours") if shop.owns(item) else None


def _role_news(shop: Shop, item: Item) -> Message | None:
    """Say so if their last purchase of a role is still waiting, was refunded, or will end."""
    role, last = f"<@&{item.number}>", next(reversed(shop.bought(item)), None)
    if shop.waiting(item):
        return msg(
            "⏳ Discord has not given you {role} yet. I will keep trying for a day. If that fails, "
            "you get a refund, and a note here in the shop.",
            role=role,
        )
    if last and not last.paid and shop.now - made_at(last.id) < _REFUND_SHOWN_MS:
        return msg("↩️ Discord did not give you {role}, so you got a refund.", role=role)
    if ends := shop.ends(item):
        return msg("{role} is yours until {time}.", role=role, time=date_and_time(ends))
    return None


def _button(shop: Shop, item: Item, say: Language) -> Button:
    if shop.owns(item):
        use = say(msg_in("button", "Use this"))
        return button(use, f"use-{item.kind}", item.number, row=1, enabled=not shop.uses(item))
    return button(
        say(msg_in("button", "Buy for {price}", price=chips(item.price))),
        f"buy-{item.kind}",
        *(item.number, item.price, item.days, len(shop.bought(item))),
        style=discord.ButtonStyle.success,
        row=1,
        enabled=shop.account.balance >= item.price and not shop.waiting(item),
    )
