"""A progress bar for long commands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def progress_bar(total: int, unit: str, label: str = "") -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar. Only a terminal shows it, and it leaves no line."""
    with tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, leave=False, disable=None
    ) as bar:
        yield bar.update
