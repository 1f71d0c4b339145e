"""Running cases on several copies of a backend side by side.

Threads are enough, since a backend's process does most of the work while ours waits.
"""

import os
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from queue import LifoQueue

from tracemark.backends.registry import BACKENDS
from tracemark.gate import Gate
from tracemark.report.results import CaseRecord
from tracemark.runner import Result
from tracemark.suite.case import Case

_MAX_DEFAULT_JOBS = 4
# A copy takes up to some seconds to start, which fewer cases do not repay.
_MIN_CASES_A_COPY = 50
# A suite stays on one copy up to this size, so what only its cases import is imported once.
_MAX_BATCH = 100


def check_all(
    gate: Gate, backend: str, cases: Sequence[Case], jobs: int | None
) -> Generator[tuple[Result, CaseRecord], None, None]:
    """`gate.check` of each case, in order, on up to `jobs` copies. Close it before the gate."""
    count = _copies(gate, backend, len(cases), jobs)
    if count == 1:
        yield from (gate.check(case, backend) for case in cases)
        return
    gate.start(backend)
    idle, stopped = LifoQueue[int](), threading.Event()
    for number in reversed(range(count)):
        idle.put(number)

    def check(batch: Sequence[Case]) -> list[tuple[Result, CaseRecord]]:
        copy = idle.get()
        try:
            return [gate.check(case, backend, copy) for case in batch if not stopped.is_set()]
        finally:
            idle.put(copy)

    with ThreadPoolExecutor(count) as pool:
        try:
            for checked in pool.map(check, _batches(cases)):
                yield from checked
        finally:
            stopped.set()


def _copies(gate: Gate, backend: str, cases: int, jobs: int | None) -> int:
    if backend == "reference":
        return 1
    # Slow to import, and the reference does without it.
    from tracemark.backends.wire import WireBackend

    if not isinstance(gate.backends[backend], WireBackend):
        return 1
    # Copies of a user's own backend may share a file or a port, and so spoil each other's verdicts.
    usual = min(os.cpu_count() or 1, _MAX_DEFAULT_JOBS) if backend in BACKENDS else 1
    return jobs or max(1, min(usual, cases // _MIN_CASES_A_COPY))


def _batches(cases: Sequence[Case]) -> Iterator[Sequence[Case]]:
    for _, group in groupby(cases, lambda case: case.origin.file):
        suite = list(group)
        yield from (suite[at : at + _MAX_BATCH] for at in range(0, len(suite), _MAX_BATCH))
