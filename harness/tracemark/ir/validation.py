"""The rules that the parts of a workflow must keep, each on its own. See also `flow`."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, TYPES, acceptor, required_params
from tracemark.ir.expressions import NO_NUMERIC_EQUALITY, Scope, unknown_type
from tracemark.ir.faults import Fault, Faults
from tracemark.ir.models import (
    Eq,
    Expr,
    Input,
    Node,
    Read,
    Requirement,
    ToolExecution,
    Transition,
    Workflow,
    Write,
)
from tracemark.ir.parts import CONSTANTS, TRANSITION_SEMANTICS
from tracemark.ir.policies import check_capability, policy_faults

MAX_STAGES = 10_000


def part_faults(workflow: Workflow) -> Faults:
    """Uses of names are checked only if the declarations are sound, so that no fault echoes."""
    sound = True
    for fault in _declaration_faults(workflow):
        sound = False
        yield fault
    if sound:
        yield from _use_faults(workflow)


def _declaration_faults(workflow: Workflow) -> Faults:
    semantics = workflow.workflow.transition_semantics
    for part, constants in ((workflow, CONSTANTS), (semantics, TRANSITION_SEMANTICS)):
        for key, value in constants.items():
            if getattr(part, key) != value:
                message = f"must be {value!r}, not {getattr(part, key)!r}"
                yield Fault("ir.constants", message, part, key)
    if len(workflow.nodes) > MAX_STAGES:
        message = f"the workflow has more than the limit of {MAX_STAGES:,} stages"
        yield Fault("syntax.limits", message, workflow, "nodes", MAX_STAGES, hint="split it")
        return
    yield from _name_faults(workflow.inputs, "id", "input", "names.unique-inputs")
    yield from _name_faults(workflow.nodes, "id", "stage", "names.unique-stages")
    typed: list[Input | Write] = [*workflow.inputs]
    for node in workflow.nodes:
        if writes := node.writes:
            yield from _name_faults(writes, "name", "output", "names.unique-outputs")
            typed += writes
    for declared in typed:
        if declared.type not in TYPES:
            yield unknown_type(declared.type, declared)


def _name_faults(parts: Sequence[Input | Node | Write], key: str, noun: str, rule: str) -> Faults:
    seen = set()
    for part in parts:
        name = getattr(part, key)
        if not name:
            yield Fault("ir.names-not-empty", f"the {noun} has an empty name", part, key)
        elif name in seen:
            message = f"the {noun} {name!r} is declared twice"
            yield Fault(rule, message, part, key, hint="rename or remove one of them")
        seen.add(name)


def _use_faults(workflow: Workflow) -> Faults:
    scope, declared = Scope.of_stages(workflow), set(workflow.capabilities)
    yield from _header_faults(workflow, scope.outputs)
    yield from policy_faults(workflow.policies, scope.inputs, declared)
    yield from _StageChecks(scope, declared).faults(workflow.nodes)
    if not declared <= CATALOG.keys():
        yield from _unused_capability_faults(workflow)


def _unused_capability_faults(workflow: Workflow) -> Faults:
    """An unknown capability that has a use is reported there."""
    used = {use.capability for use in workflow.capability_uses()}
    for index, name in enumerate(workflow.capabilities):
        try:
            if name not in used:
                check_capability(name, CATALOG, workflow, "capabilities", index)
        except Fault as fault:
            yield fault


def _header_faults(workflow: Workflow, stages: Container[str]) -> Faults:
    header = workflow.workflow
    if not header.id:
        yield Fault("ir.names-not-empty", "the workflow has an empty name", header, "id")
    if header.entry not in stages:
        yield Fault("ir.entry-exists", f"no node is named {header.entry!r}", header, "entry")
    if not header.exits:
        yield Fault("ir.exits-exist", "the workflow has no exit", header, "exits")
    for index, name in enumerate(header.exits):
        if name not in stages:
            yield Fault("ir.exits-exist", f"no node is named {name!r}", header, "exits", index)


def _priority_faults(node: Node) -> Faults:
    seen = set()
    for transition in node.transitions:
        if transition.priority in seen:
            message = f"two transitions of {node.id!r} have priority {transition.priority}"
            yield Fault("ir.unique-priorities", message, transition, "priority")
        seen.add(transition.priority)


class _StageChecks:
    def __init__(self, scope: Scope, declared: Container[str]) -> None:
        self.scope, self.declared = scope, declared

    def faults(self, nodes: Iterable[Node]) -> Faults:
        for node in nodes:
            transitions = node.transitions
            for part in (*node.requires, *node.reads, node.execution, *transitions):
                if check := _CHECK_OF.get(type(part)):
                    try:
                        check(self, node, part)
                    except Fault as fault:
                        yield fault
            if len(transitions) > 1:
                yield from _priority_faults(node)

    def check_requirement(self, node: Node, requirement: Requirement) -> None:
        check_capability(requirement.capability, self.declared, requirement, "capability")

    def check_read(self, node: Node, read: Read) -> None:
        self.scope.ref_type(ref := read.ref)
        if ref.kind == "node_output" and ref.node == node.id:
            message = f"stage {node.id!r} reads its own output {ref.field!r}"
            hint = "let another stage in the loop pass the value back"
            raise Fault("flow.no-self-read", message, ref, hint=hint)

    def check_exec(self, node: Node, call: ToolExecution) -> None:
        capability = call.capability
        check_capability(capability, self.declared, call, "capability")
        if all(item.capability != capability for item in node.requires):
            message = f"the node runs {capability} but does not list it in `requires`"
            raise Fault("ir.exec-in-requires", message, call, "capability")
        parameters = CATALOG[capability]
        for name, value in call.args.items():
            if name not in parameters:
                message = f"{capability} has no parameter {name!r}"
                hint = did_you_mean(name, parameters)
                raise Fault("exec.known-arguments", message, call, "args", name, hint=hint)
            self.check_argument(node, name, value, parameters[name].removesuffix("?"))
        for name, kind in required_params(parameters).items():
            if name not in call.args:
                message, hint = f"{capability} needs the argument {name!r}", f"pass a {kind} for it"
                raise Fault("exec.required-arguments", message, call, "capability", hint=hint)

    def check_argument(self, node: Node, name: str, value: Expr, wanted: str) -> None:
        """The spec leaves a reference's type open, so it is checked when the stage runs."""
        if value.kind == "literal":
            found = self.scope.type_of(value)
            if wanted != "json" and (found == "json" or not acceptor(wanted)(value.value)):
                message = f"{name!r} takes a {wanted}, but this is a {found} literal"
                hint = 'write text as "..." on one line, or as """..."""'
                raise Fault("exec.json-literal-for-json", message, value, hint=hint)
        elif value.kind == "ref":
            ref = value.ref
            self.scope.ref_type(ref)
            if ref.kind == "node_output" and ref not in [read.ref for read in node.reads]:
                message = f"{ref.node}.{ref.field} is an argument but not among the node's `reads`"
                raise Fault("ir.exec-refs-are-read", message, ref)
        else:
            message = f"an exec argument is a `ref` or a `literal`, not a `{value.kind}`"
            raise Fault("exec.plain-arguments", message, value)

    def check_transition(self, node: Node, transition: Transition) -> None:
        scope, guard = self.scope, transition.guard
        if transition.to not in scope.outputs:
            message = f"the transition leads to the unknown stage {transition.to!r}"
            hint = did_you_mean(transition.to, scope.outputs)
            raise Fault("flow.known-target", message, transition, "to", hint=hint)
        if guard.kind == "if":
            scope.expect(guard.cond, "bool", "guards.condition-is-bool", "a transition's condition")
        elif guard.kind == "eq":
            self.check_equality(guard)
        elif guard.kind != "always":
            scope.ref_type(guard.ref)
            if guard.ref.kind != "node_output" or not scope.write(guard.ref).optional:
                message = f"`{guard.kind}` applies only to an optional output of a node"
                raise Fault("ir.presence-guards", message, guard, "ref")

    def check_equality(self, guard: Eq) -> None:
        left, right = self.scope.type_of(guard.left), self.scope.type_of(guard.right)
        if "number" in (left, right):
            raise Fault("ir.eq-guard-types", NO_NUMERIC_EQUALITY, guard)
        if left != right and {left, right} != {"path", "string"}:
            raise Fault("ir.eq-guard-types", f"`eq` compares a {left} with a {right}", guard)


_CHECK_OF: dict[type, Callable[[_StageChecks, Node, Any], None]] = {
    Requirement: _StageChecks.check_requirement,
    Read: _StageChecks.check_read,
    ToolExecution: _StageChecks.check_exec,
    Transition: _StageChecks.check_transition,
}
