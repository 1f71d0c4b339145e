"""Many cases on some backends, held against their known failures. pytest and `test` share it."""

import hashlib
import re
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tracemark import __version__
from tracemark._support.settings import Settings
from tracemark._support.values import printable
from tracemark.backends.base import BackendFault
from tracemark.backends.registry import open_backend
from tracemark.errors import InputError
from tracemark.kinds.loading import load_suite
from tracemark.protocol.jobs import BackendInfo
from tracemark.report.evidence import add_evidence, backend_options
from tracemark.report.known import (
    Cause,
    Observed,
    hold_against,
    key_of,
    load_known,
    update_known,
)
from tracemark.report.links import remove_page
from tracemark.report.results import BackendRecord, CaseRecord, Results, Shard
from tracemark.runner import Result, run_case
from tracemark.suite.case import Case
from tracemark.suite.clauses import packaged_clauses
from tracemark.suite.snapshot_files import SnapshotUpdate, remove_unused, snapshot_folder


@dataclass(frozen=True)
class ReportFolder:
    """Where the reports go. `leave` names those that someone else writes there."""

    path: Path
    leave: Collection[str] = ()

    def begin(self, backends: Sequence[str]) -> None:
        """Call it first, so that no run, however it ends, leaves an older, green report."""
        remove_page(self.path / "coverage")
        records = [BackendRecord(backend=name) for name in dict.fromkeys(backends or ["reference"])]
        self.write(Results(tracemark=__version__, complete=False, backends=records, cases=[]))

    def write(self, results: Results, places: Iterable[Path] = ()) -> None:
        """Raises `InputError` if a report cannot be written, or would replace a user's file."""
        # The report's writers are slow to import, and most runs write none.
        from tracemark.report.write import write_report

        write_report(results, self.path, places=places, leave=self.leave)


@dataclass(frozen=True)
class GateOptions:
    """What `tracemark test` and the pytest plugin let a user choose."""

    backends: Sequence[str]
    settings: Settings
    # A file, a folder with a file for each backend, or "shipped".
    known: str | None = None
    update_known: bool = False
    report: ReportFolder | None = None
    shard: str | None = None
    # `NAME` or `NAME: TEXT`, for the failures that an update finds without a cause.
    cause: str | None = None
    snapshots: SnapshotUpdate = "none"


