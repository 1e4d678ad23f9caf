"""How tests start Chromium: the one on PATH, able to reach this machine only."""

import shutil

# What looks for services, and the browser's own pages, which cost a fifth of a test's CPU.
_UNUSED = (
    *("MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "Translate", "PaintHolding"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton"),
    *("InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
)
OFFLINE = [
    f"--disable-features={','.join(_UNUSED)}",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")
