"""A manager's private message, worked as a user would: by its labels and placeholders."""

from tests.cogs.watched import Watched
from tests.simulated import private


class Panel(Watched):
    def __init__(self, club, opened, who=None):
        message = opened.followups[-1] if opened.followups else opened.response
        super().__init__(club, who or club.ann, message)

    def menu(self, placeholder):
        controls = [control for row in self.message.components for control in row.children]
        (menu,) = [c for c in controls if placeholder in (getattr(c, "placeholder", "") or "")]
        return menu

    async def press(self, label):
        return await self.who.click(self.message, label=label)

    async def refusal(self, label):
        return private(await self.press(label))

    async def choose(self, placeholder, *values):
        menu = self.menu(placeholder)
        return await self.who.select(self.message, values, custom_id=menu.custom_id)

    async def fill(self, label, **changes):
        """Open a form, change some of its fields and submit it."""
        form, values = await self.press(label), {}
        for field in (row["component"] for row in form.modal["components"]):
            name, options = field["custom_id"], field.get("options")
            if options:
                (default,) = [option["value"] for option in options if option.get("default")]
                values[name] = [changes.pop(name, default)]
            else:
                values[name] = changes.pop(name, field.get("value"))
        assert not changes, "the form has no such field"
        return await self.who.submit_modal(form, values)


async def setup(club):
    return Panel(club, await club.manage("setup"))


async def upload(club, content, name="balances.csv"):
    return Panel(club, await club.manage("import", file=(name, content.encode())))
