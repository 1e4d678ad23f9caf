"""The setup panel. Every id in it holds the panel's owner, then the channel that it is set to."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from discord import ChannelType

from bot.engine.presets import PRESETS, preset_of
from bot.store.servers import SERVER_DEFAULT
from bot.ui.buttons import Button, Option, button, channel_select, select, view
from bot.ui.channels import KINDS, MOST_ALLOWED, existing
from bot.ui.embeds import text_embed
from bot.ui.rules_text import in_brief
from bot.ui.shortcuts import LIST_ROLES
from bot.words import LANGUAGES, Language, Text, joined, msg, msg_in
from cogs.admin.screens.forms import RULE_FORMS
from cogs.admin.screens.summary import Setup, about_rules, setting_said, settings_said, warnings

AUTOMATIC = "automatic"  # the choice for an empty `Settings.language`
_IN_BRIEF = ("min_bet", "max_bet"), ("pace", "seats")  # two lines of rules


def edge_explained(edge: float | None) -> Text:
    if edge is not None and edge < 0:
        return msg("Edge: what perfect play wins, on average")
    return msg("Edge: what perfect play loses, on average")


class Panel(NamedTuple):
    """Each public method draws one page. `news` says what the last press changed."""

    setup: Setup
    owner: tuple[int, int]
    edge: float | None
    say: Language
    news: Text | None = None

    def home(self) -> dict[str, Any]:
        setup, owner, edge, say, news = self
        brief = [in_brief(setup.rules, *keys) for keys in _IN_BRIEF]
        rules = [*about_rules(setup, edge), *brief]
        settings = [] if setup.channel else self._settings()
        top = [news, *warnings(setup, edge)]
        embed = text_embed(say, top, rules, settings, footer=edge_explained(edge))

        # Rows hold five buttons. Forms 1 to 5 share one, and the others sit with the settings.
        forms = [
            button(say(name), "setup-rules", *self._ids, place, row=2 if 1 <= place <= 5 else 1)
            for place, (name, _) in enumerate(RULE_FORMS)
        ]
        label, here = say(msg("Rules for one channel or forum")), self._existing([setup.channel])
        controls = [
            self._presets(),
            forms[0],
            self._button(msg_in("setup", "Channels"), "setup-channels"),
            self._button(msg_in("setup", "Currency"), "setup-chips"),
            button(say(msg_in("setup", "Shop")), LIST_ROLES, *owner, row=1),
            self._button(msg_in("setup", "Daily post"), "setup-post"),
            *forms[1:],
            channel_select(label, "setup-place", *owner, kinds=KINDS, chosen=here, most=1, row=3),
        ]
        if setup.channel == SERVER_DEFAULT:
            controls.append(self._languages())
        else:
            controls.append(
                button(say(msg("Whole server")), "setup", *owner, SERVER_DEFAULT, row=4)
            )
        if setup.has_own_rules:
            controls.append(self._button(msg("Delete channel rules"), "setup-drop", row=4))
        return {"embed": embed, "view": view(controls)}

    def channels(self) -> dict[str, Any]:
        allowed, most = self.setup.settings.channels, MOST_ALLOWED
        how = msg("Choose up to {most} channels. Their threads and posts are included.", most=most)
        label, chosen = self.say(msg("Choose where to play")), self._existing(allowed)
        controls = [
            channel_select(
                label, "setup-allow", *self._ids, kinds=KINDS, chosen=chosen, most=most, row=0
            ),
            self._button(msg("Back"), "setup"),
            self._button(msg("Allow every channel"), "setup-allow-all", enabled=bool(allowed)),
        ]
        return self._page_of("channels", [how], controls)

    def daily_post(self) -> dict[str, Any]:
        settings, kinds = self.setup.settings, (ChannelType.text, ChannelType.news)
        about = msg(
            "Each morning between 8 and 10, I can post yesterday's puzzle solvers, matches and "
            "best moment, and the month's leaders. The post pings nobody, and is skipped if "
            "nobody played."
        )
        label = self.say(msg("Choose where to post"))
        chosen = self._existing([settings.club_channel])
        controls = [
            channel_select(
                label, "setup-post-in", *self._ids, kinds=kinds, chosen=chosen, most=1, row=0
            ),
            self._button(msg("Back"), "setup", row=2),
            self._button(msg_in("setting", "Time zone"), "setup-zone"),
            self._button(msg("Turn off"), "setup-post-off", enabled=bool(settings.club_channel)),
        ]
        zone = setting_said("time_zone", settings.time_zone)
        return self._page_of("club_channel", [about, zone], controls)

    def _page_of(self, setting: str, about: list[Text], controls: list[Button]) -> dict[str, Any]:
        now = None if self.news else settings_said(self.setup)[setting]
        embed = text_embed(self.say, [self.news, *warnings(self.setup)], [now, *about])
        return {"embed": embed, "view": view(controls)}

    @property
    def _ids(self) -> tuple[int, ...]:
        return *self.owner, self.setup.channel

    def _button(self, label: Text, action: str, row: int = 1, enabled: bool = True) -> Button:
        return button(self.say(label), action, *self._ids, row=row, enabled=enabled)

    def _existing(self, channels: Iterable[int]) -> tuple[int, ...]:
        return existing(self.setup.guild, filter(None, channels))

    def _presets(self) -> Button:
        say, current, options = self.say, preset_of(self.setup.rules), []
        for key, preset in PRESETS.items():
            name = say(msg("Preset: {name}", name=preset.name))
            options.append(Option(key, name, say(preset.summary), preset is current))
        return select(
            say(msg("Choose a preset")), "setup-preset", *self._ids, options=options, row=0
        )

    def _languages(self) -> Button:
        say, chosen = self.say, self.setup.settings.language
        automatic = say(msg("The server's language in Discord. Only Community servers have one"))
        options = [Option(AUTOMATIC, say(setting_said("language", "")), automatic, not chosen)]
        for code in LANGUAGES:
            options.append(Option(code, say(setting_said("language", code)), None, code == chosen))
        label = say(msg("Choose a language"))
        return select(label, "setup-language", *self._ids, options=options, row=4)

    def _settings(self) -> list[Text]:
        """Return the settings, two to a line."""
        said = settings_said(self.setup)
        del said["language"]  # its menu shows it
        where, rest = said.pop("channels"), list(said.values())
        pairs = [joined(rest[at : at + 2], " · ") for at in range(0, len(rest), 2)]
        return [msg("**Settings**"), *pairs, where]
