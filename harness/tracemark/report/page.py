"""One self-contained HTML page: the matrix, which opens down to each case and its trace."""

import json
from base64 import b64encode
from hashlib import sha256
from string import Template

from tracemark._support.assets import asset
from tracemark._support.values import JsonObject
from tracemark.judge.diff import diff_traces
from tracemark.protocol.events import Event
from tracemark.protocol.trace import comparable, describe
from tracemark.report.matrix import BASES, Row, build_matrix, clauses_held, left_out, state_of
from tracemark.report.results import CaseRecord, Results

_MAX_VALUE = 300
_MAX_TRACE_ROWS = 150


def html_page(results: Results) -> str:
    """Users' text travels as JSON and enters the page as text nodes only."""
    page, style, script = (
        (asset("browser-lab") / "src" / "report" / f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    return Template(page).substitute(
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=json.dumps(_data(results), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _data(results: Results) -> JsonObject:
    matrix = build_matrix(results)
    columns = {record.backend: index for index, record in enumerate(results.backends)}
    cases: dict[str, JsonObject] = {}
    for case in results.cases:
        shared = {"name": case.name, "source": case.source, "runs": [None] * len(columns)}
        shared["place"] = f"{case.id.partition('::')[0]}:{case.line}"
        cases.setdefault(case.id, shared)["runs"][columns[case.backend]] = _run(case)
    numbers = {case_id: number for number, case_id in enumerate(cases)}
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
        "cases": list(cases.values()),
    }


def _row(row: Row, numbers: dict[str, int]) -> JsonObject:
    return {
        "clause": row.clause,
        "text": row.text,
        "source": row.source,
        "broken": row.is_broken,
        "cells": [[cell.state, cell.label] for cell in row.cells.values()],
        "cases": [numbers[case_id] for case_id in row.case_ids],
    }


def _run(case: CaseRecord) -> JsonObject:
    ours, theirs = case.reference_events, case.events
    found = ours is not None and diff_traces(ours, theirs, before=40, after=100)
    if ours is not None and found:
        trace = [[_line(theirs, b), _line(ours, a), same] for a, b, same in found.rows]
    else:
        trace = [[_line(theirs, at)] for at in range(min(len(theirs), _MAX_TRACE_ROWS))]
    return {
        "verdict": case.verdict,
        "state": state_of(case.verdict),
        "phase": case.phase,
        "reason": case.reason,
        "fails": case.fails,
        "detail": case.detail,
        "eventCount": case.event_count,
        "differs": bool(found),
        "trace": trace,
    }


def _line(events: list[Event], at: int | None) -> str:
    return "" if at is None else f"{at + 1} {describe(comparable(events[at]), _MAX_VALUE)}"
