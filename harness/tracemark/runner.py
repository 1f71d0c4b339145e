"""One case on one backend, to a verdict. pytest, the commands, the fuzzer and the lab use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from tracemark.backends.base import Backend, BackendFault, Unsupported
from tracemark.backends.reference import ReferenceBackend
from tracemark.backends.registry import open_backend
from tracemark.judge.expectations import judge
from tracemark.judge.explain import explain_failure
from tracemark.judge.mismatch import Mismatch
from tracemark.protocol.jobs import Outcome
from tracemark.protocol.trace import Event
from tracemark.suite.case import Case
from tracemark.suite.script import EndlessRunError, Script, ScriptPlayer

Verdict: TypeAlias = Literal[
    "pass", "fail", "known", "unexpected-pass", "unsupported", "crash", "timeout", "protocol-error"
]
_REFERENCE = ReferenceBackend()


@dataclass(slots=True)
class Result:
    case: Case
    verdict: Verdict
    # Holds what the harness saw: `calls`, `requests` and `events`.
    script: ScriptPlayer
    outcome: Outcome | None = None
    mismatches: Sequence[Mismatch] = ()
    # Why the case is unsupported, or why the backend gave no outcome.
    reason: str = ""
    # The backend declares all that the case needs, and still answered `unsupported`.
    declined: bool = False

    @property
    def events(self) -> list[Event]:
        return self.script.events

    @property
    def fails(self) -> list[str]:
        """How the case fails, free of the backend's wording. Empty unless it does."""
        if self.verdict in ("crash", "timeout", "protocol-error"):
            return [self.verdict]
        return list(dict.fromkeys(mismatch.summary for mismatch in self.mismatches))

    @property
    def phase(self) -> str:
        """Where the case went wrong: compile, import, construct or run."""
        if self.mismatches and self.mismatches[0].summary.startswith(("ir", "rejected")):
            return "compile"
        return self.outcome.phase if self.outcome else "run"

    def explain(self) -> str:
        """The failure for people: its place, its clauses, and the events around it."""
        mismatches = self.mismatches
        if self.reason:
            mismatches = [Mismatch((), f"{self.verdict}: {self.reason}", len(self.events))]
        return explain_failure(self.case, mismatches, self.events) if mismatches else ""


def run_case(case: Case, backend: Backend | str = _REFERENCE) -> Result:
    """Run and judge `case`. A backend given by name is started for this case alone."""
    if isinstance(backend, str):
        return run_and_close(case, open_backend(backend))
    script = None
    try:
        plan = case.plan_for(backend.start())
        if isinstance(plan, str):
            return Result(case, "unsupported", ScriptPlayer(Script()), reason=plan)
        script = ScriptPlayer(plan.script)
        outcome = backend.run(plan.job, script)
    except (Unsupported, BackendFault, EndlessRunError) as error:
        return _without_outcome(case, script or ScriptPlayer(Script()), error)
    mismatches = judge(plan, outcome, script)
    return Result(case, "fail" if mismatches else "pass", script, outcome, mismatches)


def run_and_close(case: Case, backend: Backend) -> Result:
    """What the backend sends after its only case counts against that case."""
    late = None
    try:
        result = run_case(case, backend)
    finally:
        try:
            backend.close()
        except BackendFault as fault:
            late = fault
    return _without_outcome(case, result.script, late) if late else result


def _without_outcome(case: Case, script: ScriptPlayer, error: Exception) -> Result:
    verdict: Verdict = "unsupported"
    if isinstance(error, BackendFault):
        verdict = error.verdict
    elif isinstance(error, EndlessRunError):
        verdict = "timeout"
    return Result(case, verdict, script, reason=str(error), declined=verdict == "unsupported")
