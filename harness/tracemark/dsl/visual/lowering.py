"""A visual document to IR data, with the part of the document that each part came from."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias, TypeVar

from tracemark._support.documents import Route
from tracemark._support.values import JsonObject
from tracemark.dsl.visual import document as visual
from tracemark.errors import did_you_mean
from tracemark.ir import parts
from tracemark.ir.faults import Fault, routes_to

# The document's names for keys of the IR, where they differ.
_KEYS: dict[str | int, str] = {"id": "name", "to": "targetStateId", "name": "binding"}

Part = TypeVar("Part")
_Ref: TypeAlias = visual.InputRef | visual.OutputRef | visual.BoundRef


class Lowering:
    """`ir` of a document without `document_faults`. Raises `Fault` for an id that names nothing."""

    def __init__(self, document: visual.Document, file: str) -> None:
        self._document = document
        # By id() of a part of `ir`: a part of the document, and steps from there.
        self._origins: dict[int, tuple[visual.Part, Route]] = {}
        self._inputs = {given.id: given for given in document.workflow.inputs}
        self._states = {state.id: state for state in document.states}
        self._outputs = {s.id: {output.id: output for output in s.outputs} for s in document.states}
        self._capabilities: list[str] = []
        self.ir = self._workflow(file)

    def origin(self, route: Route) -> Route:
        """The route in the document to what became the part of `ir` at `route`."""
        along = parts.parts_along(self.ir, route)
        depth = max(index for index, part in enumerate(along) if id(part) in self._origins)
        part, steps = self._origins[id(along[depth])]
        if not steps and depth < len(route):
            keys = (_KEYS.get(route[depth]), route[depth])
            steps = tuple(key for key in keys if key in vars(part) and key is not None)[:1]
        return routes_to(self._document, {id(part)})[id(part)] + steps

    def _from(self, part: visual.Part, lowered: JsonObject, *steps: str | int) -> JsonObject:
        self._origins[id(lowered)] = part, steps
        return lowered

    def _workflow(self, file: str) -> JsonObject:
        document, states = self._document, self._document.states
        reads, transitions = self._reads(), self._transitions()
        nodes = [self._node(state, reads[state.id], transitions[state.id]) for state in states]
        policies = [self._policy(policy) for policy in document.policies]
        entry = next(state.name for state in states if state.isEntry)
        header: JsonObject = {
            "id": document.workflow.id,
            "entry": entry,
            "exits": [state.name for state in states if state.isExit],
            "transition_semantics": parts.TRANSITION_SEMANTICS,
        }
        lowered: JsonObject = {
            **parts.CONSTANTS,
            "source": {"frontend": "nemo_visual", "file": file},
            "workflow": self._from(document.workflow, header),
            "inputs": [
                self._from(i, {"id": i.name, "type": i.type}) for i in self._inputs.values()
            ],
            "capabilities": list(dict.fromkeys(self._capabilities)),
            "policies": policies,
            "nodes": nodes,
        }
        return self._from(document, lowered)

    def _reads(self) -> dict[str, list[JsonObject]]:
        reads = defaultdict(list)
        for edge in self._document.dataEdges:
            target = _named_by(edge, "targetStateId", self._states, "state")
            read = self._read(edge.source, "visual_data_edge", edge.optional)
            reads[target.id].append(self._from(edge, read))
        return reads

    def _read(self, ref: _Ref, origin: str, optional: bool = False) -> JsonObject:
        return {"ref": self._ref(ref), "optional": optional, "origin": origin}

    def _transitions(self) -> dict[str, list[JsonObject]]:
        transitions: dict[str, list[JsonObject]] = defaultdict(list)
        for edge in sorted(self._document.controlEdges, key=lambda edge: edge.order):
            outgoing = transitions[_named_by(edge, "sourceStateId", self._states, "state").id]
            lowered: JsonObject = {
                "to": _named_by(edge, "targetStateId", self._states, "state").name,
                "priority": len(outgoing),
                "reason": "visual_control_edge",
                "guard": self._from(edge.guard, self._guard(edge)),
            }
            outgoing.append(self._from(edge, lowered))
        return transitions

    def _node(
        self, state: visual.State, reads: list[JsonObject], transitions: list[JsonObject]
    ) -> JsonObject:
        call = state.execution if state.execution.kind == "tool" else None
        required = parts.required_capabilities(state.requires, call.capability if call else None)
        self._capabilities += required
        node: JsonObject = {
            "id": state.name,
            "annotations": parts.annotations(state.isEntry, state.isExit),
            "prompt": state.prompt,
            "reads": reads,
            "writes": [
                self._from(o, {"name": o.name, "type": o.type, "optional": o.optional})
                for o in state.outputs
            ],
            "requires": [
                self._from(state, {"capability": name}, "requires", index)
                if index < len(state.requires)
                else self._from(state.execution, {"capability": name})
                for index, name in enumerate(required)
            ],
            "transitions": transitions,
        }
        if call:
            args = {argument.name: self._argument(argument) for argument in call.args}
            lowered: JsonObject = {"kind": "tool", "capability": call.capability, "args": args}
            node["execution"] = self._from(call, lowered)
            outputs = dict.fromkeys(a.value for a in call.args if a.value.kind == "node_output")
            reads += [self._read(output, "visual_tool_arg") for output in outputs]
        return self._from(state, node)

    def _argument(self, argument: visual.ToolArgument | visual.PolicyArgument) -> JsonObject:
        value = argument.value
        if value.kind == "literal":
            return self._expression(value)
        return self._from(argument, {"kind": "ref", "ref": self._ref(value)}, "name")

    def _policy(self, policy: visual.Policy) -> JsonObject:
        trigger = policy.trigger
        self._capabilities += [trigger.capability, *(call.capability for call in policy.requires)]
        bind = {
            name: self._from(trigger, {"kind": "arg", "name": name}, "bindings", index)
            for index, name in enumerate(trigger.bindings)
        }
        lowered: JsonObject = {
            "id": policy.label,
            "kind": policy.kind,
            "trigger": self._from(trigger, {"capability": trigger.capability, "bind": bind}),
            "requires": [self._required_call(call) for call in policy.requires] or None,
            "condition": self._expression(policy.condition) if policy.condition else None,
        }
        return self._from(policy, lowered)

    def _required_call(self, call: visual.RequiredCall) -> JsonObject:
        args = {argument.name: self._argument(argument) for argument in call.args}
        return self._from(call, {"capability": call.capability, "args": args})

    def _guard(self, edge: visual.ControlEdge) -> JsonObject:
        match guard := edge.guard:
            case visual.Always():
                return {"kind": "always"}
            case visual.Presence():
                return {"kind": guard.kind, "ref": self._ref(guard.ref)}
            case visual.Eq():
                return {"kind": "eq", **self._sides(guard)}
            case visual.If():
                return {"kind": "if", "cond": self._expression(guard.condition)}

    def _sides(self, part: visual.Eq | visual.Compare | visual.BinOp) -> JsonObject:
        return {"left": self._expression(part.left), "right": self._expression(part.right)}

    def _expression(self, expression: visual.Expression) -> JsonObject:
        fields: JsonObject
        match expression:
            case visual.RefExpr():
                fields = {"ref": self._ref(expression.ref)}
            case visual.LiteralExpr():
                fields = {"type": expression.type, "value": expression.value}
            case visual.Not():
                fields = {"expr": self._expression(expression.expression)}
            case visual.Junction():
                fields = {"exprs": list(map(self._expression, expression.expressions))}
            case visual.MethodCall():
                fields = {
                    "receiver": self._expression(expression.receiver),
                    "method": expression.method,
                    "args": list(map(self._expression, expression.args)),
                }
            case visual.Compare() | visual.BinOp():
                fields = {"op": expression.op, **self._sides(expression)}
        return self._from(expression, {"kind": expression.kind, **fields})

    def _ref(self, ref: _Ref) -> JsonObject:
        if ref.kind == "bound":
            return self._from(ref, {"kind": "bound", "name": ref.binding})
        if ref.kind == "input":
            given = _named_by(ref, "inputId", self._inputs, "input")
            return self._from(ref, {"kind": "input", "name": given.name})
        state = _named_by(ref, "stateId", self._states, "state")
        output = _named_by(ref, "outputId", self._outputs[state.id], f"output of {state.name!r}")
        return self._from(ref, {"kind": "node_output", "node": state.name, "field": output.name})


def _named_by(part: visual.Part, key: str, known: Mapping[str, Part], noun: str) -> Part:
    name = getattr(part, key)
    if name not in known:
        message, hint = f"no {noun} has the id {name!r}", did_you_mean(name, known)
        raise Fault("visual.known-ids", message, part, key, hint=hint)
    return known[name]
