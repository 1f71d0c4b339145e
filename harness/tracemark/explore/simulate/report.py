"""A simulation on the terminal, as JSON, and in a report."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from tracemark._support.masking import mask
from tracemark._support.values import JsonObject, printable
from tracemark.explore.coverage.measure import Part
from tracemark.explore.coverage.wording import MAX_LISTED, figure_table, listed
from tracemark.explore.pages.files import write_page
from tracemark.explore.simulate.findings import HINTS, Failure
from tracemark.explore.simulate.page import simulation_page
from tracemark.explore.simulate.results import Simulation
from tracemark.explore.simulate.wording import (
    headline,
    invariant_note,
    open_lines,
    place_of,
    shortened,
    story,
)

FORMAT_VERSION = 2


def print_simulation(simulation: Simulation, workflow: Path, written: Sequence[Path]) -> None:
    """Print the result for people. `written` are the files that the command wrote."""
    coverage = simulation.coverage
    lines = [
        f"workflow {coverage.workflow.workflow.id}",
        *figure_table(coverage),
        *listed(open_lines(simulation)),
    ]
    if simulation.invariants:
        lines += [
            "",
            "Invariants",
        ]
        lines += [
            f"  {r.status}: {r.invariant.name} ({invariant_note(r)})" for r in simulation.invariants
        ]
    if simulation.explained:
        lines += ["", "Failures that are no fault of the workflow"]
        lines += listed(
            [f"{f.cause.summary} ({f.run.outcome.error})" for f in simulation.explained if f.run]
        )
    for index, finding in enumerate(simulation.findings):
        kind, summary = finding.cause.kind, finding.cause.summary
        lines += ["", f"FINDING {kind}: {summary}", f"  at {place_of(finding, workflow)}"]
        if index < MAX_LISTED:
            lines += [f"  {line}" for line in shortened(story(finding.run))] if finding.run else []
            lines += [f"  hint: {HINTS[kind]}"] if kind in HINTS else []
    lines += ["", *(f"wrote {path}" for path in written), headline(simulation)]
    print(printable(mask("\n".join(lines))))


def simulation_json(simulation: Simulation, workflow: Path) -> str:
    """The result for programs."""

    def failure(found: Failure) -> JsonObject:
        run, file = found.run, {"workflow": {"file": str(workflow)}}
        return {
            "kind": found.cause.kind,
            "stage": found.cause.stage,
            "summary": found.cause.summary,
            "line": found.line,
            "error": (run.outcome.error or None) if run else None,
            "case": run.case(found.cause.summary) | file if run else None,
        }

    def part_result(part: Part) -> JsonObject:
        status, reason = simulation.parts[part]
        return {"status": status, "reason": reason or None}

    document = {
        "tracemark_simulation": FORMAT_VERSION,
        "workflow": simulation.coverage.workflow.workflow.id,
        "seed": simulation.seed,
        "max_steps": simulation.max_steps,
        "runs": simulation.coverage.runs,
        "untried": simulation.untried,
        "findings": list(map(failure, simulation.findings)),
        "explained": list(map(failure, simulation.explained)),
        "invariants": [
            {
                "name": rule.name,
                "place": rule.place,
                "status": status,
                "runs": runs,
                "reason": reason or None,
            }
            for rule, status, runs, reason in simulation.invariants
        ],
        "undecided": [
            {"summary": what, "reason": why} for what, why in simulation.undecided.items()
        ],
        "coverage": simulation.coverage.to_json(part_result),
    }
    return json.dumps(mask(document))


def write_simulation(simulation: Simulation, workflow: Path, folder: Path) -> Path:
    """Write the report, and return the path of its page."""
    # A report is shared, so it holds no absolute path.
    workflow = Path(os.path.relpath(workflow))
    data, page = simulation_json(simulation, workflow), simulation_page(simulation, workflow)
    return write_page(folder / "simulation", page, data)
