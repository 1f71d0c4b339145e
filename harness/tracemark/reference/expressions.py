"""Guards and conditions of a valid workflow, turned into closures once."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from tracemark._support.values import Json, JsonObject, equal, to_json
from tracemark.errors import PolicyEvaluationError
from tracemark.ir import models as ir
from tracemark.reference.paths import path_contains, same_path

# The latest output of each stage by its id, and the workflow's inputs under INPUTS.
Scope: TypeAlias = dict[str, JsonObject]
INPUTS = ""
# Takes the scope and the arguments of the call that a policy guards.
Evaluate: TypeAlias = Callable[[Scope, JsonObject], Json]

_COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
}
_TEXT_METHODS: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "eq": operator.eq,
    "starts_with": str.startswith,
}
_PATH_METHODS = {"contains": path_contains, "eq": same_path}


@dataclass(frozen=True)
class Compiler:
    """`types` has the layout of a scope. `bound` maps a policy's names to (parameter, type)."""

    types: Mapping[str, Mapping[str, str]]
    bound: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def guard(self, guard: ir.Guard) -> Evaluate | None:
        """None stands for a guard that always holds."""
        match guard:
            case ir.Always():
                return None
            case ir.HasValue() | ir.Missing():
                value, missing = self.ref(guard.ref), guard.kind == "missing"
                return lambda scope, args: (value(scope, args) is None) == missing
            case ir.Eq() if self.is_path(guard.left) or self.is_path(guard.right):
                return self.strict(same_path, guard.left, guard.right, False)
            case ir.Eq():
                left, right = self.expr(guard.left), self.expr(guard.right)
                return lambda scope, args: equal(left(scope, args), right(scope, args))
            case ir.If():
                return self.expr(guard.cond)

    def expr(self, expr: ir.Expr) -> Evaluate:
        match expr:
            case ir.RefExpr():
                return self.ref(expr.ref)
            case ir.LiteralExpr():
                value = to_json(expr.value)
                return lambda scope, args: value
            case ir.Not():
                operand = self.expr(expr.expr)
                return lambda scope, args: not operand(scope, args)
            case ir.And() | ir.Or():
                return _short_circuit([self.expr(e) for e in expr.exprs], expr.kind == "or")
            case ir.MethodCall():
                methods = _PATH_METHODS if self.is_path(expr.receiver) else _TEXT_METHODS
                return self.strict(methods[expr.method], expr.receiver, expr.args[0], False)
            case ir.Compare():
                return self.strict(_COMPARISONS[expr.op], expr.left, expr.right, False)
            case ir.BinOp():
                return self.strict(_in_doubles(_ARITHMETIC[expr.op]), expr.left, expr.right, None)

    def ref(self, ref: ir.Ref) -> Evaluate:
        if isinstance(ref, ir.BoundRef):
            parameter, _ = self.bound[ref.name]
            return lambda scope, args: args[parameter]
        owner, name = locate(ref)
        return lambda scope, args: scope[owner][name]

    def strict(
        self, apply: Callable[..., Json], left: ir.Expr, right: ir.Expr, on_null: Json
    ) -> Evaluate:
        """An operation that evaluates both sides, and gives `on_null` if either is null."""
        first, second = self.expr(left), self.expr(right)

        def evaluate(scope: Scope, args: JsonObject) -> Json:
            a, b = first(scope, args), second(scope, args)
            return on_null if a is None or b is None else apply(a, b)

        def evaluate_with_constant(scope: Scope, args: JsonObject) -> Json:
            a = first(scope, args)
            return on_null if a is None else apply(a, constant)

        # The usual form, which this spares a call.
        constant = second({}, {}) if isinstance(right, ir.LiteralExpr) else None
        return evaluate if constant is None else evaluate_with_constant

    def is_path(self, expr: ir.Expr) -> bool:
        match expr:
            case ir.LiteralExpr():
                return expr.type == "path"
            case ir.RefExpr(ref=ir.BoundRef(name=name)):
                return self.bound[name][1] == "path"
            case ir.RefExpr():
                owner, name = locate(expr.ref)
                return self.types[owner][name] in ("path", "path?")
        return False


def locate(ref: ir.Ref) -> tuple[str, str]:
    """The two keys under which a scope holds an input or an output."""
    return (ref.node, ref.field) if isinstance(ref, ir.OutputRef) else (INPUTS, ref.name)


def _short_circuit(operands: Sequence[Evaluate], decisive: bool) -> Evaluate:
    def evaluate(scope: Scope, args: JsonObject) -> bool:
        for operand in operands:
            if (operand(scope, args) is True) is decisive:
                return decisive
        return not decisive

    return evaluate


def _in_doubles(apply: Callable[[float, float], float]) -> Callable[[float, float], float]:
    def compute(a: float, b: float) -> float:
        try:
            result = apply(float(a), b)
        except ZeroDivisionError:
            raise PolicyEvaluationError("division by zero") from None
        # NaN compares as false, which would let a denied call through.
        if math.isnan(result):
            raise PolicyEvaluationError("arithmetic overflowed and has no result")
        return result

    return compute
