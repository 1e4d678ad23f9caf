"""Draw scenes into screens/, or renew their snapshots. tests/screens/stage.py explains scenes."""

import argparse
import asyncio
from contextlib import nullcontext
from pathlib import Path

import pytest

from bot.host.logs import quieten_discord
from bot.words import ENGLISH, LANGUAGES, language
from tests.browser import chromium
from tests.loopback.unguarded import switch_off_guard
from tests.screens.camera import draw, open_page
from tests.screens.sheet import sheets
from tests.screens.snapshots import FOLDER, path_of, snapshot
from tests.screens.stage import open_stage, scenes, screens
from tests.words.retelling import Retelling, draw_pictures_in

PICTURES = Path(__file__).parents[2] / "screens"


async def draw_all(chosen, say):
    shots, retelling = [], Retelling(pytest.MonkeyPatch())
    async with open_page() as page:
        for name, scene in chosen.items():
            async with open_stage(browser=True) as club:
                draw_pictures_in(say, club)
                pairs = []
                async for screen in screens(scene, club):
                    with nullcontext() if say == ENGLISH else retelling.showing(screen, say):
                        pairs.append(await draw(page, club, screen))
            _remove(PICTURES.glob(f"{name}-*.png"))
            for number, (dark, light) in enumerate(pairs, 1):
                dark.save(PICTURES / f"{name}-{number}-dark.png")
                light.save(PICTURES / f"{name}-{number}-light.png")
                shots.append((f"{name}-{number}: {dark.height} px", dark, light))
                print(shots[-1][0], flush=True)
    _remove(PICTURES.glob("sheet-*.png"))
    for number, sheet in enumerate(sheets(shots), 1):
        sheet.save(path := PICTURES / f"sheet-{number}.png")
        print(path)


async def renew(chosen):
    for name, scene in chosen.items():
        path, text = path_of(name), await snapshot(scene)
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
            print(f"Renewed {path}")
    known = scenes()
    _remove(path for path in FOLDER.iterdir() if path.stem not in known)


def _remove(paths):
    for path in list(paths):
        path.unlink()


def main():
    parser = argparse.ArgumentParser(prog="scripts/screens", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="an area, a scene or area.scene")
    parser.add_argument("--renew", action="store_true", help="rewrite snapshots and draw nothing")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="draw in this language")
    args = parser.parse_args()
    try:
        chosen = scenes(args.names)
    except LookupError as error:
        parser.error(str(error))
    if not (args.renew or chromium()):
        parser.error("Chromium is not on PATH. On Debian: apt install chromium")
    quieten_discord()
    (FOLDER if args.renew else PICTURES).mkdir(exist_ok=True)
    asyncio.run(renew(chosen) if args.renew else draw_all(chosen, language(args.language)))


if __name__ == "__main__":
    switch_off_guard()
    main()
