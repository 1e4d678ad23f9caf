"""Figures from other analysers, kept outside the repository."""

import json
from pathlib import Path

import pytest

VALUE = dict(zip("A23456789T", range(1, 11), strict=True))


def read(name):
    """Return the JSON values in a file, or skip the test where the file is absent."""
    path = Path(__file__).parents[3] / "shared" / "reference" / name
    if not path.exists():
        pytest.skip(f"../shared/reference/{name} is absent")
    text = path.read_text()
    return [*map(json.loads, text.splitlines())] if name.endswith("jsonl") else json.loads(text)
