"""What every workflow case checks of a backend's compiler, unasked."""

import json
from collections.abc import Iterator
from functools import lru_cache

from tracemark.errors import did_you_mean
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.kinds.workflow.compiled import Compiled
from tracemark.kinds.workflow.expectations import check_ir
from tracemark.suite.clauses import packaged_clauses
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.patterns import Difference, difference

# A workflow that breaks one of these was never read, so it shows nothing of any other rule.
_SYNTAX_RULES = ("syntax.", "ir.shape", "visual.shape")
# Those that a mistyped name breaks.
_NAME_RULES = (
    *("refs.known-", "flow.known-target", "visual.known-ids", "capabilities.known"),
    *("types.known", "exec.known-arguments", "typing.method-name", "stages.known-annotations"),
)


def check_refusal_cause(case: WorkflowCase, run: Observed) -> Iterator[Mismatch]:
    """The workflow breaks the rule that `rejected` means, and does not just hold a typo.

    Backends word their refusals freely, so the cause is taken from our own frontend.
    """
    wanted, broken = case.expect.rejected, case.compiled.rules
    if not wanted or run.outcome.status != "rejected":
        return
    note = case.compiled.refusal
    if isinstance(wanted, str):
        if wanted not in broken:
            if wanted not in packaged_clauses():
                note = f"no rule has this name; {did_you_mean(wanted, packaged_clauses())}"
            actual = f"one for {broken[0]}" if broken else "a workflow that breaks no rule"
            yield unmet(("rejected",), f"a refusal for {wanted}", actual, 0, note)
    elif any(map(_is_syntax, broken)) and not any(map(_is_syntax, case.covers)):
        actual = f"a syntax error; if that is meant, write `rejected: {broken[0]}`"
        yield unmet(("rejected",), "a refusal for a rule", actual, 0, note)
    elif typo := next(_typos(case), None):
        actual = f"what looks like a typo; if that is meant, write `rejected: {typo}`"
        yield unmet(("rejected",), "a refusal for a rule", actual, 0, note)


def _typos(case: WorkflowCase) -> Iterator[str]:
    """The rules broken by unknown names that are near known ones, or keep a target's checks off."""
    for found in case.compiled.diagnostics:
        is_unknown_name = found.rule.startswith(_NAME_RULES) and found.rule not in case.covers
        if is_unknown_name and (case.target or found.hint.startswith("did you mean")):
            yield found.rule


def _is_syntax(rule: str) -> bool:
    return rule.startswith(_SYNTAX_RULES)


def check_lowering(case: WorkflowCase, run: Observed) -> Iterator[Mismatch]:
    """A backend that shows the IR that it lowered gives the same as our frontend."""
    ours, theirs = case.compiled.ir, run.outcome.ir
    if ours is None or theirs is None or ours is theirs or case.written.form == "ir":
        return
    if case.expect.ir is not None and any(check_ir(case.expect.ir, run)):
        return
    if found := _lowering_difference(case.compiled, json.dumps(theirs)):
        yield differs(("ir",), found, 0)._replace(route=("workflow",))


# Each mode and each run of a case brings the same IR again.
@lru_cache(maxsize=1)
def _lowering_difference(ours: Compiled, theirs: str) -> Difference | None:
    # `source` only says which file the text came from.
    return difference((ours.ir or {}) | {"source": None}, json.loads(theirs) | {"source": None})
