"""The real bot in SimCord, with three members and short ways to say what they do and see."""

import re
from contextlib import asynccontextmanager, nullcontext

import discord
import simcord
from simcord.actors import _component_interaction

from bot.casino.request import Request
from bot.host.client import Cutcard
from bot.store.audit import audit
from bot.ui.images.card_emojis import AS_TEXT
from tests.english_commands import english_commands
from tests.new_casino import open_casino
from tests.stacked import Stacked
from tests.virtual_time import virtual_time_for_simcord


def without_mentions(words):
    """Write tappable commands as the source does: `/blackjack play bet:100`."""
    return re.sub(r"<(/[a-z -]+):\d+>(?:( )`(\w+:[^`]*)`)?", r"`\1\2\3`", words)


def text(message):
    """Return all that a message says, without its formatting."""
    parts = [message.content or ""]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [f"{field.name}\n{field.value}" for field in embed.fields]
    return re.sub(rf"\*\*|`|{AS_TEXT}", "", without_mentions("\n".join(filter(None, parts))))


def buttons(message, enabled_only=True):
    """Return a message's button ids by label. `Again 100` counts as `Again`."""
    found = [b for row in message.components for b in row.children if hasattr(b, "label")]
    return {
        re.sub(r"^Again .*", "Again", b.label): b.custom_id
        for b in found
        if not (enabled_only and b.disabled)
    }


def private(result):
    """Return the text of an answer that only the asker sees."""
    message = result.followups[-1] if result.followups else result.response
    assert message.ephemeral
    return text(message)


class Club:
    """A server with one channel. Ann is a manager. Cards show as text unless `art` is set.

    Without `workers`, the coach's jobs run in this process, which spares seconds of start-up.
    """

    def __init__(self, url, art=False, workers=True, cards=None):
        self.url = url
        self.cards = cards or Stacked()
        self.members = []
        self._art = art
        self._workers = workers

    async def new_bot(self):
        self.database = await open_casino(self.url)
        self.bot = Cutcard(self.database, self.cards.chance)
        if not self._art:
            self.bot.cards.fetch = _no_art
        if not self._workers:
            casino = self.bot.casino
            casino.quick_worker.run = casino.slow_worker.run = _run_here
        return self.bot

    def furnish(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("casino")
        managers = self.guild.create_role(
            "Staff", permissions=discord.Permissions(manage_guild=True)
        )
        self.ann = self.member("Ann", roles=[managers])
        self.bob, self.cy = self.member("Bob"), self.member("Cy")

    def member(self, name, **options):
        self.members.append(self.guild.add_member(self.env.create_user(name), **options))
        return self.members[-1]

    async def restart(self):
        """Start a new bot on the same database. The old one gets no chance to save anything."""
        old, database = self.bot, self.database
        await self.env.restart_bot(await self.new_bot())
        await _stop(old, database)

    async def ask(self, who, command, /, **options):
        return await who.slash(self.channel, f"blackjack {command}", **options)

    async def manage(self, command, /, **options):
        return await self.ann.slash(self.channel, f"blackjack-admin {command}", **options)

    async def play(self, who, bet="100", cards=None, **options):
        """Use /blackjack play, and return the table's message."""
        if cards:
            self.cards.next(cards)
        result = await self.ask(who, "play", bet=bet, **options)
        assert not result.response.ephemeral, result.response.content
        return self.now(result.response)

    async def press(self, who, message, label):
        message = self.now(message, who)
        return await who.click(message, custom_id=buttons(message, enabled_only=False)[label])

    async def press_id(self, who, message, custom_id):
        """Press a button as it was, from a screen that has not caught up with the message."""
        stored = self.env.backend.get_message(self.channel.id, message.id)
        data = {"custom_id": custom_id, "component_type": 2}
        return await _component_interaction(who, stored, data)

    def download(self, result):
        """Return the name and bytes of the file that came with an answer."""
        (file,) = (result.followups[-1] if result.followups else result.response).attachments
        return file.filename, self.env.backend.cdn.get(file.url)

    def new_thread(self):
        self.env.backend.create_thread(self.channel.id, "side room", self.ann.id)
        return self.channel.threads[-1]

    async def bet(self, who, message, main="100", **others):
        """Bet through the form, by the id that Bet has whether or not the table shows it now."""
        _, _, at = buttons(self.now(message))["Join"].split(":", 2)
        form = await self.press_id(who, message, f"bj:bet:{at}")
        return await who.submit_modal(form, {"main": main, **others})

    async def balance(self, who):
        """Return what a member has in chips, or would start with, from the database."""
        request = Request(self.guild.id, self.channel.id, None, who.id, "", 0)
        return (await self.bot.casino.bank.preview(request)).balance / 100

    def now(self, message, viewer=None):
        """Return a message as it is now."""
        return next(m for m in self.channel.history(viewer=viewer) if m.id == message.id)

    def shows(self, message):
        return text(self.now(message))


@asynccontextmanager
async def open_club(url, art=False, workers=True, cards=None, browser=False):
    """Run a club, and audit its books at the end. For a `browser`, it keeps the real clock."""
    club = Club(url, art, workers, cards)
    with english_commands(), nullcontext() if browser else virtual_time_for_simcord():
        try:
            # SimCord sits out any timer that is shorter than this, and the bot has some of 10 s.
            async with simcord.run(await club.new_bot(), settle_timeout=9) as env:
                club.furnish(env)
                await env.settle()
                yield club
            assert (await club.database.read(audit)).problems == []
        finally:
            await _stop(club.bot, club.database)


async def _stop(bot, database):
    await bot.casino.close()
    await database.close()


async def _run_here(job, *args):
    return job(*args)


async def _no_art(*_, **__):
    pass
