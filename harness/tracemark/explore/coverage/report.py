"""The coverage of some suites: on the terminal, against a threshold, and in a report."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from tracemark._support.masking import mask
from tracemark._support.values import printable
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.coverage.page import coverage_page
from tracemark.explore.coverage.wording import figure_table, listed
from tracemark.explore.pages.files import write_page
from tracemark.report.results import Results

FORMAT_VERSION = 1
# Each workflow's place and its coverage.
Found: TypeAlias = Sequence[tuple[str, Coverage]]


def coverage_lines(found: Found) -> list[str]:
    """Each workflow's figures, and what was not reached."""
    lines = [] if found else ["no coverage: no case runs a workflow", ""]
    for place, coverage in found:
        lines += [f"coverage of {coverage.workflow.id} ({place})", *figure_table(coverage)]
        lines += [*listed([f"not reached: {part}" for part in coverage.not_reached()]), ""]
    return list(map(printable, mask(lines)))


def shortfalls(found: Found, percent: float | None) -> list[str]:
    """Why the coverage is too low, if any workflow has less than `percent` of its parts reached."""
    if percent is None:
        return []
    if not found:
        return [f"no case runs a workflow, so coverage is below {percent:g}%"]
    return [
        printable(
            f"coverage of {coverage.workflow.id} ({place}) is below {percent:g}%: "
            f"{len(coverage.hits):,} of {len(coverage.parts):,} parts"
        )
        for place, coverage in found
        if not 100 * len(coverage.hits) >= percent * len(coverage.parts)
    ]


def write_coverage(found: Found, folder: Path, results: Results) -> None:
    """Write `coverage.json` and `coverage.html`. Both say if the run of `results` was partial."""
    notices = [] if results.exit_status() == 0 and not results.shard else [results.headline()]
    notices = [f"{notice}. Only the cases that ran and passed count here." for notice in notices]
    workflows = [
        {"workflow": coverage.workflow.id, "place": place, "runs": coverage.runs}
        | {"coverage": coverage.to_json()}
        for place, coverage in found
    ]
    document = {
        "tracemark_coverage": FORMAT_VERSION,
        "complete": results.complete and not results.shard,
        "workflows": workflows,
    }
    page = coverage_page(found, [*notices, *results.problems])
    write_page(folder / "coverage", page, json.dumps(mask(document)))
