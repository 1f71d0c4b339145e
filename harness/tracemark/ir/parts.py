"""Parts of the IR as plain data, which both frontends build alike."""

from collections.abc import Iterable, Sequence

from tracemark._support.documents import Route
from tracemark._support.values import Json, JsonObject

CONSTANTS = {"ir_version": "0.1", "kind": "workflow_ir"}
TRANSITION_SEMANTICS = {"selection": "first_match_by_priority", "no_match": "error_unless_exit"}


def output_ref(stage: str, field: str) -> JsonObject:
    """A reference to an output of a stage."""
    return {"kind": "node_output", "node": stage, "field": field}


def read(ref: JsonObject, origin: str, optional: bool = False) -> JsonObject:
    """An item of a node's `reads`."""
    return {"ref": ref, "optional": optional, "origin": origin}


def header(name: str, entry: str, exits: Sequence[str]) -> JsonObject:
    """The IR's key `workflow`."""
    return {
        "id": name,
        "entry": entry,
        "exits": exits,
        "transition_semantics": TRANSITION_SEMANTICS,
    }


def annotations(is_entry: bool, is_exit: bool) -> list[str]:
    """A node's `annotations`."""
    return ["entry"] * is_entry + ["exit"] * is_exit


def required_capabilities(written: Iterable[str], executed: str | None) -> list[str]:
    """What a node requires: those written, and then that of its tool call unless it is there."""
    names = list(written)
    return names if executed is None or executed in names else [*names, executed]


def parts_along(root: Json, route: Route) -> list[Json]:
    """`root`, and each part that `route` leads through, as far as it exists."""
    parts = [root]
    for step in route:
        match parts[-1], step:
            case list(items), int(index):
                parts.append(items[index])
            case dict(fields), str(key) if key in fields:
                parts.append(fields[key])
            case _:
                break
    return parts
