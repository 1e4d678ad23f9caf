"""Running the host's commands beside an open casino, as from a second terminal."""

import asyncio
import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from bot.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


async def cutcard(url, *words, folder=None):
    out, err = StringIO(), StringIO()
    with (
        TemporaryDirectory() as no_dotenv,
        chdir(folder or no_dotenv),
        patch.dict(os.environ, DATABASE_URL=url),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        status = await asyncio.to_thread(main, [str(word) for word in words])
    return Ran(status, out.getvalue(), err.getvalue())
