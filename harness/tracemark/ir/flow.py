"""The rules of the transition graph. They assume a workflow without `part_faults`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from tracemark.ir.faults import Fault, Faults
from tracemark.ir.models import Guard, Workflow

Edges: TypeAlias = Mapping[str, list[str]]
Output: TypeAlias = tuple[str, str]


def flow_faults(workflow: Workflow) -> Faults:
    """Each stage that is cut off; if there is none, each read that the graph cannot serve."""
    header, exits = workflow.workflow, set(workflow.workflow.exits)
    after: dict[str, list[str]] = {}
    before: defaultdict[str, list[str]] = defaultdict(list)
    for node in workflow.nodes:
        targets = after[name := node.id] = []
        for step in node.transitions:
            targets.append(step.to)
            before[step.to].append(name)
    ancestry, to_exit = _Ancestry(header.entry, after, before), _reached(exits, before)
    from_entry = ancestry.bits
    sound = True
    for name, node in zip(after, workflow.nodes, strict=True):
        if name in exits and node.transitions:
            message = f"the exit stage {name!r} has a transition"
            yield Fault("flow.exit-has-no-transitions", message, node.transitions[0])
        elif name not in from_entry:
            message = f"stage {name!r} cannot be reached from the entry stage {header.entry!r}"
            hint = "add a transition to it, or remove it"
            yield Fault("flow.reachable", message, node, "id", hint=hint)
        elif name not in to_exit and len(from_entry) == len(after):
            message = f"no path leads from stage {name!r} to an exit"
            hint = "add a transition that leads to an exit, or make it one"
            yield Fault("flow.reaches-exit", message, node, "id", hint=hint)
        else:
            continue
        sound = False
    if sound:
        yield from _read_faults(workflow, ancestry)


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


def _reached(starts: Iterable[str], edges: Edges) -> set[str]:
    pending = list(starts)
    seen = set(pending)
    for name in pending:
        for target in edges[name]:
            if target not in seen:
                seen.add(target)
                pending.append(target)
    return seen


class _Ancestry:
    """Which of the stages that `entry` reaches lead to which. Sets of stages are bit sets."""

    def __init__(self, entry: str, after: Edges, before: Edges) -> None:
        self.entry, self.after, self.before = entry, after, before
        # Of each stage: its own bit, and ancestors, among them itself.
        self.bits, self.ancestors = bits, ancestors = {entry: 1}, {entry: 1}
        self.is_complete = False
        # One breadth-first pass finds the ancestors that nearly all reads ask about.
        pending = [entry]
        for name in pending:
            for target in after[name]:
                if target not in bits:
                    bits[target] = ancestors[target] = 1 << len(pending)
                    pending.append(target)
                ancestors[target] |= ancestors[name]

    def leads(self, source: str, target: str) -> bool:
        if not self.ancestors[target] & self.bits[source] and not self.is_complete:
            self._complete()
        return bool(self.ancestors[target] & self.bits[source])

    def _complete(self) -> None:
        self.is_complete = True
        seen: set[str] = set()
        # Kosaraju's second pass meets a strongly connected component after all that lead to it.
        for root in reversed(finish_order([self.entry], self.after, set())):
            members, shared = finish_order([root], self.before, seen), self.bits[root]
            for member in members:
                for source in self.before[member]:
                    shared |= self.ancestors[source]
            self.ancestors.update(dict.fromkeys(members, shared))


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
