import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from bot.cli import main

QUICK = "--rule", "max_hands=1"  # most of the time for a chart goes into its splits


def figures(capsys, *words):
    assert main(["simulate", "--json", *QUICK, *words]) == 0
    out, err = capsys.readouterr()
    assert not err  # no progress bar, as this is no terminal
    return json.loads(out)


def test_the_reported_seed_repeats_a_run(capsys):
    first = figures(capsys, "--rounds", "0.2k")
    again = figures(capsys, "--rounds", "200", "--seed", str(first["seed"]))
    assert first.pop("rounds_per_second") > 0
    del again["rounds_per_second"]
    assert first == again
    assert first["rounds"] == 200
    assert first["standard_error_pct"] > 0


def test_one_round_has_no_standard_error(capsys):
    assert main(["simulate", "--rounds", "1", *QUICK]) == 0
    out = capsys.readouterr().out
    assert "House edge" in out
    assert "±" not in out


@pytest.mark.parametrize("rounds", ["0", "-5", "1.5", "1,00,0", "half", "lots", "", "1e99"])
def test_a_bad_number_of_rounds_is_refused(capsys, rounds):
    assert main(["simulate", f"--rounds={rounds}"]) == 2
    assert "--rounds takes a whole number from 1" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="needs a terminal and process groups")
def test_a_terminal_gets_a_bar_and_ctrl_c_leaves_no_worker():
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "bot.cli", "simulate", "--rounds", "100,000,000", *QUICK]
    with subprocess.Popen(
        command,
        stderr=terminal,
        start_new_session=True,
        # A test run in the background inherits an ignored Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"k/100M" not in shown:
                shown += os.read(screen, 4096)
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(30) == 130
            # Reading fails once no process has the terminal open.
            os.set_blocking(screen, False)
            for _ in range(600):
                try:
                    shown += os.read(screen, 4096)
                except BlockingIOError:
                    time.sleep(0.05)
                except OSError:
                    break
            else:
                pytest.fail("a worker outlived the command")
            assert b"Traceback" not in shown
        finally:
            os.close(screen)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
