"""Goals on both sides of each condition, so that a suite notices a small change to it.

Each operand is tried where it alone decides its condition, and where that decision shows in the
run: modified condition/decision coverage, with boundary values.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

from tracemark._support.values import Json
from tracemark.explore.simulate.goals import Goal
from tracemark.explore.symbolic.conditions import Conditions
from tracemark.explore.symbolic.graph import FAILED, Move, assume
from tracemark.explore.symbolic.moves import At, WorkflowGraph
from tracemark.explore.symbolic.paths import Samples
from tracemark.explore.symbolic.terms import (
    Formula,
    Operand,
    Variable,
    all_of,
    any_of,
    atom,
    equals,
    negate,
    operation,
    variables,
)
from tracemark.ir import models as ir
from tracemark.ir.guard_text import guard_text
from tracemark.reference.expressions import INPUTS

_Probes = Iterator[tuple[str, Formula]]
# How far from its bound a number lies when it is "just above" or "just below", at most.
_NEAR = 0.001


def boundary_goals(graph: WorkflowGraph, samples: Samples) -> list[Goal]:
    """A policy is probed in any one of the stages where it applies."""
    moves: dict[tuple[str, Hashable], list[Move]] = defaultdict(list)
    for stage in graph.nodes:
        for index, (title, formula) in enumerate(_of_guards(graph, stage)):
            moves[f"{stage}: {title}", index].append(assume(stage, At(stage, "after"), formula))
        for title, move in _of_results(graph, stage, samples):
            moves[f"{stage}: {title}", 0].append(move)
    calls: dict[tuple[str, str], list[Move]] = defaultdict(list)
    for move in graph.moves:
        if move.kind == "allow" and isinstance(move.source, At):
            calls[move.source[:2]].append(move)
    for checks in calls.values():
        for move in checks:
            others = [other for other in checks if other is not move]
            # The policies of a required call may deny all that this one does, but only later.
            peers = [other for other in others if other.capability == move.capability]
            for level, allowing in enumerate(
                [others, peers] if _has_twin(move, others) else [others]
            ):
                allowed = all_of(c for other in allowing for c in other.constraints)
                for index, (title, formula) in enumerate(_of_policy(graph, move)):
                    probe = assume(move.stage, move.source, all_of([allowed, formula]))
                    key = index, level, id(move.policy)
                    moves[f"{move.capability}: {title}", key].append(probe)
    return [Goal(title, probes) for (title, _), probes in moves.items()]


def _has_twin(check: Move, others: Sequence[Move]) -> bool:
    """Whether a policy of another capability allows just the calls that `check` does."""
    return any(
        other.capability != check.capability and other.constraints == check.constraints
        for other in others
    )


def _of_guards(graph: WorkflowGraph, stage: str) -> _Probes:
    guards = graph.guards(stage)
    reaches: list[Formula] = [True]
    for _, outcome in guards:
        reaches.append(all_of([reaches[-1], outcome.false]))
    for index, (edge, _) in enumerate(guards):
        # Whether the later guards would lead to the same stage.
        alike: Formula = False
        for later, outcome in reversed(guards[index + 1 :]):
            alike = all_of([outcome.false, alike])
            alike = any_of([outcome.true, alike]) if later.to == edge.to else alike
        if isinstance(edge.guard, ir.If):
            here = graph.conditions(stage, after=True)
            for title, formula in _of_condition(here, edge.guard.cond, stage):
                yield title, all_of([reaches[index], negate(alike), formula])
    for (index, (first, one)), (_, (second, other)) in combinations(enumerate(guards), 2):
        if first.to != second.to and second.guard.kind != "always":
            yield (
                f"{first.to} goes before {second.to}",
                all_of([reaches[index], one.true, other.true]),
            )


def _of_results(graph: WorkflowGraph, stage: str, samples: Samples) -> Iterator[tuple[str, Move]]:
    """Which outputs a tool may leave out, and their types. A model's are pinned by its request."""
    called, outputs = At(stage, "called"), graph.outputs(stage)
    for output in outputs if graph.nodes[stage].execution.kind == "tool" else ():
        rest = {v.name: samples(v._replace(version=1)) for v in outputs if v != output}
        if output.type.removesuffix("?") != "json":
            wrong: Json = rest | {output.name: {"of": "another type"}}
            fault = Move("fault", stage, called, FAILED, fault={"value": wrong})
            yield f"{output.name} has another type", fault
        title = f"the result lacks {output.name}"
        if output.type.endswith("?"):
            for move in graph.leaving[called]:
                yield title, move.only_if(negate(atom("present", output)))
        else:
            yield title, Move("fault", stage, called, FAILED, fault={"value": rest})


