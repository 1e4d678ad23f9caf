"""What runs inside a worker process. It imports little, so that the process stays small."""

import ctypes
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from bot.engine.refusal import Refusal


def work(pipe: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bot, which stops us
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a thread for each core
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # glibc keeps freed memory, such as a chart's canvas, until it is asked to give it back.
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
    with suppress(EOFError, OSError):  # the bot has gone
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))
            if trim and not pipe.poll():
                trim(0)


def _answer(request: bytes) -> bytes:
    try:
        job, args, kwargs = pickle.loads(request)
        return pickle.dumps(("done", job(*args, **kwargs)))
    except Refusal as refusal:
        return pickle.dumps(("refused", refusal.message))
    except Exception:
        return pickle.dumps(("failed", traceback.format_exc()))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
