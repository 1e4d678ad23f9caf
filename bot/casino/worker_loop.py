"""The program that a worker process runs. It imports little, so that the process stays small.

It reads jobs from standard input and writes their outcomes to standard output, each as a pickle of
bytes, so that a job which cannot be unpickled does not spoil the ones after it.
"""

import ctypes
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

from bot.engine import Refusal


def work(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bot, which ends this process
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a thread for each core
    if hasattr(os, "nice"):
        os.nice(niceness)
    # Keep the bot's pipes out of reach of any library that prints, or that looks at its input.
    from_bot, to_bot = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(from_bot, requests), daemon=True).start()
    # glibc keeps freed memory, such as a chart's canvas, until it is asked to give it back.
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
    with suppress(OSError):  # the bot has gone
        while True:
            pickle.dump(_outcome(requests.get()), to_bot)
            to_bot.flush()
            if trim and requests.empty():
                trim(0)
    os._exit(0)


def _receive(from_bot: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """Queue the bot's requests. When the bot has gone, end the process, even during a job."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(from_bot))
    os._exit(0)


def _outcome(request: bytes) -> bytes:
    try:
        job, args, kwargs = pickle.loads(request)
        return pickle.dumps(("done", job(*args, **kwargs)))
    except Refusal as refusal:
        return pickle.dumps(("refused", refusal.message))
    except Exception:
        return pickle.dumps(("failed", traceback.format_exc()))


if __name__ == "__main__":
    work(niceness=int(sys.argv[1]))
