"""Many cases on some backends, held against their known failures. pytest and `test` share it."""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tracemark import __version__
from tracemark._support.settings import Settings
from tracemark._support.values import printable
from tracemark.backends.base import BackendFault
from tracemark.backends.registry import open_backend
from tracemark.errors import InputError
from tracemark.judge.diff import diff_traces
from tracemark.protocol.jobs import BackendInfo
from tracemark.report.known import (
    NO_REASON,
    CaseKey,
    Cause,
    KnownFailures,
    Observed,
    load_known,
    update_known,
)
from tracemark.report.results import MAX_STORED_EVENTS, BackendRecord, CaseRecord, Results, Shard
from tracemark.runner import Result, run_case
from tracemark.suite.case import Case
from tracemark.suite.clauses import packaged_clauses
from tracemark.suite.writer import suite_text


@dataclass(frozen=True)
class GateOptions:
    backends: Sequence[str]
    settings: Settings
    # A file, a folder with a file for each backend, or "shipped".
    known: str | None = None
    update_known: bool = False
    report: Path | None = None
    shard: str | None = None
    # `NAME` or `NAME: TEXT`, for the failures that an update finds without a cause.
    cause: str | None = None


class Gate:
    def __init__(self, options: GateOptions) -> None:
        self.options = options
        self.backends = {
            name: open_backend(name, options.settings) for name in options.backends or ["reference"]
        }
        self.shard = _parse_shard(options.shard) if options.shard else None
        self.selection = ""
        self.infos = {name: BackendRecord(backend=name) for name in self.backends}
        self._known = load_known(options.known, list(self.backends), updating=options.update_known)
        if options.cause and not options.update_known:
            raise InputError("--cause needs --update-known, whose new entries it is for")
        self._cause = Cause.parse(options.cause, self._known.values()) if options.cause else None
        self._resolve = cache(Path.resolve)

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

    def check(self, case: Case, backend: str) -> tuple[Result, CaseRecord]:
        if not self.infos[backend].name:
            self.start(backend)
        started = time.perf_counter()
        result = run_case(case, self.backends[backend])
        seconds = time.perf_counter() - started
        record = CaseRecord.of(case, result, backend, self._resolve(case.origin.file), seconds)
        record.covers, record.declined = case.covers, result.declined
        # No known failure excuses a backend that never started.
        if backend in self._known and self.infos[backend].name:
            self._hold_against(self._known[backend], record)
        if self.options.report:
            _add_evidence(record, result)
        case.release()
        return result, record

    def _hold_against(self, known: KnownFailures, record: CaseRecord) -> None:
        entry, file = known.entries.get(_key(record)), known.path
        if record.fails and (
            self.options.update_known or (entry and set(entry.fails) == set(record.fails))
        ):
            record.verdict, record.reason = "known", entry.reason if entry else NO_REASON
        elif self.options.update_known:
            return
        elif entry is None:
            if record.declined and _key(record) not in known.declined:
                record.verdict = "fail"
                record.detail = _about(
                    record,
                    f"the backend declined it ({record.reason}), and {file} does not list it "
                    "as declined; --update-known adds it",
                )
        elif record.fails:
            record.detail += printable(
                f"\n\n  {file} knows another failure: {'; '.join(entry.fails)}"
            )
        else:
            now = "passes" if record.verdict == "pass" else f"is unsupported ({record.reason})"
            record.verdict = "unexpected-pass" if record.verdict == "pass" else "fail"
            record.detail = _about(
                record,
                f"it {now}, and {file} lists it as a known failure; --update-known removes it",
            )

    def close(self) -> list[str]:
        """Stop the backends, and return what was wrong with how they ended."""
        problems = []
        for name, backend in self.backends.items():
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
            problems += self._settle_known(backend, [r for r in records if r.backend == backend])
        covered = {name for record in records for name in record.covers}
        clauses = packaged_clauses() if covered and self.options.report else {}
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
            _write(results, self.options.report)
        return results

    def _settle_known(self, backend: str, records: Sequence[CaseRecord]) -> Iterator[str]:
        """Update the backend's file, or else give what turns the gate red apart from cases."""
        known, info = self._known[backend], self.infos[backend]
        fails = {_key(record): record.fails for record in records}
        if not self.options.update_known:
            yield from known.stale(fails).values()
            if info.name and (lost := known.features.difference(info.features)):
                yield (
                    f"{backend} no longer declares {', '.join(sorted(lost))}, "
                    f"which {known.path} lists; --update-known removes it"
                )
        elif info.name:
            declined = [_key(record) for record in records if record.declined]
            run = Observed(backend, info.version, info.features, fails, declined)
            entries = update_known(known.path, run, self._cause).entries
            for record in records:
                if record.verdict == "known":
                    record.reason = entries[_key(record)].reason
        else:
            yield f"{backend} never started, so {known.path} stays as it is"


def begin_report(folder: Path, backends: Sequence[str]) -> None:
    """Call it before all else, so that no run, however it ends, leaves an older, green report."""
    records = [BackendRecord(backend=name) for name in dict.fromkeys(backends or ["reference"])]
    _write(Results(tracemark=__version__, complete=False, backends=records, cases=[]), folder)


def _write(results: Results, folder: Path) -> None:
    # The report's writers are slow to import, and most runs write none.
    from tracemark.report.write import write_report

    write_report(results, folder)


def _about(record: CaseRecord, text: str) -> str:
    return printable(f"{record.file}:{record.line}: {record.name}\n  {text}")


def _key(record: CaseRecord) -> CaseKey:
    return CaseKey(Path(record.file), record.name)


def _parse_shard(text: str) -> Shard:
    parts = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"a shard is K/N with K from 1 to N, such as 2/4; got {text!r}")
    return Shard(index=int(parts[1]), count=int(parts[2]))


def _add_evidence(record: CaseRecord, result: Result) -> None:
    record.source = suite_text([result.case.origin.raw], quick=True)
    record.event_count, record.events = len(result.events), result.events[:MAX_STORED_EVENTS]
    if record.backend != "reference" and result.verdict != "unsupported":
        reference = run_case(result.case)
        if reference.verdict != "unsupported" and diff_traces(reference.events, result.events):
            record.reference_events = reference.events[:MAX_STORED_EVENTS]
