"""Comparing and showing events, and the JSON Lines file that holds a run's trace."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import cast

from tracemark._support.files import read_text
from tracemark._support.values import MAX_DEPTH, Json, JsonObject, printable, show
from tracemark.errors import InputError
from tracemark.protocol.events import Event
from tracemark.protocol.masked_trace import mask_trace

TRACE_VERSION = 1
TRACE_HEADER = json.dumps({"tracemark_trace": TRACE_VERSION})
MAX_TRACE_BYTES = 256 * 2**20
# Free text, in which runtimes differ by right. Traces keep it, comparisons leave it out.
WORDING = frozenset({"message", "preview"})


def comparable(event: Mapping[str, object]) -> dict[str, object]:
    """`event` without wording. The text that asks for an approval is wording too."""
    kept = {key: value for key, value in event.items() if key not in WORDING}
    if event.get("capability") == "user.confirm" and isinstance(args := event.get("args"), dict):
        kept["args"] = {key: value for key, value in args.items() if key != "message"}
    return kept


def describe(event: Mapping[str, object], limit: int = 80) -> str:
    """One line for people."""
    fields = (f"{key}={show(value, limit)}" for key, value in event.items() if key != "kind")
    return printable(" ".join([str(event.get("kind")), *fields]))


def trace_line(event: Event) -> str:
    """`event` as a line of a trace file, without the newline."""
    return json.dumps(event)


def dump_trace(events: Iterable[Event]) -> str:
    """The text of a trace file, with credentials masked."""
    return "".join(
        f"{line}\n" for line in (TRACE_HEADER, *map(trace_line, mask_trace(list(events))))
    )


def load_trace(path: Path) -> list[Event]:
    """The events of a trace file. Raises `InputError`, with the line, if it is none."""
    # Only "\n" ends a line: U+2028 may stand raw in a string.
    lines = enumerate(read_text(path, MAX_TRACE_BYTES).split("\n"), 1)
    records = [(number, _record(line, path, number)) for number, line in lines if line.strip()]
    header = records[0][1] if records else {}
    if "tracemark_trace" not in header:
        hint = "`tracemark run --json` writes one"
        raise InputError(
            "not a Tracemark trace: its header is missing", file=path, line=1, hint=hint
        )
    if header["tracemark_trace"] != TRACE_VERSION:
        cause = f"trace version {show(header['tracemark_trace'])} is unknown to this release"
        raise InputError(cause, file=path, line=records[0][0], hint="upgrade Tracemark")
    for number, event in records[1:]:
        if not isinstance(event.get("kind"), str):
            raise InputError("the event has no `kind`", file=path, line=number)
    # A stored trace opens whatever other fields it holds.
    return [cast(Event, event) for _, event in records[1:]]


def _record(line: str, path: Path, number: int) -> JsonObject:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply or too long a number")
        raise InputError(f"not valid JSON: {cause}", file=path, line=number) from None
    if not isinstance(record, dict):
        raise InputError("a line must be a JSON object", file=path, line=number)
    if fault := depth_fault(line, record):
        raise InputError(fault, file=path, line=number)
    return record


def depth_fault(line: str, record: Json) -> str | None:
    """Why `record`, which `line` spells, is too deep to compare: comparing is recursive."""
    # Counting brackets first spares most lines the walk.
    if line.count("[") + line.count("{") > MAX_DEPTH and _depth(record) > 2 * MAX_DEPTH:
        return f"nested more than {2 * MAX_DEPTH} levels deep"
    return None


def _depth(value: Json) -> int:
    depth, level = 0, [value]
    while level := [v for v in level if isinstance(v, dict | list)]:
        depth += 1
        level = [item for v in level for item in (v.values() if isinstance(v, dict) else v)]
    return depth
