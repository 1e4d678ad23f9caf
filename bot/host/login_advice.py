"""What `run` and `doctor` tell a host whose bot cannot log in to Discord."""

import platform

import aiohttp
import discord

HOW_TO_GET_A_TOKEN = (
    "DISCORD_TOKEN is not set. Create an application at https://discord.com/developers/applications,"
    " press Reset Token on its Bot page, and save DISCORD_TOKEN=<the token> in a file named .env."
)
REJECTED = (
    "Discord rejected DISCORD_TOKEN. Press Reset Token on your application's Bot page, and save the"
    " new one in .env. The client secret and the public key are not the token."
)
_MACOS_CERTIFICATES = (
    "Python for macOS comes without certificates. In Finder, open Applications and then your Python"
    " folder, and double-click Install Certificates.command. If you have, check the date."
)
_CERTIFICATES = (
    "Check this machine's date, update its certificates (on Linux, the ca-certificates package),"
    " and see whether an antivirus program or a proxy inspects HTTPS."
)


def unreachable(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", error.certificate_error)
        mend = _MACOS_CERTIFICATES if platform.system() == "Darwin" else _CERTIFICATES
        return f"Discord's certificate cannot be checked ({why}). {mend}"
    why = str(error) or "no answer"
    if isinstance(error, discord.HTTPException):
        why = f"HTTP status {error.status}"
    return f"Discord cannot be reached ({why}). Check the network and try again."
