"""Hiding passwords and tokens in whatever the program prints or logs."""

import re
from collections.abc import Collection, Iterable
from itertools import product
from urllib.parse import unquote

HIDDEN = "[hidden]"
_LONGEST_WORD = 15
# Each pattern's group is the secret. A URL that was taken for a file's path has only one slash.
_PASSWORDS = r"\w://?[^\s:/@]*:(\S+)@", r"(?i)password=([^&\s]+)"
_BOT_TOKEN = r"(?<![\w-])([\w-]{20,}\.[\w-]{5,}\.[\w-]{20,})"


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Hide these secrets, and anything else that has the form or the place of one."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", HIDDEN, text)
    for pattern in (*_PASSWORDS, _BOT_TOKEN):
        text = re.sub(pattern, lambda found: HIDDEN.join(found[0].rsplit(found[1], 1)), text)
    return text


def redact_arguments(text: str, arguments: Collection[str]) -> str:
    """Hide a command line's secrets in its error, which may quote only an argument's start."""
    text = redact(text, passwords_in(*arguments))
    for pattern, argument in product((*_PASSWORDS, _BOT_TOKEN), arguments):
        if found := re.search(pattern, argument):
            before, secret = argument[found.start() : found.start(1)], found[1]
            for length in range(len(secret), 0 if before else _LONGEST_WORD, -1):
                start = re.escape(secret[:length])
                text = re.sub(f"(?i)(?<={re.escape(before)}){start}", HIDDEN, text)
    return text


def passwords_in(*urls: str) -> set[str]:
    """Return the passwords of these URLs, for `redact` to hide wherever they appear.

    One that is a plain word or number, such as `cutcard`, is left out: hiding it in ordinary
    sentences would garble them, and give it away. It is still hidden in a URL.
    """
    found = [p for url in urls for p in re.findall(r"://[^:/@]*:(.+)@", url)]
    found += [p for url in urls for p in re.findall(r"[?&](?:ssl)?password=([^&]+)", url)]
    return {
        password
        for password in (*found, *map(unquote, found))
        if len(password) > _LONGEST_WORD or not (password.isalpha() or password.isdigit())
    }
