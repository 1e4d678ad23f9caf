"""A person at Discord's client. What that client would not let them do raises at once."""

from tests.loopback import payloads
from tests.loopback.interaction import COMMAND, COMPONENT, MODAL_SUBMIT, Interaction
from tests.loopback.limits import BUTTON, GROUP, LABEL, ROW, STRING_SELECT, SUBCOMMAND, TEXT_INPUT
from tests.loopback.screen import Button, Message, Picture, walk
from tests.loopback.world import Channel, Role

OPTION_TYPES = {3: str, 4: int, 5: bool, 10: int | float}


class User:
    """A member of every server. `ephemeral` lists the messages that only they were shown."""

    def __init__(self, user_id, name, permissions, bot):
        self.id, self.name, self.bot = user_id, name, bot
        self.permissions = payloads.EVERYONE | permissions
        self.locale = "en-US"
        self.has_installed = False  # the app, on their own account
        self.uses_own_install = False  # even in a server that has the app
        self.ephemeral = []

    def __repr__(self):
        return f"<User {self.name}>"

    def payload(self):
        return payloads.user(self.id, self.name, bot=self.bot)

    def say(self, channel: Channel, text: str = "hello") -> Message:
        return channel.post(Picture(text), author=self)

    def command(self, channel: Channel, name: str, /, **options) -> Interaction:
        """Run a registered command, such as `command(channel, "blackjack play", bet="100")`.

        Its default permissions do not stop anyone, since a server can override them.
        """
        path, entries = [], channel.world.commands
        for word in name.removeprefix("/").split():
            entry = next((entry for entry in entries if entry["name"] == word), None)
            if entry is None:
                raise LookupError(f"/{name}: no {word!r} among {[e['name'] for e in entries]}")
            path.append(entry)
            entries = entry.get("options", [])
        if any(entry["type"] in (SUBCOMMAND, GROUP) for entry in entries):
            raise LookupError(f"/{name} needs a subcommand")
        self._check_offered(path[0], channel.guild)
        resolved = {}
        sent = _options(entries, options, resolved)
        for entry in reversed(path[1:]):
            sent = [{"type": entry["type"], "name": entry["name"], "options": sent}]
        data = {"id": path[0]["id"], "name": path[0]["name"], "type": 1, "options": sent}
        if resolved:
            data["resolved"] = resolved
        return Interaction(self, channel, COMMAND, name, data)

    def press(self, message: Message, button: str | Button = "", *, custom_id="") -> Interaction:
        """Press by label, or by a `Button` or `custom_id` that the message need no longer have.

        Either way the event carries the message as it is now, as Discord's does.
        """
        if not custom_id:
            custom_id = (message.button(button) if isinstance(button, str) else button).custom_id
        return self._use(message, {"component_type": BUTTON, "custom_id": custom_id})

    def choose(self, message: Message, *values: str) -> Interaction:
        """Pick from the menu that offers these values."""
        for part in walk(message.picture.components):
            offered = {option["value"] for option in part.get("options", ())}
            if offered and offered >= set(values) and not part.get("disabled"):
                data = {"component_type": STRING_SELECT, "custom_id": part["custom_id"]}
                return self._use(message, data | {"values": values})
        raise LookupError(f"no menu offers {values}")

    def submit(self, opened: Interaction, values: str | dict | None = None) -> Interaction:
        """Fill in the modal that `opened` showed. The rest of its inputs keep their defaults.

        `values` is the first input's text, or maps labels or custom_ids to texts.
        """
        if opened.modal is None or opened.user is not self:
            raise LookupError(f"{opened!r} showed {self.name} no modal")
        left = {None: values} if isinstance(values, str) else dict(values or {})
        filled = []
        for outer in opened.modal["components"]:
            entry = {"type": outer["type"], "id": outer["id"]}
            if outer["type"] == ROW:
                entry["components"] = [_fill(part, part, left) for part in outer["components"]]
            elif outer["type"] == LABEL:
                entry["component"] = _fill(outer["component"], outer, left)
            filled.append(entry)
        if left:
            raise LookupError(f"the modal has no input {list(left)}")
        data = {"custom_id": opened.modal["custom_id"], "components": filled}
        title = opened.modal["title"]
        return Interaction(self, opened.channel, MODAL_SUBMIT, title, data, opened.source)

    def _check_offered(self, command, guild):
        context = 0 if guild.id else 1 if guild.has_commands else 2
        installed = guild.has_commands or (self.has_installed and 1 in command["integration_types"])
        if context not in (command["contexts"] or (0, 1, 2)) or not (installed or guild.id):
            raise LookupError(f"/{command['name']} is not offered to {self.name} here")

    def _use(self, message, data):
        if message.viewer not in (None, self):
            raise LookupError(f"{self.name} cannot see {message!r}")
        return Interaction(self, message.channel, COMPONENT, data["custom_id"], data, message)


def _options(declared, given, resolved):
    by_name = {option["name"]: option for option in declared}
    required = {option["name"] for option in declared if option.get("required")}
    if not required <= given.keys() <= by_name.keys():
        raise LookupError(f"got {list(given)}; takes {list(by_name)} and needs {sorted(required)}")
    return [
        {"name": name, "type": by_name[name]["type"], "value": _value(by_name[name], v, resolved)}
        for name, v in given.items()
    ]


def _value(option, value, resolved):
    if option["type"] in (6, 9) and isinstance(value, User):
        resolved.setdefault("users", {})[str(value.id)] = value.payload()
        resolved.setdefault("members", {})[str(value.id)] = payloads.member(value.permissions)
        return str(value.id)
    if option["type"] == 7 and isinstance(value, Channel):
        channel = payloads.channel(value) | {"permissions": str(payloads.EVERYONE)}
        resolved.setdefault("channels", {})[str(value.id)] = channel
        return str(value.id)
    if option["type"] == 8 and isinstance(value, Role):
        resolved.setdefault("roles", {})[str(value.id)] = value.payload()
        return str(value.id)
    if option["type"] == 11:  # an attachment object, whose `url` the caller serves
        resolved.setdefault("attachments", {})[value["id"]] = value
        return value["id"]
    if not isinstance(value, OPTION_TYPES.get(option["type"], ())):
        fits = False
    elif option.get("choices"):
        fits = any(choice["value"] == value for choice in option["choices"])
    elif isinstance(value, str):
        fits = option.get("min_length", 1) <= len(value) <= option.get("max_length", 6000)
    else:
        fits = option.get("min_value", 1 - 2**53) <= value <= option.get("max_value", 2**53 - 1)
    if not fits:
        raise ValueError(f"Discord would not send {value!r} for {option}")
    return value


def _fill(part, labelled, left):
    entry = {"type": part["type"], "id": part["id"], "custom_id": part["custom_id"]}
    keys = [key for key in (part["custom_id"], labelled.get("label"), None) if key in left]
    if part["type"] != TEXT_INPUT:
        defaults = [option["value"] for option in part.get("options", ()) if option.get("default")]
        return entry | {"values": [left.pop(keys[0])] if keys else defaults}
    text = left.pop(keys[0]) if keys else part.get("value") or ""
    fits = (part.get("min_length") or 1) <= len(text) <= (part.get("max_length") or 4000)
    if not fits and (text or part.get("required", True)):
        raise ValueError(f"Discord would not send {text!r} for {part}")
    return entry | {"value": text}
