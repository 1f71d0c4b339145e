"""What both frontends put into the IR alike, and the way to a part of it."""

from collections.abc import Iterable

from tracemark._support.documents import Route
from tracemark.ir.models import IrModel

CONSTANTS = {"ir_version": "0.1", "kind": "workflow_ir"}
TRANSITION_SEMANTICS = {"selection": "first_match_by_priority", "no_match": "error_unless_exit"}


def annotations(is_entry: bool, is_exit: bool) -> list[str]:
    """A node's `annotations`."""
    return ["entry"] * is_entry + ["exit"] * is_exit


def required_capabilities(written: Iterable[str], executed: str | None) -> list[str]:
    """What a node requires: those written, and then that of its tool call unless it is there."""
    names = list(written)
    return names if executed is None or executed in names else [*names, executed]


def parts_along(root: object, route: Route) -> list[object]:
    """`root`, and each part that `route` leads through, as far as it exists."""
    parts = [root]
    for step in route:
        match parts[-1], step:
            case list(items), int(index):
                parts.append(items[index])
            case dict(fields), str(key) if key in fields:
                parts.append(fields[key])
            case IrModel() as part, str(key):
                parts.append(getattr(part, key))
            case _:
                break
    return parts
