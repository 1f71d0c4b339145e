"""A runtime's report on an archive, and what holds of every such report."""

import re
from collections.abc import Iterator
from typing import Any

from tracemark._support.values import Json, JsonObject

_FINDINGS = ("errors", "warnings", "divergences")
_LINE = re.compile(r"events\.ndjson:(-?\d+)")


def counted(report: JsonObject) -> JsonObject:
    """`report` with the number of its findings of each kind, in place of their wording."""
    return report | {
        key: len(found) for key in _FINDINGS if isinstance(found := report.get(key), list)
    }


def report_faults(report: dict[str, Any], identity: Json, line: int | None = None) -> Iterator[str]:
    """Where a report contradicts itself or its archive. `line` is the ledger's only changed one."""
    if "raised" in report:
        return
    if bool(report["errors"]) == (report["ok"] and report["semantic"] != "failed"):
        yield "it has errors though it passes, or fails with none"
    is_verified = report["replayability"] != "none"
    if report["content_identity"] != (identity if is_verified else None):
        yield "its content identity is not that of the verified entries"
    named = _LINE.findall(" ".join(map(str, [*report["errors"], *report["warnings"]])))
    if line and set(named) - {str(line)}:
        yield "it names another line of the ledger than the changed one"
    if "matched" not in report:
        if report["semantic"] != "not-evaluated":
            yield "it judges a vault that it did not open"
    elif report["matched"] == bool(report["divergences"]):
        yield "it has divergences though it matches, or differs with none"
    elif report["steps"] != len(report["outputs"]):
        yield "its steps are not the stages that the replay completed"
