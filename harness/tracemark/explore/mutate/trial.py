"""Mutants, run on the reference against the cases that can tell."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tracemark._support.values import JsonObject
from tracemark.dsl.files import Written
from tracemark.explore.compare import compare
from tracemark.explore.mutate.mutants import Mutant, mutants
from tracemark.explore.mutate.results import Missed, Mutation
from tracemark.ir.models import Workflow
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.kinds.workflow.compiled import compile_job
from tracemark.runner import run_case
from tracemark.suite.case import Case
from tracemark.suite.discovery import packaged_name


class _Passing(NamedTuple):
    """A case, and the stages and policies that it meets. None is all of them."""

    case: WorkflowCase
    meets: set[str] | None


def mutate(cases: Iterable[Case]) -> list[Mutation]:
    """The result for each workflow that users' `cases` run. Only cases that pass count."""
    by_workflow: dict[str, list[WorkflowCase]] = {}
    for case in cases:
        is_own = not packaged_name(case.origin.file)
        if is_own and isinstance(case, WorkflowCase) and case.compiled.workflow:
            by_workflow.setdefault(case.compiled.text, []).append(case)
    groups = by_workflow.values()
    return [_mutate(group) for group in groups if any(c.expect.plays_script for c in group)]


def _mutate(cases: Sequence[WorkflowCase]) -> Mutation:
    first = cases[0]
    workflow, file = first.compiled.workflow, first.origin.file
    assert workflow is not None
    file = file.parent / first.workflow.file if first.workflow.file else file
    found = Mutation(workflow.id, Path(os.path.normpath(file)))
    line_of = first.written.lines()
    passing = _passing(cases, workflow)
    has_base_dir = any("base-dir" in case.uses("native") for case in cases)
    for mutant in mutants(workflow, ids_follow_text=first.written.form != "ir"):
        data = mutant.workflow.to_json()
        if compile_job({"ir": data}).workflow is None:
            found.invalid += 1
        elif _is_noticed(mutant, data, passing):
            found.noticed += 1
        elif changes := compare(workflow, mutant.workflow, any_base_dir=has_base_dir):
            unknown = changes[0].unknown if all(change.unknown for change in changes) else ""
            found.missed.append(Missed(line_of(*mutant.route), mutant.summary, unknown))
        else:
            found.equivalent += 1
    return found


def _passing(cases: Sequence[WorkflowCase], workflow: Workflow) -> list[_Passing]:
    """They are run as the mutants will be, so that nothing but a mutant makes one fail."""
    passing, data = [], workflow.to_json()
    for case in cases:
        if (result := run_case(_with_workflow(case, data))).verdict == "pass":
            meets = {str(e.get(key)) for e in result.events for key in ("stage", "to", "policy_id")}
            sees_more = case.expect.ir or case.other_run or result.phase != "run"
            # A condition that cannot be evaluated leaves no event.
            sees_more = sees_more or case.expect.error == "PolicyEvaluationError"
            passing.append(_Passing(case, None if sees_more else meets))
    return passing


def _is_noticed(mutant: Mutant, data: JsonObject, passing: list[_Passing]) -> bool:
    for index, (case, meets) in enumerate(passing):
        can_tell = meets is None or (mutant.stage or mutant.policy) in meets
        if can_tell and run_case(_with_workflow(case, data)).verdict != "pass":
            # The next mutant is a similar one, so this case is tried first.
            passing.insert(0, passing.pop(index))
            return True
    return False


def _with_workflow(case: WorkflowCase, data: JsonObject) -> WorkflowCase:
    fields = {key: getattr(case, key) for key in WorkflowCase.model_fields}
    changed = WorkflowCase.model_construct(case.model_fields_set, **fields)
    changed.__dict__.update(kind=case.kind, origin=case.origin, written=Written("ir", data))
    return changed
