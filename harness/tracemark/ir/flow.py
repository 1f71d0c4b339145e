"""The rules of the transition graph. They assume a workflow without `part_faults`."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from tracemark.ir.faults import Fault, Faults
from tracemark.ir.models import Guard, Workflow

Edges: TypeAlias = Mapping[str, list[str]]
Output: TypeAlias = tuple[str, str]

# How many of a stage's predecessors are tried first. All of them would be quadratic.
_NEAR = 4


def flow_faults(workflow: Workflow) -> Faults:
    """Each stage that is cut off; if there is none, each read that the graph cannot serve."""
    header, exits = workflow.workflow, set(workflow.workflow.exits)
    after = {node.id: [step.to for step in node.transitions] for node in workflow.nodes}
    before: dict[str, list[str]] = {name: [] for name in after}
    for name, targets in after.items():
        for target in targets:
            before[target].append(name)
    reached = finish_order([header.entry], after, set())
    from_entry, to_exit = set(reached), set(finish_order(exits, before, set()))
    sound = True
    for node in workflow.nodes:
        if node.id in exits and node.transitions:
            message = f"the exit stage {node.id!r} has a transition"
            yield Fault("flow.exit-has-no-transitions", message, node.transitions[0])
        elif node.id not in from_entry:
            message = f"stage {node.id!r} cannot be reached from the entry stage {header.entry!r}"
            hint = "add a transition to it, or remove it"
            yield Fault("flow.reachable", message, node, "id", hint=hint)
        elif node.id not in to_exit and len(reached) == len(after):
            message = f"no path leads from stage {node.id!r} to an exit"
            hint = "add a transition that leads to an exit, or make it one"
            yield Fault("flow.reaches-exit", message, node, "id", hint=hint)
        else:
            continue
        sound = False
    if sound:
        yield from _read_faults(workflow, _Ancestry(reached, before))


def finish_order(starts: Iterable[str], edges: Edges, seen: set[str]) -> list[str]:
    """The stages not yet `seen` that `starts` lead to, as a depth-first search leaves them."""
    order = []
    stack = [("", iter(starts))]
    while stack:
        for target in stack[-1][1]:
            if target not in seen:
                seen.add(target)
                stack.append((target, iter(edges[target])))
                break
        else:
            order.append(stack.pop()[0])
    return order[:-1]


class _Ancestry:
    """Which stages lead to which, from one pass over the strongly connected components."""

    def __init__(self, finished: list[str], before: Edges) -> None:
        self.finished, self.before = finished, before
        self.component: dict[str, int] = {}
        self.ancestors: list[int] = []  # Of each component: a bit set of components, with itself.

    def leads(self, source: str, target: str) -> bool:
        # Most reads are of the stage just before, which needs no pass.
        if source in self.before[target][:_NEAR]:
            return True
        if not self.component:
            self._find_components()
        return bool(self.ancestors[self.component[target]] >> self.component[source] & 1)

    def _find_components(self) -> None:
        seen: set[str] = set()
        # Kosaraju's second pass meets a component after all that lead to it.
        for root in reversed(self.finished):
            if root in seen:
                continue
            members, index = finish_order([root], self.before, seen), len(self.ancestors)
            self.component.update(dict.fromkeys(members, index))
            self.ancestors.append(1 << index)
            for member in members:
                for source in self.before[member]:
                    self.ancestors[index] |= self.ancestors[self.component[source]]


def _read_faults(workflow: Workflow, ancestry: _Ancestry) -> Faults:
    optional = {(n.id, write.name) for n in workflow.nodes for write in n.writes if write.optional}
    checked: dict[str, set[Output | None]] = {}
    for node in workflow.nodes:
        for read in node.reads:
            ref = read.ref
            if ref.kind != "node_output":
                continue
            if not ancestry.leads(ref.node, node.id):
                name = f"{ref.node}.{ref.field}"
                message = f"stage {node.id!r} reads {name}, but {ref.node!r} never runs before it"
                hint = f"remove the read, or add a path from {ref.node!r} to {node.id!r}"
                yield Fault("flow.producer-reaches-consumer", message, ref, hint=hint)
            elif not read.optional and (output := (ref.node, ref.field)) in optional:
                checked = checked or _checks_on_the_way_in(workflow)
                if checked[node.id] != {output}:
                    name = ".".join(output)
                    message = (
                        f"{name} is optional, and not every way into {node.id!r} checks for it"
                    )
                    hint = f"make the read optional (`input: {name}?`), or the output required"
                    yield Fault("flow.optional-output-guarded", message, ref, hint=hint)


def _checks_on_the_way_in(workflow: Workflow) -> dict[str, set[Output | None]]:
    """For each stage, what each way into it has checked. The start of a run checks nothing."""
    checked: dict[str, set[Output | None]] = {workflow.workflow.entry: {None}}
    for node in workflow.nodes:
        for step in node.transitions:
            checked.setdefault(step.to, set()).add(_checked_by(step.guard))
    return checked


def _checked_by(guard: Guard) -> Output | None:
    if guard.kind == "has_value" and guard.ref.kind == "node_output":
        return guard.ref.node, guard.ref.field
    return None
