"""A server's setup in words, for the panel and for the `rules` and `settings` commands."""

from dataclasses import asdict
from typing import Any, NamedTuple

import discord

from bot.casino.servers import allows
from bot.engine import CHIP, Rules, chips
from bot.engine.presets import preset_of
from bot.engine.rules import differences
from bot.store.servers import SERVER_DEFAULT, Server, Settings
from bot.ui.channels import can_post, existing, is_deleted, mentions
from bot.ui.text import currency, plain
from bot.words import LANGUAGES, Message, Text, figure, joined, listed, msg


class Setup(NamedTuple):
    """A server's settings, with the rules of one channel or, for SERVER_DEFAULT, the server's."""

    server: Server
    guild: discord.Guild | None
    channel: int = SERVER_DEFAULT
    parent: int | None = None

    @property
    def settings(self) -> Settings:
        return self.server.settings

    @property
    def rules(self) -> Rules:
        return self.server.rules(self.channel, self.parent)

    @property
    def has_own_rules(self) -> bool:
        return self.channel != SERVER_DEFAULT and self.channel in self.server.channel_rules

    def own_rules(self) -> dict[int, int | None]:
        """Return the channels and open threads that have their own rules, and their parents."""
        find = self.guild.get_channel_or_thread if self.guild else lambda _: None
        places = filter(None, map(find, self.server.channel_rules))
        return {p.id: p.parent_id if isinstance(p, discord.Thread) else None for p in places}


def about_rules(setup: Setup, edge: float | None, hint: Message | None = None) -> list[Text]:
    """Say whose rules these are, and their edge. `hint` says how to drop a channel's own."""
    heading = msg("**Rules for {channel}**", channel=f"<#{setup.channel}>")
    if setup.channel == SERVER_DEFAULT:
        heading, own = msg("**Rules for the whole server**"), list(setup.own_rules())
        keep = msg("These channels keep their own rules: {channels}", channels=mentions(own))
        reach = keep if own else ""
    elif setup.has_own_rules:
        reach = joined([msg("This channel has its own rules."), hint])
    elif setup.parent in setup.server.channel_rules:
        reach = msg("This channel uses the rules of {channel}.", channel=f"<#{setup.parent}>")
    else:
        reach = msg("This channel uses the server's rules until you change one.")
    return [heading, reach, _preset_and_edge(setup.rules, edge)]


def _preset_and_edge(rules: Rules, edge: float | None) -> Message:
    preset = preset_of(rules)
    name = preset.name if preset else msg("Custom rules")
    if edge is None:
        return joined([name, msg("The house edge is not ready yet.")], " · ")
    share = figure(abs(edge), ".2%")
    worth = msg("House edge: **{edge}**", edge=share)
    if edge < 0:
        worth = msg("Players' edge: **{edge}**", edge=share)
    return joined([name, worth], " · ")


def setting_said(key: str, value: Any) -> Text:
    """Say how one field of `Settings` stands, in a few words."""
    match key:
        case "channels" if value:
            return msg("Play only in {channels}", channels=listed(f"<#{at}>" for at in value))
        case "channels":
            return msg("Play in every channel")
        case "starting_chips":
            return msg("New players get {amount}", amount=chips(value))
        case "daily_chips" if not value:
            return msg("No daily gift or rescues")
        case "daily_chips":
            return msg("Daily gift {amount}", amount=chips(value))
        case "gifts":
            return msg("Gifts on") if value else msg("Gifts off")
        case "unit":
            return msg("Currency: {name}", name=currency(value))
        case "time_zone":
            return msg("Time zone: {name}", name=f"`{value}`")
        case "club_channel" if value:
            return msg("Daily post in {channel}", channel=f"<#{value}>")
        case "club_channel":
            return msg("Daily post off")
        case "language" if value in LANGUAGES:
            return msg("Language: {name}", name=LANGUAGES[value].name)
        case "language":
            return msg("Language: automatic")
    return plain(f"{key}={value}")


def settings_said(setup: Setup) -> dict[str, Text]:
    """Say how each setting stands, by the name of its field. Deleted channels are left out."""
    said = {key: setting_said(key, value) for key, value in asdict(setup.settings).items()}
    if (left := existing(setup.guild, setup.settings.channels)) or not setup.settings.channels:
        return said | {"channels": setting_said("channels", left)}
    return said | {"channels": msg("No channels to play in")}


def what_changed(old: Setup, new: Setup) -> Message:
    """Answer a change of the rules or of the settings."""
    was, now = old.settings, new.settings
    rules = differences(old.rules, new.rules)
    said = settings_said(new)
    changes = [*rules, *[said[key] for key in said if getattr(was, key) != getattr(now, key)]]
    if old.has_own_rules and not new.has_own_rules:
        changes.insert(0, msg("Channel rules deleted"))
    elif new.has_own_rules and not old.has_own_rules and not rules:
        changes.append(msg("The channel now has its own rules"))
    if not changes:
        return msg("Nothing changed.")
    lines = [msg("✅ **Saved:** {changes}", changes=joined(changes, " · "))]
    if rules:
        lines.append(msg("This starts with the next round that has no bets yet."))
    if was.starting_chips != now.starting_chips:
        lines.append(msg("Current players keep their balance."))
    return joined(lines, "\n")


def warnings(setup: Setup, edge: float | None = None, post_refused_in: int = 0) -> list[Message]:
    """Point out what is allowed, but probably not meant, and where the daily post cannot go."""
    settings, found = setup.settings, []
    allowed = settings.channels
    if allowed and not existing(setup.guild, allowed):
        found.append(msg("Every allowed channel was deleted, so nobody can bet. Choose others."))
    shown = [setup.rules]
    if allowed and setup.channel == SERVER_DEFAULT:  # each may have rules of its own
        shown = [setup.server.rules(channel) for channel in allowed]
    if (least := min(rules.min_bet for rules in shown) * CHIP) > settings.starting_chips:
        found.append(
            msg(
                "New players cannot bet: they get {start}, and the minimum is {least}.",
                start=chips(settings.starting_chips),
                least=chips(least),
            )
        )
    places = setup.own_rules() | ({setup.channel: setup.parent} if setup.channel else {})
    if barred := [at for at, parent in places.items() if not allows(settings, at, parent)]:
        found.append(
            msg(
                "Nobody can bet in {channels}, so rules there have no effect.",
                channels=mentions(barred),
            )
        )
    if (post_in := settings.club_channel) and setup.guild:
        if is_deleted(setup.guild, post_in):
            found.append(msg("The daily post's channel was deleted. Choose another."))
        elif post_in == post_refused_in or not can_post(setup.guild, post_in):
            found.append(
                msg(
                    "I can't send the daily post in {channel}. I need View Channel, Send Messages "
                    "and Embed Links there.",
                    channel=f"<#{post_in}>",
                )
            )
    if edge is not None and edge < 0:
        found.append(msg("These rules favour the players, so wallets will keep growing."))
    return [joined(["⚠️", warning]) for warning in found]
