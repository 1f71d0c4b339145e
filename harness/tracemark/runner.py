"""One case on one backend, to a verdict. pytest, the commands, the fuzzer and the lab use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from tracemark._support.masking import Masker
from tracemark.backends.base import Backend, BackendFault, OutOfScope, Unsupported
from tracemark.backends.reference import ReferenceBackend
from tracemark.backends.registry import open_backend
from tracemark.judge.explain import explain_failure
from tracemark.judge.verdict import judge
from tracemark.protocol.events import Event
from tracemark.protocol.jobs import Mode, Outcome
from tracemark.protocol.masked_trace import mask_trace
from tracemark.suite.case import Case, Driver, Plan
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.script import EndlessRunError, Script, ScriptPlayer
from tracemark.suite.snapshot_files import SnapshotFile, SnapshotUpdate, snapshot_path

Verdict: TypeAlias = Literal[
    "pass", "fail", "known", "unexpected-pass", "unsupported", "crash", "timeout", "protocol-error"
]
_NO_OUTCOME = ("crash", "timeout", "protocol-error")
_REFERENCE = ReferenceBackend()


@dataclass(slots=True)
class Result:
    """A case's verdict on one backend. Of several modes, it shows the first that went wrong."""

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
    mode: Mode = Mode()  # noqa: RUF009 (frozen)
    # The result in each mode, if the case ran in several.
    by_mode: Sequence["Result"] = ()
    wrote_snapshot: bool = False

    @property
    def events(self) -> list[Event]:
        """The run's trace, with its true values."""
        return self.script.events

    def masker(self) -> Masker:
        """Masks the credentials of this run in whatever is written about it."""
        calls = [call.args for run in self.by_mode or [self] for call in run.script.calls]
        return Masker(self.case.origin.raw, self.events, calls)

    @property
    def fails(self) -> list[str]:
        """How the case fails, free of the backend's wording. Empty unless it does.

        A mismatch that only some modes have starts with their names.
        """
        if self.verdict in _NO_OUTCOME:
            return [self.verdict]
        results = self.by_mode or [self]
        modes: dict[str, list[Mode]] = {}
        for result in results:
            for summary in dict.fromkeys(mismatch.summary for mismatch in result.mismatches):
                modes.setdefault(summary, []).append(result.mode)
        if not modes:
            return []
        every = [result.mode for result in results]
        everywhere = (every, [mode for mode in every if mode.events])
        fails = [
            summary if where in everywhere else f"in {', '.join(m.name for m in where)}: {summary}"
            for summary, where in modes.items()
        ]
        return self.masker()(fails)

    @property
    def accounts(self) -> dict[str, str]:
        """By mode, what the run did, right or wrong. Only loop cases have this."""
        describe = self.case.kind.account
        return {
            result.mode.name: describe(Observed(result.outcome, result.script))
            for result in self.by_mode or [self]
            if describe and result.outcome
        }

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
        failed = (result.mode.name for result in self.by_mode if result.fails)
        modes = list(dict.fromkeys(filter(None, (self.mode.name, *failed))))
        if not mismatches:
            return ""
        masker = self.masker()
        return masker(
            explain_failure(self.case, mismatches, mask_trace(self.events, masker), modes)
        )


def run_case(
    case: Case, backend: Backend | str = _REFERENCE, *, snapshots: SnapshotUpdate = "none"
) -> Result:
    """Run and judge `case`, in every mode of `backend` that can run it.

    A backend given by name is started for this case alone. One that crashes or hangs gives a
    verdict, not an error. Raises `InputError` if the backend is unknown or cannot be installed.

    A case's snapshot is checked, unless `snapshots` has it written: `new` writes one that is
    missing, and `all` also one that differs.
    """
    if isinstance(backend, str):
        return run_and_close(case, open_backend(backend), snapshots)
    try:
        info = backend.start()
        plan = case.plan_for(info)
    except (Unsupported, BackendFault) as error:
        return _without_outcome(case, ScriptPlayer(Script()), error)
    if isinstance(plan, str):
        return Result(case, "unsupported", ScriptPlayer(Script()), reason=plan)
    results = []
    for mode in plan.modes:
        results.append(_run_in_mode(case, plan, Driver(info, mode, backend.run), snapshots))
        if results[-1].verdict in _NO_OUTCOME:
            break
    if len(results) == 1:
        return results[0]
    return replace(max(results, key=_severity), by_mode=results)


def _snapshot_file(case: Case, driver: Driver, update: SnapshotUpdate) -> SnapshotFile | None:
    if "snapshot" not in case.expectations.stated:
        return None
    path = snapshot_path(case.origin.file, case.name, driver.backend.name, driver.mode.name)
    # A loop has no trace, and may make the calls of one reply side by side.
    return SnapshotFile(path, case.name, update, calls_are_ordered=bool(case.kind.events))


def _run_in_mode(case: Case, plan: Plan, driver: Driver, snapshots: SnapshotUpdate) -> Result:
    player, mode = plan.script.player(), driver.mode
    job = replace(plan.job, mode=mode.name) if mode.name else plan.job
    try:
        outcome = case.conduct(job, player, driver)
    except (Unsupported, BackendFault, EndlessRunError) as error:
        return replace(_without_outcome(case, player, error), mode=mode)
    snapshot = _snapshot_file(case, driver, snapshots)
    mismatches = judge(case, Observed(outcome, player, snapshot), has_events=mode.events)
    result = Result(case, "fail" if mismatches else "pass", player, outcome, mismatches, mode=mode)
    result.wrote_snapshot = snapshot is not None and snapshot.written
    return result


def _severity(result: Result) -> tuple[bool, ...]:
    """A mode that declines a case keeps it from passing. Of equals, one with a trace is shown."""
    verdict = result.verdict
    return verdict in _NO_OUTCOME, verdict == "fail", result.declined, result.mode.events


def run_and_close(case: Case, backend: Backend, snapshots: SnapshotUpdate = "none") -> Result:
    """What the backend sends after its only case counts against that case."""
    late = None
    try:
        result = run_case(case, backend, snapshots=snapshots)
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
    declined = verdict == "unsupported" and not isinstance(error, OutOfScope)
    return Result(case, verdict, script, reason=str(error), declined=declined)
