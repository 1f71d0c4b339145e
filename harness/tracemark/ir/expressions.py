"""The types of expressions, and what a reference may name in each place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from tracemark._support.values import show
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import BASE_TYPES, acceptor, is_type
from tracemark.ir.faults import Fault
from tracemark.ir.models import (
    Expr,
    IrModel,
    LiteralExpr,
    MethodCall,
    OutputRef,
    Ref,
    Workflow,
    Write,
)

# Method, then receiver type, to the types that its one argument may have.
METHODS: dict[str, dict[str, tuple[str, ...]]] = {
    "contains": {"path": ("path", "string"), "string": ("string",)},
    "eq": {"path": ("path", "string"), "string": ("string",)},
    "starts_with": {"string": ("string",)},
}
_NAMES_IN = {
    "stage": "declare it as a workflow input, or write another stage's output as Stage.field",
    "policy": "declare it as a workflow input, or bind it in the trigger's parentheses",
}
NO_NUMERIC_EQUALITY = "numbers have no equality; compare them with >, >=, < or <="


def unknown_type(name: str, part: IrModel) -> Fault:
    """The fault of a `part` whose type is `name`."""
    hint = did_you_mean(name.removesuffix("[]"), BASE_TYPES)
    return Fault("types.known", f"unknown type {name!r}", part, "type", hint=hint)


@dataclass(slots=True)
class Scope:
    """What is visible in a stage or in a policy. Its methods raise the first `Fault` they meet."""

    place: Literal["stage", "policy"]
    inputs: Mapping[str, str]
    outputs: Mapping[str, Mapping[str, Write]] = field(default_factory=dict)
    bound: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_stages(cls, workflow: Workflow) -> Self:
        """What the stages of `workflow` see."""
        inputs = {item.id: item.type for item in workflow.inputs}
        outputs = {node.id: {item.name: item for item in node.writes} for node in workflow.nodes}
        return cls("stage", inputs, outputs)

    def write(self, ref: OutputRef) -> Write:
        """The output that `ref` names."""
        if self.place == "policy":
            message = f"a policy cannot refer to the stage output {ref.node}.{ref.field}"
            hint = "a policy sees workflow inputs and the parameters that its trigger binds"
            raise Fault("policies.no-stage-outputs", message, ref, hint=hint)
        if (writes := self.outputs.get(ref.node)) is None:
            hint = did_you_mean(ref.node, self.outputs)
            raise Fault("refs.known-stage", f"unknown stage {ref.node!r}", ref, "node", hint=hint)
        if (write := writes.get(ref.field)) is None:
            message = f"stage {ref.node!r} has no output {ref.field!r}"
            hint = did_you_mean(ref.field, writes) or "declare it under that stage's `output:`"
            raise Fault("refs.known-output", message, ref, "field", hint=hint)
        return write

    def ref_type(self, ref: Ref) -> str:
        """The type of what `ref` names."""
        if ref.kind == "node_output":
            return self.write(ref).type
        if ref.kind == "input":
            if ref.name in self.inputs:
                return self.inputs[ref.name]
            message = f"unknown name {ref.name!r}"
            hint = did_you_mean(ref.name, [*self.inputs, *self.bound])
            if not hint.startswith("did you mean"):
                hint = _NAMES_IN[self.place]
            raise Fault("refs.known-input", message, ref, "name", hint=hint)
        if self.place != "policy":
            message = f"the bound variable {ref.name!r} is used outside a policy"
            raise Fault("refs.bound-is-policy-local", message, ref)
        if ref.name not in self.bound:
            message = f"the policy's trigger does not bind {ref.name!r}"
            hint = "list it in the trigger's parentheses"
            raise Fault("policies.bound-by-trigger", message, ref, "name", hint=hint)
        return self.bound[ref.name]

    def expect(self, expr: Expr, wanted: str, rule: str, role: str) -> None:
        """`expr` has the type `wanted`, or breaks `rule`. Messages call it `role`."""
        found = self.type_of(expr)
        if found != wanted:
            hint = f"use a value that is declared as `{wanted}`"
            if found == "number":
                hint = "compare it with >, >=, < or <="
            raise Fault(rule, f"{role} must be a {wanted}, but this is a {found}", expr, hint=hint)

    def type_of(self, expr: Expr) -> str:
        """The type of `expr`, all of whose parts are checked."""
        if expr.kind == "ref":
            return self.ref_type(expr.ref)
        if expr.kind == "literal":
            return _literal_type(expr)
        if expr.kind == "method_call":
            self._check_call(expr)
        elif expr.kind == "not":
            self.expect(expr.expr, "bool", "typing.not", "the operand of `not`")
        elif expr.kind == "compare":
            for side in (expr.left, expr.right):
                self.expect(side, "number", "typing.comparison", "each side of a comparison")
        elif expr.kind == "binop":
            for side in (expr.left, expr.right):
                self.expect(side, "number", "typing.arithmetic", "an operand of arithmetic")
            return "number"
        else:
            if not expr.exprs:
                raise Fault("typing.and-or", f"`{expr.kind}` has no operands", expr)
            for operand in expr.exprs:
                self.expect(operand, "bool", "typing.and-or", f"an operand of `{expr.kind}`")
        return "bool"

    def _check_call(self, call: MethodCall) -> None:
        method = call.method
        if self.place != "policy":
            message = "a transition's condition cannot call a method or use `in`"
            hint = "let the stage output a bool, and branch on that"
            raise Fault("guards.no-methods", message, call, hint=hint)
        if method not in METHODS:
            message, hint = f"unknown method {method!r}", did_you_mean(method, METHODS)
            raise Fault("typing.method-name", message, call, "method", hint=hint)
        if len(call.args) != 1:
            message = f"`{method}` takes one argument, not {len(call.args)}"
            hint = "make one call for each value, and join the calls with `or`"
            raise Fault("typing.method-arity", message, call, "method", hint=hint)
        receiver, argument = self.type_of(call.receiver), self.type_of(call.args[0])
        forms = METHODS[method]
        if receiver not in forms:
            numeric = method == "eq" and receiver == "number"
            hint = NO_NUMERIC_EQUALITY if numeric else f"it works on a {' or a '.join(forms)}"
            message = f"`{method}` does not work on a {receiver}"
            raise Fault("typing.method-receiver", message, call.receiver, hint=hint)
        if argument not in forms[receiver]:
            wanted = " or a ".join(forms[receiver])
            message = f"`{method}` on a {receiver} takes a {wanted}, but this is a {argument}"
            hint = f'pass a "string" or the name of a {wanted}'
            raise Fault("typing.method-argument", message, call.args[0], hint=hint)


def _literal_type(literal: LiteralExpr) -> str:
    if not is_type(literal.type):
        raise unknown_type(literal.type, literal)
    if not acceptor(literal.type)(literal.value):
        message = f"the literal {show(literal.value, 60)} is not a {literal.type}"
        raise Fault("ir.literal-fits-type", message, literal, "value")
    return literal.type
