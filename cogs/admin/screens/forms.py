"""The setup panel's forms, and reading what they send back."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from bot.casino.parsing.amounts import MAX_LENGTH, parse_fixed_amount
from bot.casino.parsing.chips_name import LONGEST_TYPED, as_typed
from bot.casino.parsing.numerals import simplify
from bot.engine import CHIP, Refusal
from bot.engine.money import MAX_BET
from bot.engine.rules import GROUPS, RULES, keys_in
from bot.store.servers import Settings
from bot.ui import limits
from bot.ui.buttons import Option
from bot.ui.forms import Field
from bot.ui.text import currency, plain
from bot.words import Language, Message, figure, joined, msg, msg_in
from cogs.admin.screens.summary import Setup, setting_said

# What each setting is called on the form, and what it means there and as a slash option.
SETTINGS = {
    "starting_chips": (msg_in("setting", "Starting balance"), msg("What a new player starts with")),
    "daily_chips": (
        msg_in("setting", "Daily gift"),
        msg("What a player can claim each day. 0 turns off daily gifts and rescues"),
    ),
    "gifts": (msg_in("setting", "Gifts"), msg("Members can send each other gifts")),
    "chips_name": (
        msg_in("setting", "Name"),
        msg("The currency: a plural word, as in 500 coins, or a server emoji like :coin:"),
    ),
    "time_zone": (
        msg_in("setting", "Time zone"),
        msg("The server's time zone: a big city near you, like Europe/Berlin"),
    ),
}
_SWITCH = {"on": True, "off": False}
_AMOUNTS = range(MAX_BET // CHIP + 1)


class Form(NamedTuple):
    title: Message
    action: str
    fields: list[Field]


# Each form's name and rules. A group that one form can't hold goes on in another: "Dealer 2".
RULE_FORMS = [
    (joined([group, str(page + 1)]) if page else group, keys)
    for page in range(len(RULES))
    for group in GROUPS
    if (keys := keys_in(group)[page * limits.FORM_FIELDS :][: limits.FORM_FIELDS])
]


def rules_form(setup: Setup, say: Language, place: int) -> Form:
    (title, keys), fields = RULE_FORMS[place], []
    for key in keys:
        rule, now = RULES[key], getattr(setup.rules, key)
        options = [Option(str(v), say(rule.says(v)), default=v == now) for v in _listed(key)]
        label, meaning = say(rule.name), say(rule.meaning)
        fields.append(Field(key, label, meaning, str(now), longest=MAX_LENGTH, options=options))
    return Form(title, "setup-set", fields)


def read_rules(typed: Mapping[str, str], unit: str) -> dict[str, object]:
    """Return the form's answers, for `Rules.changed`."""
    return {
        key: text if _listed(key) else _number(text, RULES[key].name, RULES[key].values, unit)
        for key, text in typed.items()
        if key in RULES
    }


def chips_form(setup: Setup, say: Language) -> Form:
    settings = setup.settings
    gifts = [
        Option(value, say(setting_said("gifts", on)), default=on == settings.gifts)
        for value, on in _SWITCH.items()
    ]
    fields = [
        _field("starting_chips", str(settings.starting_chips // CHIP), say),
        _field("daily_chips", str(settings.daily_chips // CHIP), say),
        _field("chips_name", name_shown(settings.unit, say), say),
        _field("gifts", "", say)._replace(options=gifts),
    ]
    return Form(msg_in("setup", "Currency"), "setup-set-chips", fields)


def zone_form(setup: Setup, say: Language) -> Form:
    field = _field("time_zone", setup.settings.time_zone, say)
    return Form(SETTINGS["time_zone"][0], "setup-set-zone", [field])


def _field(key: str, value: str, say: Language) -> Field:
    name, meaning = SETTINGS[key]
    return Field(key, say(name), say(meaning), value, longest=LONGEST_TYPED)


def name_shown(unit: str, say: Language) -> str:
    """Return the name for chips as the form offers it. Only the default name is translated."""
    return say(currency(unit)) if unit == Settings.unit else as_typed(unit)


def read_chips(typed: Mapping[str, str], old: Settings) -> dict[str, int]:
    """Return the form's answers, but for the currency's name."""
    amounts = {
        key: _number(typed.get(key, ""), SETTINGS[key][0], _AMOUNTS, old.unit) * CHIP
        for key in ("starting_chips", "daily_chips")
    }
    return amounts | {"gifts": _SWITCH.get(typed.get("gifts", ""), old.gifts)}


def _listed(key: str) -> Sequence[object]:
    """Return a rule's values if a select can hold them. Otherwise the rule is typed."""
    return values if len(values := RULES[key].values) <= limits.SELECT_OPTIONS else ()


def _number(text: str, name: Message, allowed: Sequence[int], unit: str) -> int:
    """Read a number as people type one: `2,500`, `2.5k`, `75%` or `30 s`."""
    is_chips = allowed[-1] == _AMOUNTS[-1]  # a bet of `50%` must be refused, not read as 50
    bare = text if is_chips else re.sub(r" ?(%|s|secs?|seconds?)$", "", simplify(text))
    with suppress(Refusal):
        if (number := parse_fixed_amount(bare, unit) // CHIP) in allowed:
            return number
    raise Refusal(
        msg(
            "{field} must be a whole number from {least} to {most}, not “{typed}”. Nothing was "
            "saved.",
            field=name,
            least=figure(allowed[0]),
            most=figure(allowed[-1]),
            typed=plain(text),
        )
    )
