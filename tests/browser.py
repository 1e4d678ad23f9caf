"""How tests start Chromium: the one on PATH, able to reach this machine only."""

import shutil

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")