def _of_policy(graph: WorkflowGraph, check: Move) -> _Probes:
    policy = check.policy
    assert policy is not None
    assert policy.condition is not None
    here = graph.of_policy(check.stage, policy, check.args)
    yield from _of_condition(here, policy.condition, "")
    # A policy that is widened to another folder of the inputs lets one of these through.
    folders = (
        Variable(INPUTS, n, kind) for n, kind in graph.types[INPUTS].items() if kind == "path"
    )
    for folder in folders:
        for name, (path, kind) in here.bound.items():
            if kind == "path":
                inside = atom("within", here.base, folder, path)
                denied = all_of([inside, here.test(policy.condition).true])
                yield f"a {name} in {folder.name} is denied", denied


def _of_condition(here: Conditions, expr: ir.Expr, stage: str) -> _Probes:
    if isinstance(expr, ir.Not):
        yield from _of_condition(here, expr.expr, stage)
    elif isinstance(expr, ir.And | ir.Or):
        outcomes = [here.test(operand) for operand in expr.exprs]
        is_or = expr.kind == "or"
        for index, operand in enumerate(expr.exprs):
            before = (each.false if is_or else each.true for each in outcomes[:index])
            after = (negate(each.true if is_or else each.false) for each in outcomes[index + 1 :])
            decides = all_of([*before, *after])
            for title, formula in _of_condition(here, operand, stage):
                yield title, all_of([decides, formula])
    else:
        outcome, text = here.test(expr), guard_text(ir.If(cond=expr), stage)
        for words, formula in (
            *_at_the_boundary(here, expr),
            ("holds", outcome.value),
            ("does not hold", negate(outcome.value)),
            *((f"without {v.name}", negate(here.present(v))) for v in variables(outcome.value)),
        ):
            yield f"{text} {words}", all_of([outcome.finishes, formula])


def _at_the_boundary(here: Conditions, expr: ir.Expr) -> _Probes:
    if isinstance(expr, ir.Compare):
        a, b = here.value(expr.left), here.value(expr.right)
        bounds = [abs(side) for side in (a, b) if isinstance(side, int | float) and side]
        gap = 2 * _NEAR * min([1, *bounds])
        for words, formula in (
            ("at the bound", equals(a, b)),
            ("just above", all_of([atom("lt", b, a), atom("lt", a, operation("add", b, gap))])),
            ("just below", all_of([atom("lt", a, b), atom("lt", operation("sub", b, gap), a)])),
        ):
            yield words, all_of([here.present(a, b), formula])
    elif isinstance(expr, ir.MethodCall):
        a, b = here.value(expr.receiver), here.value(expr.args[0])
        if here.is_path(expr.receiver):
            same = atom("same", here.base, a, b)
            yield "for the same path", same
            yield "for a path below", all_of([atom("within", here.base, a, b), negate(same)])
        else:
            yield from _near_text(expr.method, a, b)


def _near_text(method: str, text: Operand, part: Operand) -> _Probes:
    equal, starts, contains = (atom(op, text, part) for op in ("eq", "starts_with", "contains"))
    yield "for just that text", equal
    yield "with more after it", all_of([starts, negate(equal)])
    if method != "eq":
        yield "with more before it", all_of([contains, negate(starts)])
        for shorter in (part[:-1], part[1:]) if isinstance(part, str) and len(part) > 1 else ():
            near = all_of([atom(method, text, shorter), negate(atom(method, text, part))])
            yield "for a part of that text", near
