"""On the reference, leaves out the cases of the published runtimes. `make gates` runs those."""

from pathlib import Path

from tracemark.backends.reference import ReferenceBackend


def pytest_collection_modifyitems(config, items):
    reference = ReferenceBackend().start()
    others = {
        item
        for item in items
        if getattr(item, "backend", None) == "reference"
        and item.path.parent == Path(__file__).parent
        and isinstance(item.case.plan_for(reference), str)
    }
    config.hook.pytest_deselected(items=list(others))
    items[:] = [item for item in items if item not in others]
