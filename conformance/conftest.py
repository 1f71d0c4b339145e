"""On the reference, deselects the cases of parts that only the published runtimes have.

They would be skipped on every run. `make gates` runs each of them, which a test holds.
"""

from pathlib import Path

import pytest

from tracemark.backends.reference import ReferenceBackend

LEFT_OUT = pytest.StashKey[int]()


def pytest_collection_modifyitems(config, items):
    reference = ReferenceBackend().start()
    others = {
        item
        for item in items
        if getattr(item, "backend", None) == "reference"
        and item.path.parent == Path(__file__).parent
        and isinstance(item.case.plan_for(reference), str)
    }
    config.stash[LEFT_OUT] = len(others)
    config.hook.pytest_deselected(items=list(others))
    items[:] = [item for item in items if item not in others]


def pytest_report_collectionfinish(config):
    if not (count := config.stash.get(LEFT_OUT, 0)):
        return []
    return (
        f"deselected: {count} cases of what only the published runtimes have, such as their "
        "bundled tools, model adapters and archives; `make gates` runs them"
    )
