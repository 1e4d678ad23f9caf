from tests.cogs.conftest import no_errors_logged  # noqa: F401
