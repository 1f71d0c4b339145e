"""A comparison: each suspect is shown by a run, ruled out, or given up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from tracemark.explore.compare.changes import Change
from tracemark.explore.compare.declared import stage_changes, workflow_changes
from tracemark.explore.compare.pair import Pair
from tracemark.explore.compare.suspects import Suspect, policy_suspects, route_suspects
from tracemark.explore.compare.witness import PathChooser, find_witness
from tracemark.explore.recording import Recording
from tracemark.explore.simulate import tours
from tracemark.explore.symbolic.conditions import BASE_DIR
from tracemark.explore.symbolic.graph import Graph, Move, assume
from tracemark.explore.symbolic.moves import At, WorkflowGraph
from tracemark.explore.symbolic.paths import SymbolicPath
from tracemark.explore.symbolic.replay import recorder_for
from tracemark.explore.symbolic.search import Proved, Search, Unknown
from tracemark.explore.symbolic.terms import Variable
from tracemark.ir.models import Workflow
from tracemark.ir.queries import uses_paths
from tracemark.reference.expressions import INPUTS
from tracemark.reference.options import RunOptions


def compare(old: Workflow, new: Workflow, *, any_base_dir: bool = True) -> list[Change]:
    """What `new` does otherwise than `old`. An empty list is a proof that they are the same.

    Without `any_base_dir`, that holds only for runs without the option `base_dir`. Raises
    `InputError` if the policies nest past the limit.
    """
    comparison = _Comparison(old, new, has_base_dir=False)
    changes = [*workflow_changes(old, new)]
    changes += list(filter(comparison.can_show, stage_changes(old, new)))
    changes += comparison.decide(has_others=bool(changes))
    if changes or not (any_base_dir and uses_paths(new)):
        return changes
    # With another base, other paths reach a policy and other stages may start.
    comparison = _Comparison(old, new, has_base_dir=True)
    changes = list(filter(comparison.can_show, stage_changes(old, new)))
    return [
        replace(change, summary=f"with the option base_dir, {change.summary}")
        for change in (*changes, *comparison.decide(has_others=bool(changes)))
    ]


class _Comparison:
    def __init__(self, old: Workflow, new: Workflow, *, has_base_dir: bool) -> None:
        self._old, self._new, self._has_base_dir = old, new, has_base_dir
        self._pair = Pair(old, new, has_base_dir=has_base_dir)
        self._empty = SymbolicPath.empty(self._pair.base)
        self._limit = max(RunOptions().max_steps, 2 * len(new.nodes))

    @cached_property
    def _alike(self) -> Search:
        return Search(self._pair.alike, self._empty, self._limit)

    @cached_property
    def _alone(self) -> Search:
        return Search(Graph(self._pair.moves), self._empty, self._limit)

    @cached_property
    def _own(self) -> list[Search]:
        graphs = (WorkflowGraph(w, has_base_dir=self._has_base_dir) for w in (self._new, self._old))
        return [Search(graph, self._empty, self._limit) for graph in graphs]

    def can_show(self, change: Change) -> bool:
        """False if it is proved of both workflows that no run gets to a change of a stage."""
        stage, point = change.stage, "before"
        if change.kind == "outputs":
            nodes = self._pair.old.nodes[stage], self._pair.new.nodes[stage]
            point = "called" if all(node.execution.kind == "tool" for node in nodes) else point
        goal = assume(stage, At(stage, point), True)
        return any(not isinstance(search.find([goal]), Proved) for search in self._own)

    def decide(self, *, has_others: bool) -> list[Change]:
        """The changes of routes and policies. `has_others` says that something else differs."""
        sides = self._pair, self._old, self._new
        suspects = [*route_suspects(*sides), *policy_suspects(*sides)]
        found = [self._show(s, self._alike, s.goals) if s.goals else None for s in suspects]
        if self._old.workflow.entry != self._new.workflow.entry:
            found[0] = self._show(suspects[0], self._alone, suspects[0].alone) or suspects[0].change
        if has_others or any(change and not change.unknown for change in found):
            # A change may lie where a run gets only after the two have parted.
            found = [
                change or self._show(suspect, self._alone, suspect.alone)
                for suspect, change in zip(suspects, found, strict=True)
            ]
        return [change for change in found if change]

    def _show(self, suspect: Suspect, search: Search, goals: Sequence[Move]) -> Change | None:
        found = search.find(goals)
        if isinstance(found, Proved):
            return None
        if isinstance(found, Unknown):
            return replace(suspect.change, unknown=found.reason)
        path = tours.finish(self._pair.new, found, self._limit)
        witness = find_witness(
            self._play(self._old, self._pair.old, path),
            self._play(self._new, self._pair.new, path),
            found.steps - 1,
            is_call=found.move.kind == "call",
        )
        unknown = "" if witness else "the run that was meant to show it did not"
        return replace(suspect.change, witness=witness, unknown=unknown)

    def _play(self, workflow: Workflow, graph: WorkflowGraph, path: SymbolicPath) -> Recording:
        value = path.values()
        recorder = recorder_for(
            workflow,
            max_steps=self._limit if path.steps > RunOptions().max_steps else None,
            base_dir=value(BASE_DIR) if self._has_base_dir else None,
        )
        inputs = {
            given.id: value(Variable(INPUTS, given.id, given.type)) for given in workflow.inputs
        }
        return recorder.run(PathChooser(graph, path), inputs)
