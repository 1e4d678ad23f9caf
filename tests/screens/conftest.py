from tests.cogs.conftest import _fonts_listed, no_errors_logged  # noqa: F401
