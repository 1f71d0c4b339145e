"""Run the conformance cases against one mutant, in a forked process and on a copy of the code."""

import compileall
import multiprocessing
import resource
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from mutants import Mutant

import tracemark.reference
from tracemark import run_case
from tracemark.backends.reference import ReferenceBackend
from tracemark.suite.case import Case

SURVIVED = "survived"
CPU_SECONDS = 10
MEMORY_BYTES = 2 * 2**30

_FORK = multiprocessing.get_context("fork")
_RELOADED = ("tracemark.reference.", "tracemark.kinds.workflow.runner")
_FATES = {
    0: SURVIVED,
    10: "failed a case",
    11: "crashed in a case",
    12: "crashed on import",
    -signal.SIGPROF: "ran out of time",
}
_EXIT_CODES = {fate: code for code, fate in _FATES.items()}


class Trials:
    def __init__(self, cases: Sequence[Case], scratch: Path) -> None:
        self._cases = list(cases)
        self._current = _FORK.RawValue("i")
        self._overlay = scratch / "mutant"
        self.copy = scratch / "reference"
        shutil.copytree(tracemark.reference.__path__[0], self.copy)
        compileall.compile_dir(self.copy, quiet=1)
        # Each fork inherits the compiled workflows and the libraries that load late.
        for case in cases:
            run_case(case)

    def fate(self, mutant: Mutant) -> str:
        shutil.rmtree(self._overlay, ignore_errors=True)
        self._overlay.mkdir()
        (self._overlay / mutant.file).write_text(mutant.source)
        child = _FORK.Process(target=lambda: sys.exit(_EXIT_CODES[self._run_cases()]))
        child.start()
        child.join()
        fate = _FATES[child.exitcode or 0]
        if fate != SURVIVED:
            # The case that killed this mutant is likely to kill its neighbour.
            self._cases.insert(0, self._cases.pop(self._current.value))
        return fate

    def _run_cases(self) -> str:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        sys.dont_write_bytecode = True
        tracemark.reference.__path__[:] = [str(self._overlay), str(self.copy)]
        for name in [name for name in sys.modules if name.startswith(_RELOADED)]:
            del sys.modules[name]
        try:
            __import__(_RELOADED[1])
        except Exception:
            return "crashed on import"
        backend = ReferenceBackend()
        for index, case in enumerate(self._cases):
            self._current.value = index
            try:
                if run_case(case, backend).verdict != "pass":
                    return "failed a case"
            except Exception:
                return "crashed in a case"
        return SURVIVED
