"""`cutcard demo --language`."""

from bot.cli.demo import server
from bot.words import language
from tests.simulated import buttons, text


async def test_the_welcome_names_buttons_as_the_demos_language_does(tmp_path, monkeypatch):
    furnish, shown = server._furnish, []

    async def watched(*args):
        channel, players = await furnish(*args)
        shown.extend(channel.history())
        return channel, players

    monkeypatch.setattr(server, "_furnish", watched)
    async with server.open_demo(tmp_path, language("de")):
        *_, post, announcement, welcome = shown
        assert all(words in text(post) for words in ("Gestern an den Tischen", "Dan", "Eve"))
        assert list(buttons(announcement)) == ["Spielen"]
        assert "**Spielen**" in welcome.content
