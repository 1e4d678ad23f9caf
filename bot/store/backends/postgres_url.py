"""Reading a PostgreSQL URL as hosting services and other clients write it.

asyncpg sends any parameter that it does not know to the server, which then refuses to connect.
So other clients' parameters are translated or dropped here, and never into something less safe.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from bot.engine import Refusal

# These tune another client's pool, cache or patience.
_TUNING = re.compile(
    r"(connect|pool|socket|login)_?timeout|keepalives(_\w+)?|pool_\w+|connection_limit|pgbouncer"
    r"|(prepared_)?statement_cache_size|prepare_?threshold|fallback_application_name"
    r"|applicationname|supa|uselibpqcompat|sslcompression|sslsni"
)
_SCHEMA = ("schema", "currentschema", "search_path")
_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")  # weakest first
_SAME_AS_MODE = {
    ("ssl", "true"): "verify-full",
    ("ssl", "1"): "verify-full",
    ("ssl", "false"): "disable",
    ("ssl", "0"): "disable",
    ("requiressl", "1"): "require",
    ("sslaccept", "strict"): "verify-full",
    **{(name, "no-verify"): "require" for name in ("ssl", "sslmode")},
    **{(name, mode): mode for name in ("ssl", "sslmode") for mode in _MODES},
}
_NO_DEMAND = {
    *((name, how) for name in ("channel_binding", "gssencmode") for how in ("disable", "prefer")),
    ("requiressl", "0"),
    ("sslaccept", "accept_invalid_certs"),
}
# asyncpg honours these, but not together with the system's certificate authorities.
_TLS_DETAILS = (
    *("sslcert", "sslkey", "sslpassword", "sslcrl"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
)
_ABOUT_SAFETY = re.compile(r"(ssl|gssenc|require|channel_?binding)\w*")


@dataclass(frozen=True)
class Target:
    """Where to connect, and how."""

    url: str = field(repr=False)  # as asyncpg reads it
    search_path: str | None
    uses_system_authorities: bool  # to check the server's certificate and name
    wanted_channel_binding: bool


def plain_url(text: str) -> str | None:
    """Drop a driver's name, or a `psql` command around the URL. None: it is not PostgreSQL's."""
    text = re.sub(r"""^psql\s+['"]?(.*?)['"]?$""", r"\1", text.strip())
    found = re.fullmatch(r"(?is)(?:jdbc:)?(postgres(?:ql)?)(?:\+\w+)?://(.*)", text)
    return f"{found[1].lower()}://{found[2]}" if found else None


def read_url(url: str, setting: str) -> Target:
    """Refuse a demand that cannot be met, naming `setting`. Raise ValueError for a broken URL."""
    address, _, query = url.partition("?")
    kept: dict[str, str] = {}
    modes, search_path, binding = [], None, False
    for written, value in parse_qsl(query.strip("&"), strict_parsing=True):
        name = written.lower()
        pair = name, value.lower().replace("_", "-") if name in ("ssl", "sslmode") else value
        if pair in _SAME_AS_MODE:
            modes.append(_SAME_AS_MODE[pair])
        elif pair == ("channel_binding", "require"):
            # asyncpg has none. Checking the certificate also keeps out a server in the middle.
            binding = True
            modes.append("verify-full")
        elif name in _SCHEMA:
            search_path = '"' + value.replace('"', '""') + '"' if name == "schema" else value
        elif pair in _NO_DEMAND or _TUNING.fullmatch(name):
            continue
        elif name in (*_TLS_DETAILS, "sslrootcert", "sslnegotiation"):
            kept[name] = value
        elif _ABOUT_SAFETY.fullmatch(name):
            raise Refusal(
                f"Cutcard cannot do what {name} asks for in {setting}, and will not connect less "
                "safely. Remove it, and use sslmode=verify-full or sslmode=require."
            )
        else:
            kept[written] = value
    if modes:
        kept["sslmode"] = max(modes, key=_MODES.index)
    system = _needs_system_authorities(kept)
    if system:
        if details := [name for name in _TLS_DETAILS if _given(kept, name)]:
            raise Refusal(f"With {details[0]}, {setting} also needs sslrootcert= and a file.")
        kept.pop("sslrootcert", None)
    for name in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
        if name in kept and not os.access(kept[name], os.R_OK):
            raise Refusal(f"The file that {name} names in {setting} cannot be read.")
    return Target(f"{address}?{urlencode(kept)}", search_path, system, binding)


def _needs_system_authorities(parameters: dict[str, str]) -> bool:
    if authorities := _given(parameters, "sslrootcert"):
        return authorities == "system"
    usual_file = Path("~/.postgresql/root.crt")
    has_own = os.access(os.path.expanduser(usual_file), os.R_OK)  # noqa: PTH111 - never raises
    return _given(parameters, "sslmode") in ("verify-ca", "verify-full") and not has_own


def _given(parameters: dict[str, str], name: str) -> str | None:
    return parameters.get(name) or os.environ.get(f"PG{name.replace('_', '').upper()}")