class Gate:
    """One run: `select` its cases, `check` each on each backend, `close`, and `conclude`.

    Raises `InputError` if an option or a known-failure file is wrong.
    """

    def __init__(self, options: GateOptions) -> None:
        self.options = options
        self.backends = {
            name: open_backend(name, options.settings) for name in options.backends or ["reference"]
        }
        self._copies = {(name, 0): backend for name, backend in self.backends.items()}
        self.shard = _parse_shard(options.shard) if options.shard else None
        self.selection = ""
        self.infos = {name: BackendRecord(backend=name) for name in self.backends}
        self._known = load_known(options.known, list(self.backends), updating=options.update_known)
        if options.cause and not options.update_known:
            raise InputError("--cause needs --update-known, whose new entries it is for")
        self._cause = Cause.parse(options.cause, self._known.values()) if options.cause else None
        self._resolve = cache(lambda file: str(Path.resolve(file)))
        self._backend_options = cache(lambda name: backend_options(name, options.settings))

    def select(self, ids: Iterable[str]) -> set[str]:
        """Those of all the run's case ids that fall to this shard."""
        ordered = sorted(set(ids))
        self.selection = hashlib.sha256("\n".join(ordered).encode()).hexdigest()[:16]
        return set(ordered[self.shard.index - 1 :: self.shard.count] if self.shard else ordered)

    def start(self, backend: str) -> BackendInfo | None:
        """None if it does not start; each of its cases then gets the fault as its verdict."""
        try:
            info = self.backends[backend].start()
        except BackendFault:
            return None
        self.infos[backend] = BackendRecord(
            backend=backend, name=info.name, version=info.version, features=sorted(info.features)
        )
        return info

    def check(self, case: Case, backend: str, copy: int = 0) -> tuple[Result, CaseRecord]:
        """Run `case`. The record has the gate's verdict, which takes known failures into account.

        Each thread must use a `copy` of the backend of its own, which is opened on first use.
        Raises `InputError` if the backend cannot be set up.
        """
        if (backend, copy) not in self._copies:
            self._copies[backend, copy] = open_backend(backend, self.options.settings)
        if not (copy or self.infos[backend].name):
            self.start(backend)
        started = time.perf_counter()
        result = run_case(case, self._copies[backend, copy], snapshots=self.options.snapshots)
        seconds = time.perf_counter() - started
        record = CaseRecord.of(case, result, backend, self._resolve(case.origin.file), seconds)
        record.covers = case.covers
        # No known failure excuses a backend that never started.
        known = self._known.get(backend) if self.infos[backend].name else None
        hold_against(known, record, result, updating=self.options.update_known)
        if self.options.report:
            add_evidence(record, result, self._backend_options(backend))
        case.release()
        return result, record

    def close(self) -> list[str]:
        """Stop the backends, and return what was wrong with how they ended."""
        problems = []
        for (name, _), backend in self._copies.items():
            try:
                backend.close()
            except BackendFault as fault:
                problems.append(printable(f"{name}: {fault}"))
        return problems

    def conclude(
        self, records: Sequence[CaseRecord], problems: Sequence[str] = (), *, complete: bool
    ) -> Results:
        """Update the known failures and write the report, as far as asked to."""
        problems = list(problems)
        # A file is updated after the one that it extends, so that it holds only the differences.
        for backend in sorted(self._known, key=lambda b: self._known[b].depth) if complete else ():
            its_records = [record for record in records if record.backend == backend]
            problems += self._update_or_check_known(backend, its_records)
        covered = {name for record in records for name in record.covers}
        clauses = packaged_clauses() if covered else {}
        results = Results(
            tracemark=__version__,
            complete=complete,
            shard=self.shard,
            selection=self.selection,
            backends=list(self.infos.values()),
            clauses={name: clause for name, clause in clauses.items() if name in covered},
            problems=problems,
            cases=list(records),
        )
        if self.options.report:
            self.options.report.write(results, self._named_places())
        return results

    def _named_places(self) -> Iterator[Path]:
        settings = self.options.settings
        yield from (known.path.parent for known in self._known.values())
        yield from filter(Path.is_absolute, map(Path, settings.packages.values()))
        yield from filter(None, (settings.cell_vm, settings.chromium))

    def _update_or_check_known(self, backend: str, records: Sequence[CaseRecord]) -> Iterator[str]:
        """Update the backend's file, or else give what turns the gate red apart from cases."""
        known, info = self._known[backend], self.infos[backend]
        fails = {key_of(record): record.fails for record in records}
        if not self.options.update_known:
            yield from known.stale(fails).values()
            if info.name and (lost := known.features.difference(info.features)):
                yield (
                    f"{backend} no longer declares {', '.join(sorted(lost))}, "
                    f"which {known.path} lists; --update-known removes it"
                )
        elif info.name:
            declined = [key_of(record) for record in records if record.declined]
            run = Observed(backend, info.version, info.features, fails, declined, known.entries)
            entries = update_known(known.path, run, self._cause).entries
            for record in records:
                if record.verdict == "known":
                    record.reason = entries[key_of(record)].reason
        else:
            yield f"{backend} never started, so {known.path} stays as it is"


def finish_snapshot_update(records: Sequence[CaseRecord], *, remove: bool = True) -> str:
    """Say what an update did. With `remove`, first delete the snapshots that no case asks for.

    That is read from the suites themselves, so it does not depend on which of their cases ran.
    """
    removed = []
    for suite in sorted(map(Path, {record.file for record in records})) if remove else ():
        if snapshot_folder(suite).is_dir():
            cases = load_suite(suite)
            wanted = [case.name for case in cases if "snapshot" in case.expectations.stated]
            removed += remove_unused(suite, wanted)
    written = sum(record.snapshots_written for record in records)
    return f"snapshots: {written} written" + (f", {len(removed)} unused removed" if removed else "")


def _parse_shard(text: str) -> Shard:
    parts = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"a shard is K/N with K from 1 to N, such as 2/4; got {text!r}")
    return Shard(index=int(parts[1]), count=int(parts[2]))
