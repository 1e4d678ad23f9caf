"""Trouble that is the host's to fix, not the user's: a database that is away, a dead worker."""

import logging

from bot.words import Text

log = logging.getLogger(__name__)
# A command such as `audit` sets up no log, and reports a fault itself. This stops a second copy.
log.addHandler(logging.NullHandler())


class Fault(Exception):
    """`message` is for the user whose request failed, and `cause` is for the host's log.

    It is not a Refusal, so that code which ignores refusals cannot hide it.
    """

    def __init__(self, message: Text, cause: object) -> None:
        super().__init__(message)
        self.message = message
        self.cause = cause


class FaultLog:
    """Logs a fault once when it starts and once when it ends, however often it is met between."""

    def __init__(self) -> None:
        self._failures: dict[str, int] = {}

    def failed(self, what: str, cause: object, with_trace: bool = False) -> None:
        """Note that `what`, such as "Writing to the database", has failed."""
        if what not in self._failures:
            trace = cause if isinstance(cause, Exception) and with_trace else None
            log.error("%s failed: %s", what, str(cause) or repr(cause), exc_info=trace)
        self._failures[what] = self._failures.get(what, 0) + 1

    def worked(self, what: str) -> None:
        if failures := self._failures.pop(what, 0):
            log.warning("%s works again. Attempts that failed: %d", what, failures)
