"""What a simulation sets out to reach: each part of the workflow, and each way to fail."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from tracemark._support.values import JsonObject
from tracemark.explore.coverage.measure import Coverage, Transition
from tracemark.explore.simulate.findings import Cause
from tracemark.explore.symbolic.graph import FAILED, Move
from tracemark.explore.symbolic.moves import At, WorkflowGraph
from tracemark.explore.symbolic.replay import FAILURE
from tracemark.explore.symbolic.terms import Formula, all_of, conjuncts
from tracemark.ir.guard_text import guard_text

_ERRORS = {
    "missing-read": "DataUnavailableError",
    "wrong-argument": "DataUnavailableError",
    "no-transition": "NoTransitionMatchedError",
    "unmet": "PolicyEvaluationError",
}


@dataclass(frozen=True, eq=False)
class Goal:
    """To make any one of `moves`. If it has a `cause`, the run must then fail with `error`."""

    title: str
    moves: Sequence[Move]
    cause: Cause | None = None
    error: str = ""


def coverage_goals(graph: WorkflowGraph, coverage: Coverage) -> dict[Hashable, Goal]:
    """By key: each part, `("completes", stage)`, and a model's call of each capability."""
    titles: dict[Hashable, str] = {**coverage.parts}  # type: ignore[dict-item]
    titles |= {("completes", stage): f"{stage} completes" for stage in graph.nodes}
    moves: dict[Hashable, list[Move]] = defaultdict(list)
    for move in graph.moves:
        key: Hashable = ("completes", move.stage) if move.kind == "complete" else move.part
        if move.kind == "tool" and not move.policy and move.target == At(move.stage, "inside"):
            key = ("calls", move.capability)
            titles[key] = f"a model calls {move.capability}"
        moves[key].append(move)
    return {key: Goal(title, moves[key]) for key, title in titles.items()}


def failure_goals(graph: WorkflowGraph) -> list[Goal]:
    """One goal for each cause. A denial or an injected fault is shown once for all stages."""
    goals: dict[Hashable, Goal] = {}
    for move, cause, error in _failing_moves(graph):
        key = cause.kind, cause.summary, len(goals) * (move.kind == "missing-read")
        moves = [*goals[key].moves, move] if key in goals else [move]
        goals[key] = Goal(cause.summary, moves, cause, error)
    return list(goals.values())


def _failing_moves(graph: WorkflowGraph) -> Iterator[tuple[Move, Cause, str]]:
    """Overflow is left out: a workflow is not to blame for products near 1e308."""
    for move in graph.entering[FAILED]:
        stage, policy = move.stage, move.policy
        if move.kind in ("missing-read", "wrong-argument"):
            yield move, Cause("missing-read", stage, f"{stage} lacks a value"), _ERRORS[move.kind]
        elif move.kind == "no-transition":
            summary = f"no transition of {stage} matches"
            yield move, Cause("no-transition", stage, summary), _ERRORS[move.kind]
        elif policy and move.kind == "unmet":
            summary = f"`{policy.id}` cannot make its call"
            yield move, Cause("before-never-met", stage, summary, policy.id), _ERRORS[move.kind]
        elif policy and move.kind in ("deny", "refuse"):
            cause = Cause("denial", stage, f"`{policy.id}` stops a stage", policy.id)
            yield move, cause, "PolicyDeniedError"
        elif policy and policy.condition and move.kind == "error":
            here = replace(graph.of_policy(stage, policy, move.args), overflows=False)
            cause = Cause(
                "division-by-zero", stage, f"division by zero in `{policy.id}`", policy.id
            )
            yield move.only_if(here.test(policy.condition).fails), cause, "PolicyEvaluationError"
    for stage in graph.nodes:
        yield from _divisions(graph, stage)
        yield from _faults(graph, stage)


def _divisions(graph: WorkflowGraph, stage: str) -> Iterator[tuple[Move, Cause, str]]:
    none: Formula = True
    for edge, outcome in graph.guards(stage):
        if outcome.fails and edge.guard.kind == "if":
            by_zero = replace(graph.conditions(stage, after=True), overflows=False).guard(
                edge.guard
            )
            constraints = conjuncts(all_of([none, by_zero.fails]))
            summary = f"division by zero in the guard `{guard_text(edge.guard, stage)}` of {stage}"
            part = Transition(stage, edge.to, edge.priority)
            move = Move("error", stage, At(stage, "after"), FAILED, constraints)
            yield move, Cause("division-by-zero", stage, summary, part), "PolicyEvaluationError"
        none = all_of([none, outcome.false])


def _faults(graph: WorkflowGraph, stage: str) -> Iterator[tuple[Move, Cause, str]]:
    node = graph.nodes[stage]
    faults: list[tuple[str, JsonObject, str]] = [
        ("the model's provider fails", FAILURE, "ModelProviderError"),
        ("the model never gives a valid reply", {"text": "No."}, "ModelOutputValidationError"),
    ]
    if is_exec := node.execution.kind == "tool":
        faults = [("a tool fails", FAILURE, "ToolInvocationError")]
        if any(not write.optional for write in node.writes):
            faults += [
                ("a tool's result lacks an output", {"value": {}}, "StageOutputValidationError")
            ]
    for title, fault, error in faults:
        move = Move(
            "fault", stage, At(stage, "called" if is_exec else "inside"), FAILED, fault=fault
        )
        yield move, Cause("injected-fault", stage, title), error
