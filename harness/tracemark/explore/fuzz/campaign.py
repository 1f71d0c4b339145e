"""One `tracemark fuzz`: the search, with its backend, its files and its terminal."""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from tracemark._support.cache import cache_root
from tracemark._support.settings import Settings
from tracemark._support.values import printable
from tracemark.backends.base import Backend, BackendFault
from tracemark.backends.registry import open_backend
from tracemark.errors import InputError, SetupError, did_you_mean
from tracemark.explore.fuzz.causes import Cause
from tracemark.explore.fuzz.findings import Findings
from tracemark.explore.fuzz.search import Search
from tracemark.explore.strategies.cases import GENERATORS
from tracemark.kinds.loading import load_suite
from tracemark.protocol.features import IR_ONLY
from tracemark.protocol.jobs import BackendInfo
from tracemark.report.known import load_known
from tracemark.suite.case import Case

_SECONDS_BETWEEN_LOG_LINES = 10


@dataclass(frozen=True)
class FuzzOptions:
    """The options of `tracemark fuzz`, as docs/fuzzing.md describes them."""

    backend: str
    settings: Settings
    kinds: Sequence[str]
    seed: int
    seconds: float | None
    examples: int | None
    known: str | None
    out: Path


def fuzz(options: FuzzOptions) -> int:
    """Search, write and report. Returns the exit status."""
    # Or Hypothesis leaves a folder of its own wherever the command is run.
    set_hypothesis_home_dir(cache_root() / "hypothesis")
    _check_folder(options.out)
    known = _known_cases(options)
    backend = open_backend(options.backend, options.settings)
    try:
        info = _start(backend, options.backend)
        search = Search(
            backend, _kinds(options, info), options.seed, options.seconds, options.examples
        )
        search.add_known(known)
        interrupted = _run_with_progress(search, options, info)
    finally:
        # Whatever it says while it stops belongs to no example.
        with suppress(BackendFault):
            backend.close()
    print(_summary(search) + (f", written to {options.out}" if search.found else ""))
    if interrupted:
        return 130
    if search.mostly_unrun and not search.found:
        kinds = " and ".join(search.mostly_unrun)
        raise InputError(
            f"{options.backend} ran under half of the examples of {kinds}",
            hint="the others were unsupported or ended without an outcome, so they show nothing",
        )
    print(f"--seed {options.seed} --examples {search.counts.total()} repeats this search")
    return 1 if search.found else 0


def _check_folder(folder: Path) -> None:
    """Before the search, so that no finding is lost to it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(
            "findings cannot be written here", file=folder, hint="--out takes a folder"
        )


def _known_cases(options: FuzzOptions) -> list[Case]:
    files = load_known(options.known, [options.backend]).values()
    keys = {key for known in files for key in known.entries}
    return [
        case
        for suite in sorted({key.suite for key in keys})
        for case in load_suite(suite)
        if (suite, case.name) in keys
    ]


def _start(backend: Backend, name: str) -> BackendInfo:
    try:
        return backend.start()
    except BackendFault as fault:
        raise SetupError(f"{name} did not start: {fault}") from None


def _kinds(options: FuzzOptions, info: BackendInfo) -> list[str]:
    for kind in options.kinds:
        if kind not in GENERATORS:
            raise InputError(f"unknown kind {kind!r}", hint=did_you_mean(kind, GENERATORS))
    has_compiler = IR_ONLY not in info.features
    if "source" in options.kinds and not has_compiler:
        raise InputError(f"{options.backend} takes only IR, so it has no compiler to fuzz")
    wanted = options.kinds or [name for name in GENERATORS if has_compiler or name != "source"]
    kinds = [
        name for name in GENERATORS if name in wanted and GENERATORS[name].feature in info.features
    ]
    if not kinds or len(kinds) < len(set(options.kinds)):
        lacking = sorted({GENERATORS[name].feature for name in wanted} - info.features)
        raise InputError(f"{options.backend} does not declare the feature {' or '.join(lacking)}")
    return kinds


def _run_with_progress(search: Search, options: FuzzOptions, info: BackendInfo) -> bool:
    """Run the search, writing each finding at once. Returns whether it was interrupted."""
    tested = f"{info.name} ({info.version})"
    stem = options.settings.cell_vm.stem if options.settings.cell_vm else info.name
    findings = Findings(options.out, stem, f"Found on {tested} with seed {search.seed}.")
    print(printable(f"fuzzing {tested} with seed {search.seed}"), flush=True)
    console = Console(stderr=True)
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    progress = Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    )
    task, logged = progress.add_task("", total=None), time.monotonic()

    def on_change(cause: Cause) -> None:
        path = findings.write(cause)
        if len(cause.examples) == 1:
            print(
                printable(f"{len(search.found):>3}. {cause.signatures[0]}\n     {path}"), flush=True
            )

    def on_step() -> None:
        nonlocal logged
        progress.update(task, description=_summary(search))
        if progress.disable and time.monotonic() - logged > _SECONDS_BETWEEN_LOG_LINES:
            logged = time.monotonic()
            print(f"{logged - search.started:.0f} s: {_summary(search)}", file=sys.stderr)

    search.on_change, search.on_step = on_change, on_step
    try:
        with progress:
            search.run()
    except KeyboardInterrupt:
        return True
    return False


def _summary(search: Search) -> str:
    counts, causes = search.counts, len(search.found)
    results = ", ".join(f"{count:,} {result}" for result, count in sorted(counts.items()))
    examples = f"{counts.total():,} example{'s' * (counts.total() != 1)}"
    return f"{examples} ({results or 'none ran'}): {causes} cause{'s' * (causes != 1)}"
