"""Run the cases that reach a mutant, until one kills it."""

import gc
import resource
import signal
import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from time import process_time
from types import FrameType
from typing import Any

from mutants import Mutant

import tracemark.reference
from tracemark import run_case
from tracemark.backends.reference import ReferenceBackend
from tracemark.suite.case import Case

FOLDER = Path(tracemark.reference.__path__[0])
SURVIVED = "survived"
CPU_SECONDS = 4
MEMORY_BYTES = 4 * 2**30

_PACKAGE = "tracemark.reference."
_RUNNERS = ("tracemark.kinds.workflow.runner", "tracemark.kinds.loop.runner")


class _OutOfTime(BaseException):
    """No `except Exception` in a mutant catches this."""


def _stop(number: int, frame: FrameType | None) -> None:
    raise _OutOfTime


class Trials:
    """Runs `cases` once, to learn which lines of the reference each reaches."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = cases
        self._reaching: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
        seconds = {}
        for index, case in enumerate(cases):
            if (result := run_case(case)).verdict != "pass":
                sys.exit(f"with no mutation a case fails:\n{result.explain()}")
            start = process_time()
            for place in _lines_reached(case):
                self._reaching[place].add(index)
            seconds[index] = process_time() - start
        self._order = sorted(seconds, key=seconds.__getitem__)
        self._sources = {
            name: Path(module.__file__ or "").read_text()
            for name, module in sys.modules.items()
            if name.startswith((_PACKAGE, *_RUNNERS))
        }
        gc.freeze()
        signal.signal(signal.SIGPROF, _stop)
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))

    def fate(self, mutant: Mutant) -> str:
        """`SURVIVED`, or how the mutant was killed."""
        reaching = {i for line in mutant.lines for i in self._reaching[mutant.file, line]}
        # A statement that no case runs may have run on import, so all cases are tried.
        indices = [index for index in self._order if index in reaching or not reaching]
        originals = {name: sys.modules[name] for name in self._sources}
        try:
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            return self._run(mutant, indices)
        except _OutOfTime:
            return "ran out of time"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            sys.modules.update(originals)

    def _run(self, mutant: Mutant, indices: list[int]) -> str:
        try:
            self._load(_PACKAGE + mutant.file.removesuffix(".py"), mutant.source)
        except Exception:
            return "crashed on import"
        backend = ReferenceBackend()
        for index in indices:
            try:
                if run_case(self._cases[index], backend).verdict == "pass":
                    continue
                fate = "failed a case"
            except Exception:
                fate = "crashed in a case"
            # The case that killed this mutant is likely to kill its neighbour.
            self._order.remove(index)
            self._order.insert(0, index)
            return fate
        return SURVIVED

    def _load(self, name: str, source: str) -> None:
        """Put `source` in the place of the module `name`, and forget the modules that use it."""
        stale = [name]
        for used in stale:
            del sys.modules[used]
            stale += [
                user
                for user, text in self._sources.items()
                if f"from {used} import" in text and user not in stale
            ]
        spec = find_spec(name)
        assert spec
        sys.modules[name] = module = module_from_spec(spec)
        exec(source, vars(module))
        __import__(_RUNNERS[0])


def _lines_reached(case: Case) -> set[tuple[str, int]]:
    reached = set()
    prefix = f"{FOLDER}/"

    def trace(frame: FrameType, event: str, arg: object) -> Any:
        if not (file := frame.f_code.co_filename).startswith(prefix):
            return None
        reached.add((file.removeprefix(prefix), frame.f_lineno))
        return trace

    sys.settrace(trace)
    try:
        # A new backend prepares the workflow again.
        run_case(case, ReferenceBackend())
    finally:
        sys.settrace(None)
    return reached
