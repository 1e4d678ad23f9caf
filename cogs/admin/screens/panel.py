"""The setup panel. Every id in it holds the panel's owner, then the channel that it is set to."""

from typing import Any

from discord import ChannelType

from bot.engine.presets import PRESETS, preset_of
from bot.store.servers import SERVER_DEFAULT
from bot.ui.buttons import Button, Option, button, channel_select, select, view
from bot.ui.channels import KINDS, MOST_ALLOWED, existing
from bot.ui.embeds import text_embed
from bot.ui.rules_text import in_brief
from bot.ui.shortcuts import LIST_ROLES
from bot.words import LANGUAGES, Language, Message, Text, joined, msg, msg_in
from cogs.admin.screens.forms import RULE_FORMS
from cogs.admin.screens.summary import Setup, about_rules, setting_said, settings_said, warnings

Parts = dict[str, Any]

AUTOMATIC = "automatic"  # the choice for an empty `Settings.language`


def edge_explained(edge: float | None) -> Message:
    if edge is not None and edge < 0:
        return msg("Edge: what perfect play wins, on average")
    return msg("Edge: what perfect play loses, on average")


def home(
    setup: Setup, owner: tuple[int, int], edge: float | None, news: Text | None, say: Language
) -> Parts:
    rules, ids = setup.rules, (*owner, setup.channel)
    brief = in_brief(rules, "min_bet", "max_bet"), in_brief(rules, "pace", "seats")
    about_server = [] if setup.channel else _settings(setup)
    embed = text_embed(
        say, [news, *warnings(setup, edge)], [*about_rules(setup, edge), *brief], about_server
    )
    embed.set_footer(text=say(edge_explained(edge)))

    # Rows hold five buttons. Forms 1 to 5 share one, and the others sit with the settings.
    forms = [
        button(say(form.name), "setup-rules", *ids, place, row=2 if 1 <= place <= 5 else 1)
        for place, form in enumerate(RULE_FORMS)
    ]
    current = preset_of(rules)
    presets = [
        Option(
            key,
            say(msg("Preset: {name}", name=preset.name)),
            say(preset.summary),
            preset is current,
        )
        for key, preset in PRESETS.items()
    ]
    controls = [
        select(say(msg("Choose a preset")), "setup-preset", *ids, options=presets, row=0),
        forms[0],
        button(say(msg_in("setup", "Channels")), "setup-channels", *ids, row=1),
        button(say(msg_in("setup", "Currency")), "setup-chips", *ids, row=1),
        button(say(msg_in("setup", "Shop")), LIST_ROLES, *owner, row=1),
        button(say(msg_in("setup", "Daily post")), "setup-post", *ids, row=1),
        *forms[1:],
        channel_select(
            say(msg("Rules for one channel or forum")),
            "setup-place",
            *owner,
            kinds=KINDS,
            chosen=existing(setup.guild, filter(None, [setup.channel])),
            most=1,
            row=3,
        ),
    ]
    if setup.channel == SERVER_DEFAULT:
        controls.append(_languages(setup.server.settings.language, ids, say))
    else:
        controls.append(button(say(msg("Whole server")), "setup", *owner, SERVER_DEFAULT, row=4))
    if setup.has_own_rules:
        controls.append(button(say(msg("Delete channel rules")), "setup-drop", *ids, row=4))
    return {"embed": embed, "view": view(controls)}


def channels(setup: Setup, owner: tuple[int, int], news: Text | None, say: Language) -> Parts:
    settings, ids = setup.server.settings, (*owner, setup.channel)
    about = [
        None if news else settings_said(settings, setup.guild)["channels"],
        msg(
            "Choose up to {most} channels. Their threads and posts are included.", most=MOST_ALLOWED
        ),
    ]
    controls = [
        channel_select(
            say(msg("Choose where to play")),
            "setup-allow",
            *ids,
            kinds=KINDS,
            chosen=existing(setup.guild, settings.channels),
            most=MOST_ALLOWED,
            row=0,
        ),
        button(say(msg("Back")), "setup", *ids, row=1),
        button(
            say(msg("Allow every channel")),
            "setup-allow-all",
            *ids,
            row=1,
            enabled=bool(settings.channels),
        ),
    ]
    return {"embed": text_embed(say, [news, *warnings(setup)], about), "view": view(controls)}


def daily_post(setup: Setup, owner: tuple[int, int], news: Text | None, say: Language) -> Parts:
    settings, ids = setup.server.settings, (*owner, setup.channel)
    about = [
        None if news else setting_said("club_channel", settings.club_channel),
        msg(
            "Each morning between 8 and 10, I can post yesterday's puzzle solvers, matches and "
            "best moment, and the month's leaders. The post pings nobody, and is skipped if "
            "nobody played."
        ),
        setting_said("time_zone", settings.time_zone),
    ]
    controls = [
        channel_select(
            say(msg("Choose where to post")),
            "setup-post-in",
            *ids,
            kinds=(ChannelType.text, ChannelType.news),
            chosen=existing(setup.guild, filter(None, [settings.club_channel])),
            most=1,
            row=0,
        ),
        button(say(msg("Back")), "setup", *ids, row=2),
        button(say(msg_in("setting", "Time zone")), "setup-zone", *ids, row=1),
        button(
            say(msg("Turn off")),
            "setup-post-off",
            *ids,
            row=1,
            enabled=bool(settings.club_channel),
        ),
    ]
    return {"embed": text_embed(say, [news, *warnings(setup)], about), "view": view(controls)}


def _languages(chosen: str, ids: tuple[int, ...], say: Language) -> Button:
    automatic = say(msg("The server's language in Discord. Only Community servers have one"))
    options = [Option(AUTOMATIC, say(setting_said("language", "")), automatic, not chosen)]
    options += [
        Option(code, say(setting_said("language", code)), default=code == chosen)
        for code in LANGUAGES
    ]
    return select(say(msg("Choose a language")), "setup-language", *ids, options=options, row=4)


def _settings(setup: Setup) -> list[Text]:
    """Return the settings, two to a line."""
    said = settings_said(setup.server.settings, setup.guild)
    del said["language"]  # its menu shows it
    where, rest = said.pop("channels"), list(said.values())
    pairs = [joined(rest[at : at + 2], " · ") for at in range(0, len(rest), 2)]
    return [msg("**Settings**"), *pairs, where]
