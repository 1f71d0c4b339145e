"""The coverage of some suites: on the terminal, against a threshold, and in a report."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from tracemark._support.files import read_bytes, write_atomic
from tracemark._support.masking import mask
from tracemark._support.values import printable
from tracemark.errors import InputError
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.coverage.page import coverage_page
from tracemark.explore.coverage.wording import figure_table, listed

FORMAT_VERSION = 1
_MAX_REPORT_BYTES = 2**28
_OUR_START = re.compile(rb'{"tracemark_|<!doctype html>\n<html lang="en" data-tracemark')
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


def write_coverage(found: Found, folder: Path) -> None:
    """Write `coverage.json` and `coverage.html`."""
    workflows = [
        {"workflow": coverage.workflow.id, "place": place, "runs": coverage.runs}
        | {"coverage": coverage.to_json()}
        for place, coverage in found
    ]
    document = {"tracemark_coverage": FORMAT_VERSION, "workflows": workflows}
    write_report(folder / "coverage", json.dumps(mask(document)), coverage_page(found))


def write_report(stem: Path, data: str, page: str) -> Path:
    """Write `data` as JSON and `page` as HTML, and return the path of the page.

    Other tools use these names too, so `InputError` is raised for a file that is not ours.
    """
    contents = {stem.with_suffix(".json"): data, stem.with_suffix(".html"): page}
    for path in filter(Path.is_file, contents):
        if not _OUR_START.match(read_bytes(path, _MAX_REPORT_BYTES)):
            hint = "give the report a folder of its own"
            raise InputError("the file is not one that Tracemark wrote", file=path, hint=hint)
    for path, content in contents.items():
        write_atomic(path, content)
    return path
