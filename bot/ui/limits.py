"""Discord's limits on a message. Those on text are in characters: see `text.length`."""

CONTENT = 2000
DESCRIPTION = 4096
FIELD = 1024  # a field's value
EMBED = 6000  # all of an embed's text together
SELECT_OPTIONS = 25
FORM_FIELDS = 5
