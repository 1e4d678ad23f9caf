"""Opening a PostgreSQL session, directly or through a pooler that leaves it ours alone."""

import asyncio
import logging
import ssl
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import asyncpg

from bot.engine import Refusal
from bot.store.backends.postgres_url import Target, read_url
from bot.store.database import Unreachable

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 5
LOST = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
)
# Set once connected, because PgBouncer refuses them as startup parameters.
_SETTINGS = {
    "synchronous_commit": "on",
    "lock_timeout": "2s",
    # If the bot's machine goes silent, the server frees its locks after about 20 seconds.
    "tcp_keepalives_idle": "5",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
_POOLER_TRIALS = 3


async def first_session(url: str, setting: str) -> tuple[Target, "Connection"]:
    """Connect, or else tell the host what to fix in `setting`."""
    try:
        target = read_url(url, setting)
        connection = await open_session(target, checked_as=setting)
    except ssl.SSLCertVerificationError as error:
        raise Refusal(
            f"PostgreSQL's certificate cannot be trusted ({error.verify_message}). Download your "
            f"provider's CA certificate, and add sslrootcert= and that file to {setting}. Or, to "
            "encrypt without checking who answers, put only sslmode=require after its ?."
        ) from None
    except (ValueError, OverflowError, IndexError, asyncpg.ClientConfigurationError):
        # The library's own message can quote a piece of the password.
        raise Refusal(
            f"{setting} is not of the form postgresql://user:password@host:5432/database. "
            "Percent-encode any @, /, # or ? in the password."
        ) from None
    except (*LOST, asyncpg.PostgresError) as error:
        raise (Unreachable if isinstance(error, LOST) else Refusal)(
            f"PostgreSQL cannot be reached ({str(error) or 'no answer'}). Check {setting}."
        ) from None
    if target.wanted_channel_binding:
        log.warning(
            "%s asks for channel binding, which Cutcard's driver lacks. The server's certificate "
            "and name were checked in its place. To ask for just that, write sslmode=verify-full.",
            setting,
        )
    return target, connection


async def open_session(target: Target, checked_as: str | None = None) -> "Connection":
    """Connect. Given the name of the URL's setting, also check where that URL leads."""
    settings = _SETTINGS | ({"search_path": target.search_path} if target.search_path else {})
    connection = await _connect(target)
    try:
        if checked_as:
            await _refuse_shared_sessions(connection, target, checked_as)
        async with asyncio.timeout(PATIENCE_SECONDS):
            await connection.executemany("SELECT set_config($1, $2, false)", settings.items())
            if checked_as and not await connection.fetchval("SELECT current_schema()"):
                raise Refusal(f"The schema that {checked_as} leads to does not exist. Create it.")
    except BaseException:
        connection.terminate()
        raise
    return connection


async def is_listening(target: Target) -> bool:
    """Say whether the server's port is open. Nothing is sent, so this wakes no database."""
    try:
        address = urlsplit(target.url)
        opening = asyncio.open_connection(address.hostname or "", address.port or 5432)
        _, writer = await asyncio.wait_for(opening, PATIENCE_SECONDS)
    except (OSError, ValueError):  # a local socket, or a list of servers, counts as closed too
        return False
    writer.close()
    return True


async def _connect(target: Target) -> "Connection":
    return await asyncpg.connect(
        target.url,
        ssl=target.uses_system_authorities or None,  # None leaves it to the URL
        timeout=PATIENCE_SECONDS,
        server_settings={"application_name": "cutcard"},
    )


async def _refuse_shared_sessions(ours: "Connection", target: Target, setting: str) -> None:
    """Refuse a pooler in transaction mode, which would share our shards' locks with others.

    It shows itself by giving two clients the same server process, or one client two of them.
    """
    own_process = await _server_process(ours)
    if own_process == ours.get_server_pid():
        return  # a pooler greets its clients with a made-up number, so there is none
    other = await _connect(target)
    try:
        seen = [
            await _server_process(connection)
            for connection in (other, other, ours) * _POOLER_TRIALS
        ]
    except TimeoutError:
        raise Refusal(
            f"The pooler that {setting} names has no second connection free. Allow two for each "
            "Cutcard process, and two more for commands such as `audit`."
        ) from None
    finally:
        await other.close(timeout=1)
    if seen[0] == own_process or seen != [seen[0], seen[0], own_process] * _POOLER_TRIALS:
        raise Refusal(
            f"{setting} names a pooler in transaction mode, through which two copies of Cutcard "
            "could deal at the same tables. Use your provider's direct or session-mode URL (on "
            "Neon, the one without -pooler), or set PgBouncer's pool_mode to session."
        )


async def _server_process(connection: "Connection") -> int:
    """Ask without leaving anything behind, as the session may be somebody else's next."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        await connection.execute("BEGIN")
        statement = await connection.prepare("SELECT pg_backend_pid()", name="")
        process: int = await statement.fetchval()
        await connection.execute("COMMIT")
    return process
