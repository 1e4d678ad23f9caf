"""What `run` and `doctor` tell a host whose bot cannot log in to Discord."""

import platform

import aiohttp
import discord

HOW_TO_GET_A_TOKEN = (
    "DISCORD_TOKEN is not set. Run `cutcard setup`, which says where to get one, and saves it."
)
REJECTED = (
    "Discord rejected DISCORD_TOKEN. Press Reset Token on your application's Bot page, and save the"
    " new one with `cutcard setup`, or wherever you keep the bot's settings."
)
_BANNED = (
    "Discord has banned this machine's internet address for a while, for too many requests. On a"
    " shared host, other customers' bots can cause that. The token is fine, and a new one"
    " will not help. Wait, or if it keeps happening, ask your host for another address."
)
_BAN_SECONDS, _LONGEST_BAN_SECONDS = 600, 3600
_MACOS_CERTIFICATES = (
    "Python for macOS comes without certificates. In Finder, open Applications and then your Python"
    " folder, and double-click Install Certificates.command. If you have, check the date."
)
_CERTIFICATES = (
    "Check this machine's date, update its certificates (on Linux, the ca-certificates package),"
    " and see whether an antivirus program or a proxy inspects HTTPS."
)


def ban_seconds(error: BaseException | None) -> int:
    """Return how long to wait if Cloudflare has banned this address, or else 0."""
    if not isinstance(error, discord.HTTPException) or error.status != 429:
        return 0
    if "Via" in (headers := error.response.headers):  # it is one of Discord's own rate limits
        return 0
    asked = headers.get("Retry-After", "")
    return min(int(asked) + 1, _LONGEST_BAN_SECONDS) if asked.isdecimal() else _BAN_SECONDS


def unreachable(error: Exception) -> str:
    if ban_seconds(error):
        return _BANNED
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", error.certificate_error)
        mend = _MACOS_CERTIFICATES if platform.system() == "Darwin" else _CERTIFICATES
        return f"Discord's certificate cannot be checked ({why}). {mend}"
    why = str(error) or "no answer"
    if isinstance(error, discord.HTTPException):
        why = f"HTTP status {error.status}"
    return f"Discord cannot be reached ({why}). Check the network and try again."
