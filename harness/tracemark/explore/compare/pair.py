"""Two workflows over the same variables, and the runs that they make alike."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

from tracemark._support.values import Json, equal
from tracemark.explore.symbolic.graph import Graph, Move
from tracemark.explore.symbolic.moves import At, WorkflowGraph
from tracemark.explore.symbolic.terms import Formula, Operand, all_of, any_of, conjuncts
from tracemark.ir import models as ir

# How a stage can be left, beside the name of the next one.
ENDS, NO_MATCH, ERROR = "<ends>", "<no match>", "<error>"
ALLOWS, DENIES = "<allows>", "<denies>"
# Each way in which a decision can go, and when it does. Exactly one holds.
Decision: TypeAlias = dict[str, Formula]


class Pair:
    """The graphs of both workflows. An output is optional in them only if it is in both."""

    def __init__(self, old: ir.Workflow, new: ir.Workflow, *, has_base_dir: bool) -> None:
        self.old, self.new = (
            WorkflowGraph(_aligned(one, other), has_base_dir=has_base_dir)
            for one, other in ((old, new), (new, old))
        )
        old_base, self.base = (
            graph.conditions(graph.workflow.workflow.entry).base for graph in (self.old, self.new)
        )
        self.has_same_base = old_base == self.base

    @cached_property
    def rerouted(self) -> list[str]:
        """The stages of both whose transitions are not written alike, or may not mean the same."""
        # The guard `eq` has another meaning for each type.
        is_retyped = self.old.types != self.new.types
        return [
            stage
            for stage, node in self.new.nodes.items()
            if stage in self.old.nodes
            if not equal(_written_routes(self.old, stage), _written_routes(self.new, stage))
            or (is_retyped and any(edge.guard.kind == "eq" for edge in node.transitions))
        ]

    @cached_property
    def moves(self) -> list[Move]:
        """The new workflow's moves, which also give the outputs that only the old one has."""
        return [
            replace(m, assigns=tuple(dict.fromkeys([*m.assigns, *self.old.outputs(m.stage)])))
            if m.kind == "complete" and m.stage in self.old.nodes
            else m
            for m in self.new.moves
        ]

    @cached_property
    def alike(self) -> Graph:
        """The runs of the new workflow in which the old one goes through the same stages."""
        return Graph(self._alike())

    def _alike(self) -> Iterator[Move]:
        before = {stage: routes(self.old, stage) for stage in self.rerouted}
        for move in (move for move in self.moves if move.stage in self.old.nodes):
            agrees: Formula = True
            if move.kind == "begin":
                agrees = move.stage == self.old.workflow.workflow.entry
            elif move.kind == "start":
                here, reads = self.old.conditions(move.stage), self.old.nodes[move.stage].reads
                agrees = here.present(*(here.ref(r.ref) for r in reads if not r.optional))
            elif move.kind == "call" and (call := self.old_call(move)) and not move.assigns:
                agrees = self.old.requests(call)[1]
            elif move.kind == "transition" and move.stage in before:
                assert isinstance(move.target, At)
                agrees = before[move.stage].get(move.target.stage, False)
            if agrees is not False:
                more = (c for c in conjuncts(agrees) if c not in move.constraints)
                yield move.only_if(all_of(more))

    def old_call(self, call: Move) -> Move | None:
        """The move in which the old workflow makes the same call in the same stage."""
        same = (
            move
            for move in self.old.leaving.get(call.source, ())
            if (move.kind, move.capability, move.args) == ("call", call.capability, call.args)
        )
        return next(same, None)


def routes(graph: WorkflowGraph, stage: str) -> Decision:
    """Where a run goes once `stage` has completed."""
    if stage in graph.workflow.workflow.exits:
        return {ENDS: True}
    ways: Decision = {}
    none: Formula = True
    for edge, outcome in graph.guards(stage):
        for way, formula in ((edge.to, outcome.true), (ERROR, outcome.fails)):
            ways[way] = any_of([ways.get(way, False), all_of([none, formula])])
        none = all_of([none, outcome.false])
    return ways | {NO_MATCH: none}


def verdicts(graph: WorkflowGraph, capability: str, args: Mapping[str, Operand]) -> Decision:
    """What the `deny` policies together make of a call."""
    ways: Decision = {ALLOWS: True, DENIES: False, ERROR: False}
    for policy in graph.workflow.policies:
        if policy.trigger.capability == capability and policy.condition:
            here = graph.of_policy(graph.workflow.workflow.entry, policy, args)
            outcome = here.test(policy.condition)
            for way, formula in ((DENIES, outcome.denies), (ERROR, outcome.fails)):
                ways[way] = any_of([ways[way], all_of([ways[ALLOWS], formula])])
            ways[ALLOWS] = all_of([ways[ALLOWS], outcome.false])
    return ways


def _written_routes(graph: WorkflowGraph, stage: str) -> Json:
    if stage in graph.workflow.workflow.exits:
        return ENDS
    edges = sorted(graph.nodes[stage].transitions, key=lambda edge: edge.priority)
    return [[edge.to, edge.guard.to_json()] for edge in edges]


def _aligned(workflow: ir.Workflow, other: ir.Workflow) -> ir.Workflow:
    required = {(n.id, w.name, w.type) for n in other.nodes for w in n.writes if not w.optional}

    def aligned(node: ir.Node) -> ir.Node:
        writes = [
            replace(w, optional=False) if (node.id, w.name, w.type) in required else w
            for w in node.writes
        ]
        return replace(node, writes=writes)

    narrowed = replace(workflow, nodes=list(map(aligned, workflow.nodes)))
    return ir.Workflow.from_json(_ordered(narrowed.to_json()))


def _ordered(part: Json) -> Json:
    """Sums and products in one order, and `a + a` as `a * 2`, which rounding does not mind."""
    if isinstance(part, list):
        return list(map(_ordered, part))
    if not isinstance(part, dict) or part.get("kind") == "literal":
        return part
    fields = {key: _ordered(value) for key, value in part.items()}
    if fields.get("op") == "add" and repr(fields["left"]) == repr(fields["right"]):
        fields |= {"op": "mul", "right": {"kind": "literal", "type": "number", "value": 2}}
    if fields.get("op") in ("add", "mul"):
        fields["left"], fields["right"] = sorted((fields["left"], fields["right"]), key=repr)
    return fields
