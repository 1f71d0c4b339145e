"""A run against its case: how it ended, its script, and each written expectation."""

from tracemark._support.values import equal
from tracemark.judge.effects import check_calls, check_requests
from tracemark.judge.events import check_events, check_path
from tracemark.judge.mismatch import Mismatch, differs, unmet
from tracemark.kinds.workflow.trace_consistency import check_trace_consistency
from tracemark.protocol.jobs import Outcome
from tracemark.suite.case import Plan
from tracemark.suite.expect import Expect
from tracemark.suite.patterns import difference
from tracemark.suite.script import ScriptPlayer


def judge(plan: Plan, outcome: Outcome, script: ScriptPlayer) -> list[Mismatch]:
    """Every mismatch, the earliest first. None means a pass."""
    job, _, expect, _ = plan
    end = len(script.events)
    found = _check_ending(expect, outcome, end)
    if found and outcome.phase != "run":
        # Nothing ran, so all else would only repeat it.
        return found
    if expect.ir is not None or outcome.ir is not plan.ir:
        found += _check_ir(plan, outcome)
    faults = (
        script.faults if expect.rejected or expect.compiles else script.faults + script.leftovers()
    )
    if faults:
        found += [Mismatch(*fault) for fault in dict.fromkeys(faults)]
    if expect.path is not None:
        found += check_path(expect.path, script.events)
    if expect.calls is not None:
        found += check_calls(expect.calls, script)
    if expect.model_calls is not None and expect.model_calls != len(script.requests):
        found.append(unmet(("model_calls",), expect.model_calls, len(script.requests), end))
    if expect.requests is not None:
        found += check_requests(expect.requests, script)
    if expect.events or expect.each or expect.absent or expect.trace is not None:
        found += check_events(expect, script.events)
    if job.kind == "workflow":
        found += check_trace_consistency(outcome, script)
    return sorted(found, key=lambda mismatch: mismatch.at) if found else found


def _check_ending(expect: Expect, outcome: Outcome, end: int) -> list[Mismatch]:
    status, phase = outcome.status, outcome.phase
    if expect.error is not None:
        key, wanted = "error", expect.error
        met = status == "failed" and outcome.error == wanted and phase in ("construct", "run")
    elif expect.rejected:
        key, wanted, met = "rejected", "a refusal", status == "rejected" and not end
    elif expect.compiles:
        key, wanted, met = "compiles", "an accepted workflow", status == "accepted"
    elif expect.cancelled:
        key, wanted, met = "cancelled", "a cancelled run", status == "cancelled"
    else:
        key, wanted, met = "ending", "a completed run", status == "completed"
    if not met:
        actual = _ENDINGS.get(status) or outcome.error or "an error"
        actual += f" in the {phase} phase" * (phase != "run" and status != "accepted")
        return [unmet((key,), wanted, actual, max(end - 1, 0), outcome.message)]
    if expect.gives("output") and not equal(expect.output, outcome.output):
        found = difference(expect.output, outcome.output)
        assert found is not None
        return [differs(("output",), found, max(end - 1, 0))]
    return []


_ENDINGS = {
    "completed": "a completed run",
    "cancelled": "a cancelled run",
    "rejected": "a refusal",
    "accepted": "an accepted workflow",
}


def _check_ir(plan: Plan, outcome: Outcome) -> list[Mismatch]:
    written = plan.expect.ir
    if outcome.ir is None:
        return [] if written is None else [unmet(("ir",), "the lowered IR", "none", 0)]
    if written is not None and (found := difference(written, outcome.ir, partial=True)):
        return [differs(("ir",), found, 0)]
    if plan.ir is None or plan.ir is outcome.ir:
        return []
    # `source` only says which file the text came from.
    found = difference(plan.ir | {"source": None}, outcome.ir | {"source": None})
    return [differs(("ir",), found, 0)._replace(route=("workflow",))] if found else []
