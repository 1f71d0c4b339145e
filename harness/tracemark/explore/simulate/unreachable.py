"""The findings that follow from proofs. What merely follows from another finding is left out."""

from collections.abc import Collection, Iterator

from tracemark.explore.coverage.measure import Coverage, PolicyOutcome, Stage, Transition
from tracemark.explore.simulate.findings import Cause
from tracemark.explore.symbolic.moves import WorkflowGraph, model_arguments
from tracemark.explore.symbolic.solver import Solver
from tracemark.explore.symbolic.terms import Formula, all_of, conjuncts


def unreachable_routes(coverage: Coverage, proved: Collection[object]) -> Iterator[Cause]:
    """Dead transitions of stages that can complete, and the dead stages to which they lead."""
    stages = {}
    for part, words in coverage.parts.items():
        if (
            isinstance(part, Transition)
            and part in proved
            and ("completes", part.stage) not in proved
        ):
            yield Cause("unreachable-transition", part.stage, f"no run takes `{words}`", part)
            if Stage(part.to) in proved:
                stages[part.to] = Cause("unreachable-stage", part.to, f"no run gets to {part.to}")
    yield from stages.values()


def one_sided_policies(
    graph: WorkflowGraph, solver: Solver, proved: Collection[object], blamed: Collection[str]
) -> Iterator[Cause]:
    """The `deny` policies that never allow, apart from those `blamed` already, or never deny.

    A policy that could deny a call, but that the stages happen to obey, is a sound backstop.
    """
    entry, called = graph.workflow.workflow.entry, {move.capability for move in graph.moves}
    passed: dict[str, Formula] = {}
    for policy in graph.workflow.policies:
        if policy.condition is None:
            continue
        capability = policy.trigger.capability
        test = graph.of_policy(entry, policy, model_arguments(capability)).test(policy.condition)
        earlier = passed.get(capability, True)
        passed[capability] = all_of([earlier, test.false])
        never_allows, never_denies = (
            PolicyOutcome(policy.id, outcome) in proved for outcome in ("allows", "denies")
        )
        why = ""
        if capability not in called:
            why = f"no stage can call {capability}"
        elif never_denies:
            for formula, words in (
                (all_of([earlier, test.denies]), "an earlier policy denies each such call"),
                (test.denies, "its condition cannot hold"),
            ):
                why = why if solver.refute(conjuncts(formula), thorough=True) is None else words
        if why:
            yield Cause("never-denies", entry, f"`{policy.id}` can never deny: {why}", policy.id)
        elif never_allows and not never_denies and policy.id not in blamed:
            yield Cause("never-allows", entry, f"`{policy.id}` denies every call", policy.id)
