"""Real worker processes that die, hang and fail."""

import asyncio
import os
import signal
import subprocess
import sys
import time

import pytest

from bot.casino.clock import Clock
from bot.casino.workers import Worker
from bot.engine.refusal import Refusal
from bot.store.faults import Fault

# Run by `exec` in the worker: a result that is cut off, as by the out-of-memory killer.
DIE_WHILE_ANSWERING = """
import os, pickle
def half(outcome, pipe):
    os.write(pipe.fileno(), pickle.dumps(outcome)[:-5])
    os._exit(9)
pickle.dump = half
"""

# A bot whose worker says when it has begun a long job.
BUSY_BOT = """
import asyncio
from bot.casino.workers import Clock, Worker
job = "import time; print('busy', flush=True); time.sleep(60)"
asyncio.run(Worker(Clock(lambda: 0), 1, 0, 60).run(exec, job))
"""


@pytest.fixture
async def worker():
    worker = Worker(Clock(lambda: 0), most_waiting=2000, niceness=0, seconds=60)
    yield worker
    worker.stop()


async def test_a_death_halfway_through_a_result_fails_that_job_alone(worker, caplog):
    await worker.run(exec, DIE_WHILE_ANSWERING, {})  # takes effect from the next answer
    jobs = [worker.run(abs, -n) for n in range(200)]
    first, *rest = await asyncio.gather(*jobs, return_exceptions=True)
    assert isinstance(first, Fault)
    assert rest == list(range(1, 200))
    assert [record.levelname for record in caplog.records] == ["ERROR", "WARNING"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot stop a process")
async def test_a_hung_worker_is_replaced_and_a_cancelled_jobs_result_goes_to_nobody(worker, caplog):
    hung = await worker.run(os.getpid)
    os.kill(hung, signal.SIGSTOP)
    worker._seconds = 0.05
    with pytest.raises(Fault):
        await worker.run(len, bytes(2_000_000))  # more than a pipe holds, so sending hangs too
    assert "no answer in 0.05 seconds" in caplog.text
    worker._seconds = 60
    assert await worker.run(os.getpid) != hung
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(worker.run(time.sleep, 30), 0.05)
    assert await worker.run(abs, -3) == 3


async def test_a_job_that_fails_is_a_fault_logged_once_and_a_refusal_stays_one(
    worker, caplog, tmp_path
):
    process = await worker.run(os.getpid)
    for _ in range(2):
        with pytest.raises(Fault):
            await worker.run(os.mkdir, tmp_path / "no" / "cache")
        assert await worker.run(os.getpid) == process
    (logged,) = caplog.records
    assert "FileNotFoundError" in logged.getMessage()
    with pytest.raises(Refusal, match="No"):
        await worker.run(exec, "from bot.engine.refusal import *; raise Refusal('No')", {})


def test_a_worker_in_the_middle_of_a_job_ends_with_a_killed_bot():
    with subprocess.Popen([sys.executable, "-c", BUSY_BOT], stderr=subprocess.PIPE) as bot:
        assert bot.stderr.readline().strip() == b"busy"
        bot.kill()
        assert bot.communicate(timeout=30) == (None, b"")  # the worker shares this pipe


async def test_a_shared_job_runs_once_goes_ahead_of_the_queue_and_is_tried_again_if_it_failed(
    worker, tmp_path
):
    queue = [asyncio.create_task(worker.run(time.monotonic_ns)) for _ in range(50)]
    gives_up = asyncio.create_task(worker.shared(time.monotonic_ns))
    await asyncio.sleep(0)
    gives_up.cancel()
    (shared,) = set(await asyncio.gather(*[worker.shared(time.monotonic_ns) for _ in range(300)]))
    assert sum(ran < shared for ran in await asyncio.gather(*queue)) <= 2
    assert await worker.shared(time.monotonic_ns) == shared

    with pytest.raises(Fault):
        await worker.shared(os.listdir, tmp_path / "later")
    (tmp_path / "later").mkdir()
    assert await worker.shared(os.listdir, tmp_path / "later") == []
