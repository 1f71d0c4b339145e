"""The rules of a visual document that its IR could not show."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeAlias

from tracemark.dsl.lexer import NAME
from tracemark.dsl.visual.document import (
    SCHEMA_VERSION,
    ControlEdge,
    DataEdge,
    Document,
    Input,
    Policy,
    PolicyArgument,
    State,
    ToolArgument,
)
from tracemark.ir.faults import Fault, Faults

_Identified: TypeAlias = Input | State | ControlEdge | DataEdge | Policy


def document_faults(document: Document) -> Faults:
    """Each fault of its ids, names, states, edges and policies. References are left to lowering."""
    if document.schemaVersion != SCHEMA_VERSION:
        message = f"must be {SCHEMA_VERSION!r}, not {document.schemaVersion!r}"
        yield Fault("visual.schema-version", message, document, "schemaVersion")
        return
    header, states = document.workflow, document.states
    yield from _name_faults(header, "id", header.id)
    scopes: list[Sequence[Input | State]] = [header.inputs, states, *(s.outputs for s in states)]
    for named in scopes:
        yield from _id_faults(named)
        for part in named:
            yield from _name_faults(part, "name", part.name)
    for identified in (document.controlEdges, document.dataEdges, document.policies):
        yield from _id_faults(identified)
    yield from _state_faults(document)
    yield from _control_edge_faults(document)
    yield from _data_edge_faults(document)
    for policy in document.policies:
        yield from _policy_faults(policy)


def _repeats(keys: Iterable[Hashable]) -> Iterator[int]:
    """The index of each key that came before."""
    seen = set()
    for index, key in enumerate(keys):
        if key in seen:
            yield index
        seen.add(key)


def _id_faults(parts: Sequence[_Identified]) -> Faults:
    hint = "give each part an id of its own"
    for part in parts:
        if not part.id:
            yield Fault("visual.ids", "the id is empty", part, "id", hint=hint)
    for index in _repeats(part.id for part in parts):
        message = f"the id {parts[index].id!r} is used twice"
        yield Fault("visual.ids", message, parts[index], "id", hint=hint)


def _name_faults(part: object, key: str, name: str) -> Faults:
    if not NAME.pattern.fullmatch(name):
        hint = "start with an ASCII letter, and go on with letters, digits and underscores"
        yield Fault("visual.names", f"{name!r} is no valid name", part, key, hint=hint)


def _state_faults(document: Document) -> Faults:
    entries = [state for state in document.states if state.isEntry]
    if not entries:
        message, hint = "no state is the entry", 'give one state "isEntry": true'
        yield Fault("visual.one-entry", message, document, "states", hint=hint)
    for state in entries[1:]:
        message = f"state {entries[0].name!r} is the entry already"
        yield Fault("visual.one-entry", message, state, "isEntry", hint="keep one entry")
    if not any(state.isExit for state in document.states):
        message, hint = "no state is an exit", 'give a state "isExit": true'
        yield Fault("visual.an-exit", message, document, "states", hint=hint)
    for state in document.states:
        if state.execution.kind == "tool":
            yield from _argument_faults(state.execution.args)
        elif not state.prompt.strip():
            message, hint = f"the model state {state.name!r} has no prompt", "say what to do"
            yield Fault("visual.model-prompt", message, state, "prompt", hint=hint)


def _argument_faults(arguments: Sequence[ToolArgument | PolicyArgument]) -> Faults:
    for index in _repeats(argument.name for argument in arguments):
        message = f"the argument {arguments[index].name!r} is given twice"
        yield Fault("visual.no-repeats", message, arguments[index], "name", hint="keep one of them")


def _control_edge_faults(document: Document) -> Faults:
    edges = document.controlEdges
    for index in _repeats((edge.sourceStateId, edge.order) for edge in edges):
        message = f"another edge from this state has the order {edges[index].order}"
        yield Fault("visual.unique-order", message, edges[index], "order", hint="change one")
    for index in _repeats((edge.sourceStateId, edge.targetStateId) for edge in edges):
        message, hint = "another edge joins the same two states", "join the guards with `or`"
        yield Fault("visual.one-edge-a-pair", message, edges[index], "targetStateId", hint=hint)


def _data_edge_faults(document: Document) -> Faults:
    edges = document.dataEdges
    for index in _repeats((edge.source, edge.targetStateId) for edge in edges):
        message = "another data edge brings the same value to the same state"
        yield Fault("visual.no-repeats", message, edges[index], hint="keep one of them")
    passed = {
        (argument.value, state.id)
        for state in document.states
        if state.execution.kind == "tool"
        for argument in state.execution.args
        if argument.value.kind == "node_output"
    }
    for edge in edges:
        if (edge.source, edge.targetStateId) in passed:
            message = "an argument of the state's call reads this output already"
            yield Fault("visual.argument-or-edge", message, edge, hint="remove the data edge")


def _policy_faults(policy: Policy) -> Faults:
    if not policy.label.strip():
        hint = "events name a policy by its label"
        yield Fault("visual.policy-label", "the label is empty", policy, "label", hint=hint)
    trigger = policy.trigger
    for index in _repeats(trigger.bindings):
        message, hint = f"{trigger.bindings[index]!r} is bound twice", "keep one of them"
        yield Fault("visual.no-repeats", message, trigger, "bindings", index, hint=hint)
    for call in policy.requires:
        yield from _argument_faults(call.args)
