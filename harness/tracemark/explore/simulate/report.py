"""A simulation, or the coverage of some suites: on the terminal, as JSON, and in a report."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from tracemark._support.files import read_bytes, write_atomic
from tracemark._support.values import JsonObject, printable
from tracemark.errors import InputError
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.simulate import Simulation
from tracemark.explore.simulate.findings import HINTS, Failure
from tracemark.explore.simulate.page import coverage_page, simulation_page
from tracemark.explore.simulate.wording import (
    figure_lines,
    headline,
    place_of,
    standing_line,
    story,
)

FORMAT_VERSION = 1
_MAX_LISTED = 20
_MAX_REPORT_BYTES = 2**28
_OUR_START = re.compile(rb'{"tracemark_|<!doctype html>\n<html lang="en" data-tracemark')


def print_simulation(simulation: Simulation, workflow: Path, written: Sequence[Path]) -> None:
    coverage = simulation.coverage
    lines = [f"workflow {coverage.workflow.workflow.id}", *_coverage_lines(coverage)]
    if simulation.invariants:
        lines += ["", "Invariants", *(f"  {standing_line(s)}" for s in simulation.invariants)]
    if simulation.explained:
        lines += ["", "Failures that are no fault of the workflow"]
        lines += _listed(
            [f"{f.cause.summary} ({f.run.outcome.error})" for f in simulation.explained]
        )
    for index, finding in enumerate(simulation.findings):
        kind, summary = finding.cause.kind, finding.cause.summary
        lines += ["", f"FINDING {kind}: {summary}", f"  at {place_of(finding, workflow)}"]
        if index < _MAX_LISTED:
            lines += [f"  {line}" for line in story(finding.run)]
            lines += [f"  hint: {HINTS[kind]}"] if kind in HINTS else []
    lines += ["", *(f"wrote {path}" for path in written), headline(simulation)]
    print(printable("\n".join(lines)))


def _listed(entries: Sequence[str]) -> list[str]:
    more = len(entries) - _MAX_LISTED
    rest = [f"and {more} more, which --report lists"] if more > 0 else []
    return [f"  {entry}" for entry in [*entries[:_MAX_LISTED], *rest]]


def _coverage_lines(coverage: Coverage) -> list[str]:
    lines = [f"  {name:<16}{figure}" for name, figure in figure_lines(coverage)]
    return lines + _listed([f"not reached: {part}" for part in coverage.not_reached()])


def simulation_json(simulation: Simulation, workflow: Path) -> str:
    def failure(found: Failure) -> JsonObject:
        case = found.run.case(found.cause.summary) | {"workflow": {"file": str(workflow)}}
        return {
            "kind": found.cause.kind,
            "stage": found.cause.stage,
            "summary": found.cause.summary,
            "line": found.line,
            "error": found.run.outcome.error or None,
            "case": case,
        }

    document = {
        "tracemark_simulation": FORMAT_VERSION,
        "workflow": simulation.coverage.workflow.workflow.id,
        "seed": simulation.seed,
        "max_steps": simulation.max_steps,
        "planned": simulation.attempts,
        "runs": simulation.coverage.runs,
        "untried": simulation.untried,
        "findings": list(map(failure, simulation.findings)),
        "explained": list(map(failure, simulation.explained)),
        "invariants": [
            {"name": rule.name, "place": rule.place, "status": status, "runs": runs}
            for rule, status, runs in simulation.invariants
        ],
        "coverage": simulation.coverage.to_json(),
    }
    return json.dumps(document)


def write_simulation(simulation: Simulation, workflow: Path, folder: Path) -> Path:
    """Write the report, and return the path of its page."""
    data, page = simulation_json(simulation, workflow), simulation_page(simulation, workflow)
    return _write_report(folder / "simulation", data, page)


def _write_report(stem: Path, data: str, page: str) -> Path:
    """Other tools use these names too, so only a file that starts as ours do is replaced."""
    contents = {stem.with_suffix(".json"): data, stem.with_suffix(".html"): page}
    for path in filter(Path.is_file, contents):
        if not _OUR_START.match(read_bytes(path, _MAX_REPORT_BYTES)):
            hint = "give the report a folder of its own"
            raise InputError("the file is not one that Tracemark wrote", file=path, hint=hint)
    for path, content in contents.items():
        write_atomic(path, content)
    return path


def report_suite_coverage(found: Sequence[tuple[str, Coverage]], folder: Path | None) -> None:
    """`found` holds each workflow's place and its coverage."""
    for place, coverage in found:
        title = f"coverage of {coverage.workflow.workflow.id} ({place})"
        print(printable("\n".join([title, *_coverage_lines(coverage), ""])))
    if not found:
        print("no coverage: no case runs a workflow\n")
    if folder:
        workflows = [
            {"workflow": coverage.workflow.workflow.id, "place": place, "runs": coverage.runs}
            | {"coverage": coverage.to_json()}
            for place, coverage in found
        ]
        document = {"tracemark_coverage": FORMAT_VERSION, "workflows": workflows}
        _write_report(folder / "coverage", json.dumps(document), coverage_page(found))
