"""Cases on a copy of a runtime: what they do while it is unchanged, and whether a mutant shows."""

import sys
import time
from collections.abc import Iterator, Sequence
from compileall import compile_dir
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from py_compile import PycInvalidationMode
from typing import NamedTuple, Protocol, TypeAlias

from limits import LimitedBackend
from source import Module, Mutant

from tracemark import run_case
from tracemark.backends.base import Backend, BackendFault
from tracemark.suite.case import Case

Verdict: TypeAlias = tuple[str, frozenset[str]]
SESSION_BACKEND = "nemoir-session"


class Side(Protocol):
    """A copy of a runtime, whose modules match `pattern` in `sources`, and its backends."""

    sources: Path
    pattern: str
    backends: tuple[str, ...]

    def open(self, backend: str, probes: Path) -> LimitedBackend:
        """The backend on the copy as it is when it starts. It logs its probes in `probes`."""

    def close(self) -> None:
        """End what its backends share."""


class Trial(NamedTuple):
    """A case on a backend, and what it does on the unchanged runtime."""

    seconds: float
    backend: str
    case: Case
    verdict: Verdict
    probes: frozenset[str]


def verdict_of(case: Case, backend: Backend) -> Verdict:
    """All that a known-failure file holds a case to."""
    result = run_case(case, backend)
    return result.verdict, frozenset(result.fails)


def trace_cases(
    side: Side, modules: Sequence[Module], cases: Sequence[Case], log: Path
) -> tuple[list[Trial], set[str]]:
    """Run `cases` on an instrumented copy. Also gives the probes of the import."""
    for module in modules:
        (side.sources / module.name).write_bytes(module.instrumented())
    trials: dict[tuple[str, frozenset[str]], Trial] = {}
    at_import: set[str] = set()
    with log.open("w+") as probes:
        for name in side.backends:
            is_session = name == SESSION_BACKEND
            own = [case for case in cases if (case.kind.feature == "session") == is_session]
            with closing(side.open(name, log)) as backend:
                if is_session and not own:
                    continue
                backend.start()
                at_import.update(probes.read().split())
                for case in own:
                    started = time.monotonic()
                    verdict = verdict_of(case, backend)
                    reached = frozenset(map(sys.intern, probes.read().split())) - at_import
                    trial = Trial(time.monotonic() - started, name, case, verdict, reached)
                    # A case that takes the same path on two backends need not run on both.
                    trials.setdefault((case.id, reached), trial)
    for module in modules:
        (side.sources / module.name).write_bytes(module.text)
    # Checked by hash, so that only a mutated Python module is compiled again.
    compile_dir(
        side.sources, quiet=1, force=True, invalidation_mode=PycInvalidationMode.CHECKED_HASH
    )
    return [trial for trial in trials.values() if trial.probes], at_import


class Judge:
    """Tries mutants. A red case counts if it is red again, and green on the unchanged copy."""

    def __init__(self, side: Side, log: Path) -> None:
        self._side, self._log = side, log
        self._controls = self._open()
        self._steady: set[tuple[str, str]] = set()

    def close(self) -> None:
        """End the backends on the unchanged copy."""
        _close(self._controls)

    def kill(self, module: Module, mutant: Mutant, trials: Sequence[Trial]) -> Trial | None:
        """The first of `trials` that `mutant` turns red, with that verdict.

        A backend that does not start gives its case the verdict `crash`, as in the gate.
        """
        backends = self._open()

        def on_mutant(trial: Trial, seconds: float) -> Verdict:
            backends[trial.backend].limit(seconds)
            try:
                return verdict_of(trial.case, backends[trial.backend])
            except Exception as error:  # The gate would end with it, and so be red.
                print(f"    the harness raised {error!r} in {trial.case.id}", flush=True)
                return "error", frozenset()

        def confirmed(trial: Trial, *, needs_control: bool) -> Trial | None:
            seconds: float | None = trial.seconds
            if needs_control or (trial.backend, trial.case.id) not in self._steady:
                with self._written(module, module.text, then=module.mutated(mutant)):
                    seconds = self._control(trial)
            if seconds is None:
                return None
            verdict = on_mutant(trial, 3 + 6 * max(seconds, trial.seconds))
            return trial._replace(verdict=verdict) if verdict != trial.verdict else None

        try:
            with self._written(module, module.mutated(mutant), then=module.text):
                for trial in trials:
                    if (verdict := on_mutant(trial, 1 + 4 * trial.seconds)) == trial.verdict:
                        continue
                    # Before a hang counts, the control shows how busy the machine is.
                    if killer := confirmed(trial, needs_control=verdict[0] == "timeout"):
                        return killer
                    if verdict[0] != "timeout":
                        # What shows only once in a process needs new ones, on both sides.
                        _close(backends)
                        _close(self._controls)
                        if killer := confirmed(trial, needs_control=True):
                            return killer
                    print(f"    not red twice, so no kill: {trial.case.id}", flush=True)
        finally:
            _close(backends)
        return None

    def _open(self) -> dict[str, LimitedBackend]:
        return {name: self._side.open(name, self._log) for name in self._side.backends}

    def _control(self, trial: Trial) -> float | None:
        """How long the case takes on the unchanged copy, or None if its verdict has changed."""
        backend = self._controls[trial.backend]
        backend.start()
        started = time.monotonic()
        if verdict_of(trial.case, backend) != trial.verdict:
            self._steady.discard((trial.backend, trial.case.id))
            return None
        self._steady.add((trial.backend, trial.case.id))
        return time.monotonic() - started

    @contextmanager
    def _written(self, module: Module, text: bytes, then: bytes) -> Iterator[None]:
        (self._side.sources / module.name).write_bytes(text)
        try:
            yield
        finally:
            (self._side.sources / module.name).write_bytes(then)


def _close(backends: dict[str, LimitedBackend]) -> None:
    for backend in backends.values():
        with suppress(BackendFault):
            backend.close()
