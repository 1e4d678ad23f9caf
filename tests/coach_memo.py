"""Sharing the coach's costliest sums between pytest's processes, for the length of one run.

They are pure functions. Whichever process first needs a result works it out with the real code.
"""

import hashlib
import os
import pickle
import threading

from bot.coach import openings


def share_in(folder):
    folder.mkdir(exist_ok=True)
    for name in "solve", "split_gain":
        setattr(openings, name, _remembering(getattr(openings, name), folder))


def _remembering(function, folder):
    def remembered(*arguments, **options):
        call = pickle.dumps((function.__name__, arguments, options))
        file = folder / hashlib.sha256(call).hexdigest()
        if file.exists():
            return pickle.loads(file.read_bytes())
        result = function(*arguments, **options)
        draft = file.with_suffix(f".{os.getpid()}.{threading.get_ident()}")
        draft.write_bytes(pickle.dumps(result))
        draft.replace(file)
        return result

    return remembered
