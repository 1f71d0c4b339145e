"""One self-contained HTML page: the failures and the matrix, which open down to each trace."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from string import Template

from tracemark._support.assets import asset
from tracemark._support.values import Json, JsonObject
from tracemark.judge.diff import diff_traces
from tracemark.protocol.events import Event
from tracemark.report.causes import group_by_cause
from tracemark.report.matrix import BASES, Row, build_matrix, clauses_held, left_out, red_cases
from tracemark.report.results import EVENTS_AFTER, EVENTS_BEFORE, CaseRecord, Excerpt, Results
from tracemark.report.timeline import describe_pair

_MAX_VALUE = 300
# Each comes after those that it imports, so that they can be joined without a bundler.
_SCRIPTS = "data", "dom", "view", "evidence", "lists", "page"


def html_page(results: Results, other_pages: Sequence[str] = ()) -> str:
    """The page, with links to the files `other_pages` beside it.

    Users' text travels as JSON and enters the page as text nodes only.
    """
    folder = asset("browser-lab") / "src" / "report"
    modules = "".join((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    script = re.sub(r"(?m)^import [^;]+;\n", "", modules)
    data = _data(results) | {"pages": other_pages}
    return Template((folder / "page.html").read_text("utf-8")).substitute(
        style=(folder / "page.css").read_text("utf-8"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _data(results: Results) -> JsonObject:
    matrix = build_matrix(results)
    columns = {record.backend: index for index, record in enumerate(results.backends)}
    by_id: dict[str, dict[str, CaseRecord]] = {}
    for case in results.cases:
        by_id.setdefault(case.id, {})[case.backend] = case
    numbers = {case_id: number for number, case_id in enumerate(by_id)}

    def groups(cases: Iterable[CaseRecord]) -> Json:
        return [
            {"column": columns[backend], "cause": cause, "cases": [numbers[c.id] for c in grouped]}
            for backend, cause, grouped in group_by_cause(cases)
        ]

    return {
        "headline": results.headline(),
        "green": results.exit_status() == 0,
        "problems": results.problems,
        "backends": [
            {
                "name": record.backend,
                "version": record.version,
                "tally": results.tally(record.backend),
                "features": record.features,
                "leftOut": left_out(results, record.backend).most_common(),
            }
            for record in results.backends
        ],
        "new": groups(red_cases(results)),
        "known": groups(case for case in results.cases if case.verdict == "known"),
        "sections": [
            {
                "basis": basis,
                "title": BASES[basis][0],
                "meaning": BASES[basis][1],
                "held": [clauses_held(rows, backend) for backend in columns],
                "rows": [_row(row, numbers) for row in rows],
            }
            for basis, rows in matrix.items()
        ],
        "cases": [_case(runs, columns) for runs in by_id.values()],
    }


def _row(row: Row, numbers: Mapping[str, int]) -> JsonObject:
    return {
        "clause": row.clause,
        "text": row.text,
        "source": row.source,
        "cells": [[cell.state, cell.label] for cell in row.cells.values()],
        "cases": [numbers[case_id] for case_id in row.case_ids],
    }


def _case(runs: Mapping[str, CaseRecord], backends: Iterable[str]) -> JsonObject:
    first = next(iter(runs.values()))
    # Most backends have the same trace, which then stands once.
    traces: list[JsonObject] = []
    shown: list[Json] = []
    for run in map(runs.get, backends):
        if run is None:
            shown.append(None)
            continue
        if (trace := _trace(run)) not in traces:
            traces.append(trace)
        shown.append(_run(run) | {"trace": traces.index(trace)})
    return {
        "id": first.id,
        "name": first.name,
        "place": f"{first.suite}:{first.line}",
        "source": first.source,
        "runs": shown,
        "traces": traces,
    }


def _run(case: CaseRecord) -> JsonObject:
    fields = "verdict", "phase", "reason", "how", "detail", "command", "modes", "mode", "accounts"
    return {key: value for key in fields if (value := getattr(case, key))}


def _trace(case: CaseRecord) -> JsonObject:
    """The events around where the run goes wrong. A row has its own, the reference's, a mark."""
    part = case.excerpt or Excerpt.model_construct(
        start=0, events=case.events, reference_events=case.reference_events
    )
    own, reference = part.events, part.reference_events

    def row(at: int | None, other: int | None, marked: bool) -> Json:
        events: list[Event | None] = [
            None if index is None or trace is None else trace[index]
            for index, trace in ((at, own), (other, reference))
        ]
        texts = describe_pair(events[0], events[1], _MAX_VALUE)
        numbered = zip((at, other), texts, strict=True)
        return [*("" if i is None else f"{part.start + i + 1} {t}" for i, t in numbered), marked]

    found = reference is not None and diff_traces(
        reference, own, before=EVENTS_BEFORE, after=EVENTS_AFTER
    )
    if found:
        rows = [row(at, other, not same) for other, at, same in found.rows]
    else:
        failed = -1 if case.failed_at is None else case.failed_at - part.start
        start = max(min(failed, len(own)) - EVENTS_BEFORE, 0)
        places = range(start, min(start + EVENTS_BEFORE + EVENTS_AFTER, len(own)))
        rows = [row(at, None, at == failed) for at in places]
    return {"differs": bool(found), "eventCount": case.event_count, "rows": rows}
