"""What a report shows of a case beyond its verdict: how to run it again, and its traces."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from tracemark._support.settings import Settings
from tracemark._support.values import JsonObject
from tracemark.backends.packages import packages_of, uses_cell_vm
from tracemark.dsl.files import read_workflow
from tracemark.report.results import CaseRecord
from tracemark.runner import Result, run_case
from tracemark.suite.case import Case
from tracemark.suite.discovery import packaged_name
from tracemark.suite.writer import suite_text

# The page offers a case's source under this name.
COPY_NAME = "case.suite.yaml"


def backend_options(backend: str, settings: Settings) -> list[str]:
    """The options of `tracemark run` that choose `backend` as `settings` have it."""
    options = [] if backend == "reference" else ["--backend", backend]
    for name in packages_of(backend):
        if source := settings.packages.get(name):
            # A relative path must not read as a version.
            place = f"./{os.path.relpath(source)}" if Path(source).is_absolute() else source
            options += ["--package", f"{name}={place}"]
    if settings.cell_vm and uses_cell_vm(backend):
        options += ["--cell-vm", os.path.relpath(settings.cell_vm)]
    return options


def add_evidence(record: CaseRecord, result: Result, options: Sequence[str]) -> None:
    """Add the case's source, its command with `options`, and its trace beside the reference's."""
    case, masker = result.case, result.masker()
    record.source = suite_text([masker(_standalone(case))], quick=True)
    file = case.origin.file
    # A packaged suite lies where the reader has no file to name.
    target = [COPY_NAME] if packaged_name(file) else [os.path.relpath(file), f"--case={case.name}"]
    record.command = shlex.join(["tracemark", "run", *target, *options])
    reference = None
    if record.backend != "reference" and result.events:
        expected = run_case(case)
        reference = None if expected.verdict == "unsupported" else expected.events
    record.keep_traces(result, reference, masker)


def _standalone(case: Case) -> JsonObject:
    """The case's keys, so written that it runs from a file of its own in any folder."""
    raw = dict(case.origin.raw)
    match raw.get("workflow"):
        case {"file": str(name)}:
            form, content, *_ = read_workflow(case.origin.file.parent / name)
            raw["workflow"] = content if form == "source" else {form: content}
    if case.origin.inherits_absent and isinstance(expect := raw["expect"], dict):
        # A file's pattern need only be possible in one of its cases.
        impossible = {index for index, _ in case.impossible_absences()}
        possible = [p for index, p in enumerate(expect["absent"]) if index not in impossible]
        raw["expect"] = expect | {"absent": possible}
    return raw
