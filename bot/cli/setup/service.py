"""Starting the bot with its machine: a systemd user unit, a launchd agent or a scheduled task."""

import getpass
import os
import platform
import plistlib
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from bot.cli import _background as background
from bot.engine import Refusal


class Service(NamedTuple):
    """`file` describes the service to the system, and `content` is what it should hold."""

    file: Path
    content: bytes
    to_start: Sequence[str | Sequence[str]]  # commands. A string is split at its spaces
    to_stop: Sequence[str | Sequence[str]]
    starts: str  # completes "The bot starts …"
    log: str

    def install(self) -> None:
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_bytes(self.content)
        except OSError as error:
            raise Refusal(f"{self.file} cannot be written ({error.strerror}).") from None
        try:
            for command in self.to_start:
                _run(command)
        except Refusal as refusal:
            self.remove()
            raise Refusal(
                f"{refusal} So the bot will not start by itself. Fix that and run setup again, "
                "or start it with `cutcard run`. docs/hosting.md has more."
            ) from None

    def remove(self) -> None:
        for command in self.to_stop:
            with suppress(Refusal):  # it is not running, or was never started
                _run(command)
        self.file.unlink()


def _run(command: str | Sequence[str]) -> None:
    words = command.split() if isinstance(command, str) else command
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Refusal(f"{words[0]} cannot be run here ({error.strerror}).") from None
    if done.returncode:
        raise Refusal(f"`{' '.join(words)}` failed ({(done.stderr or done.stdout).strip()}).")


def of_this_machine() -> Service:
    describe = {"Darwin": launchd, "Windows": scheduled_task}.get(platform.system(), systemd)
    return describe(Path.cwd(), Path(sys.executable))


def systemd(folder: Path, python: Path) -> Service:
    program = str(python).replace("%", "%%")  # % starts one of systemd's placeholders
    unit = f"""\
[Unit]
Description=Cutcard, a blackjack bot for Discord

[Service]
WorkingDirectory={str(folder).replace("%", "%%")}
ExecStart="{program}" -m bot.cli run --wait
Restart=on-failure
RestartSec={background.RESTART_SECONDS}
RestartPreventExitStatus=2
# The bot ends its own workers.
KillMode=mixed

[Install]
WantedBy=default.target
"""
    # Without lingering, a user's services start at their login and end with it.
    lingers = Path("/var/lib/systemd/linger", getpass.getuser()).exists()
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return Service(
        settings / "systemd/user/cutcard.service",
        unit.encode(),
        to_start=[
            *([] if lingers else ["loginctl enable-linger"]),
            "systemctl --user daemon-reload",
            "systemctl --user enable --now cutcard",
        ],
        to_stop=["systemctl --user disable --now cutcard"],
        starts="whenever this machine does",
        log="journalctl --user-unit cutcard",
    )


def launchd(folder: Path, python: Path) -> Service:
    agent = {
        "Label": "cutcard",
        "ProgramArguments": [str(python), "-m", background.__name__],
        "WorkingDirectory": str(folder),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": background.RESTART_SECONDS,
    }
    file = Path.home() / "Library/LaunchAgents/cutcard.plist"
    return Service(
        file,
        plistlib.dumps(agent),
        to_start=[["launchctl", "load", "-w", str(file)]],
        to_stop=[["launchctl", "unload", str(file)]],
        starts="whenever you log in",
        log=str(folder / background.LOG),
    )


def scheduled_task(folder: Path, python: Path) -> Service:
    """The defaults would stop it on battery power, and after three days. pythonw has no window."""
    user = escape(f"{os.environ.get('USERDOMAIN', '.')}\\{getpass.getuser()}")
    task = f"""\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{user}</UserId></LogonTrigger></Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions>
    <Exec>
      <Command>{escape(str(python.with_name("pythonw.exe")))}</Command>
      <Arguments>-m {background.__name__}</Arguments>
      <WorkingDirectory>{escape(str(folder))}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"""
    file = Path.home() / "AppData/Local/cutcard-task.xml"
    return Service(
        file,
        task.encode("utf-16"),
        to_start=[
            ["schtasks", "/Create", "/F", "/TN", "Cutcard", "/XML", str(file)],
            "schtasks /Run /TN Cutcard",
        ],
        to_stop=["schtasks /End /TN Cutcard", "schtasks /Delete /F /TN Cutcard"],
        starts="whenever you log in",
        log=str(folder / background.LOG),
    )
