"""Each scene still says what its file in snapshots/ holds."""

import pytest

from tests.screens.snapshots import FOLDER, path_of, snapshot
from tests.screens.stage import scenes

SCENES = scenes()


@pytest.mark.parametrize("name", SCENES)
async def test_a_scene_reads_as_it_did(name):
    advice = f"If that is meant: scripts/screens --renew {name}"
    assert path_of(name).exists(), advice
    assert await snapshot(SCENES[name]) == path_of(name).read_text(encoding="utf-8"), advice


def test_no_snapshot_outlives_its_scene():
    assert {path.stem for path in FOLDER.iterdir()} <= SCENES.keys()
