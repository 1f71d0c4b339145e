"""Keeping the garbage collector from scanning a large session's cases again and again.

Cases live until the session ends, so each scan of them is wasted: a fifth of a 10,000-case run.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

MANY_CASES = 500
# New objects between collections, where the default is a few hundred or thousand.
_THRESHOLD = 100_000


@contextmanager
def collection_paused() -> Iterator[None]:
    """For building objects that all last."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_seldom(config: pytest.Config) -> None:
    """Leave what exists now out of all later scans, and scan seldom until the session ends."""
    gc.freeze()
    first, *older = before = gc.get_threshold()
    if 0 < first < _THRESHOLD:
        gc.set_threshold(_THRESHOLD, *older)
        config.add_cleanup(lambda: gc.set_threshold(*before))
