"""Loops that an input or an earlier output can close, so that no reply leaves them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TypeAlias

from tracemark.explore.symbolic.graph import Move, assume
from tracemark.explore.symbolic.moves import At, WorkflowGraph
from tracemark.explore.symbolic.solver import Solver
from tracemark.explore.symbolic.terms import (
    BOUND,
    Formula,
    Term,
    Variable,
    all_of,
    any_of,
    atom,
    components,
    substitute,
    subterms,
    variables,
)
from tracemark.ir.flow import finish_order

Loop: TypeAlias = tuple[str, ...]
# How many parts of one loop are tried as a trap, and how large each may be.
_MAX_PARTS, _MAX_STAGES = 40, 24
_MAX_FLAGS = 4
_PLAIN = ("not", "present", "true", "lt", "add", "sub")


def transitions(graph: WorkflowGraph, stage: str) -> list[tuple[str, Move]]:
    """The transitions of `stage` that are not known to be impossible, each with its target."""
    moves = graph.leaving[At(stage, "after")]
    return [(move.target.stage, move) for move in moves if isinstance(move.target, At)]


def loops_among(graph: WorkflowGraph, stages: Sequence[str]) -> list[Loop]:
    """The strongly connected components of `stages` that hold a cycle, by Kosaraju's method."""
    place = {stage: index for index, stage in enumerate(stages)}
    after = {stage: [to for to, _ in transitions(graph, stage) if to in place] for stage in stages}
    before: dict[str, list[str]] = defaultdict(list)
    for stage, targets in after.items():
        for target in targets:
            before[target].append(stage)
    seen: set[str] = set()
    found = (
        finish_order([root], before, seen) for root in finish_order(stages, after, set())[::-1]
    )
    return [
        tuple(sorted(loop, key=place.__getitem__))
        for loop in found
        if loop and (len(loop) > 1 or loop[0] in after[loop[0]])
    ]


def possible_traps(
    graph: WorkflowGraph, solver: Solver, loop: Loop
) -> Iterator[tuple[Loop, list[Move]]]:
    """Parts of `loop`, each with the moves that enter it when no reply can lead out of it."""
    closable = _closable(graph, solver, loop)
    for part in islice(_parts(graph, closable), _MAX_PARTS):
        ways_out = any_of(
            all_of(move.constraints)
            for stage in part
            for target, move in transitions(graph, stage)
            if target not in part
        )
        closed = _never(ways_out, part)
        if closed is True or (isinstance(closed, Term) and solver.may_hold(closed)):
            yield part, [assume(stage, At(stage, "before"), closed) for stage in part]


def _parts(graph: WorkflowGraph, stages: Sequence[str]) -> Iterator[Loop]:
    pending = loops_among(graph, stages)
    for loop in pending:
        if len(loop) <= _MAX_STAGES:
            yield loop
        elif len(pending) > _MAX_PARTS * _MAX_STAGES:
            return
        for left_out in loop[:: 1 + len(loop) // _MAX_STAGES]:
            rest = [stage for stage in loop if stage != left_out]
            pending += [part for part in loops_among(graph, rest) if part not in pending]


def _never(formula: Formula, stages: Collection[str]) -> Formula:
    """No outputs of `stages` make `formula` true."""
    flags = [v for v in variables(formula) if v.owner in stages and v.type in ("bool", "bool?")]
    # A few flags are tried one by one, which leaves a formula that the search can refute.
    for flag in flags[:_MAX_FLAGS]:
        values = (True, False, None) if flag.type == "bool?" else (True, False)
        formula = any_of([substitute(formula, partial(_set, flag, value)) for value in values])
    body = substitute(formula, lambda v: v._replace(version=BOUND) if v.owner in stages else v)
    return atom("never", body)


def _set(flag: Variable, value: bool | None, variable: Variable) -> Variable | bool | None:
    return value if variable == flag else variable


def _closable(graph: WorkflowGraph, solver: Solver, loop: Loop) -> list[str]:
    """The stages of `loop` but those from which replies can always lead out of it."""
    entering: dict[str, list[Move]] = defaultdict(list)
    remaining = dict.fromkeys(loop)
    for stage in loop:
        for target, move in transitions(graph, stage):
            entering[target if target in remaining else ""].append(move)
    # All the cheap answers come first, so that the solver gets as few questions as can be.
    easy, hard = entering[""], list[Move]()
    while easy or hard:
        asks = not easy
        if (move := (easy or hard).pop()).stage not in remaining:
            continue
        formula = all_of(move.constraints)
        if asks:
            closed = _never(formula, [move.stage])
            if closed is True or (isinstance(closed, Term) and solver.may_hold(closed)):
                continue
        elif not _is_plainly_open(formula, move.stage):
            hard.append(move)
            continue
        del remaining[move.stage]
        easy += entering[move.stage]
    return list(remaining)


def _is_plainly_open(formula: Formula, stage: str) -> bool:
    """Whether the form of a guard shows that the outputs of `stage` can always make it true."""
    if not isinstance(formula, Term):
        return formula
    parts = [part for part in formula.args if isinstance(part, Term)]
    if formula.op == "or":
        return any(_is_plainly_open(part, stage) for part in parts)
    if formula.op == "and":
        groups = components(parts, lambda variable: variable.owner == stage)
        return all(len(group) == 1 and _is_plainly_open(group[0], stage) for group in groups)
    inside = list(subterms(formula))
    own = [part for part in inside if isinstance(part, Variable) and part.owner == stage]
    is_sum = all(part.op in _PLAIN for part in inside if isinstance(part, Term))
    return is_sum and any(own.count(variable) == 1 for variable in variables(formula))
