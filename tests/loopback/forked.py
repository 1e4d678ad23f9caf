"""Starting bots by forking a process that has imported the bot and read its translations.

That is nine tenths of the work of a start. Each bot is still a process of its own, which runs
`cutcard` from its first line. The process that forks them ends with the one that started it.
"""

import asyncio
import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
from functools import cache
from importlib import import_module

from tests.loopback import launch
from tests.loopback.process import ROOT, BotProcess


class ForkedBot(BotProcess):
    async def _spawn(self):
        (output, theirs), (news, their_news) = socket.socketpair(), socket.socketpair()
        with theirs, their_news:
            socket.send_fds(_forker(), [b"."], [theirs.fileno(), their_news.fileno()])
        child = _Child(*[await asyncio.open_connection(sock=end) for end in (output, news)])
        await child.start([self._arguments, os.fspath(self._cwd), self.env])
        return child


class _Child:
    """As much of `asyncio.subprocess.Process` as `BotProcess` uses."""

    returncode = None

    def __init__(self, output, news):
        (self.stdout, self._output), (self._news, self._orders) = output, news

    async def start(self, order):
        self._orders.write(json.dumps(order).encode() + b"\n")
        self.pid = int(await self._news.readline())
        self._ending = asyncio.create_task(self._note_end())

    async def wait(self):
        await asyncio.shield(self._ending)

    def send_signal(self, number):
        os.kill(self.pid, number)

    async def _note_end(self):
        self.returncode = int(await self._news.readline())
        self._orders.close()


@cache
def _forker():
    ours, theirs = socket.socketpair()
    with theirs:
        # A bot inherits what Python has noted of its output, which must not seem to be a file.
        command = [sys.executable, "-um", __name__]
        process = subprocess.Popen(command, cwd=ROOT, stdin=theirs, stdout=subprocess.PIPE)
    atexit.register(process.wait)
    atexit.register(ours.close)  # which runs first, and ends it
    return ours


def _preload():
    from bot.store.shares import features
    from bot.words import language, msg

    for module in ("bot.cli.run", "uvloop", *(f"{feature}.cog" for feature in features())):
        import_module(module)
    for locale in import_module("discord").Locale:
        language(locale)(msg("Hit"))
    gc.freeze()


def _fork_on_request():
    """Return only in a new bot, with its order. Its parent reports its id and its exit status."""
    signal.signal(signal.SIGCHLD, lambda *_: os.wait())  # so that those parents leave no zombies
    with socket.socket(fileno=os.dup(0)) as requests:
        while (ends := socket.recv_fds(requests, 1, 2)[1]) and os.fork():
            for end in ends:
                os.close(end)
    if not ends:
        sys.exit()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    output, news = ends
    with socket.socket(fileno=news) as asker, asker.makefile() as orders:
        order = json.loads(orders.readline())
        if pid := os.fork():
            os.close(output)
            asker.send(b"%d\n" % pid)
            asker.send(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            os._exit(0)
    for stream, source in enumerate((os.open(os.devnull, os.O_RDONLY), output, output)):
        os.dup2(source, stream)
    os.close(output)
    return order


if __name__ == "__main__":
    _preload()
    sys.argv[1:], folder, settings = _fork_on_request()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(settings)
    launch.main()
