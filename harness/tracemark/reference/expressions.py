"""Guards and conditions of a valid workflow, turned into closures once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from tracemark._support.values import Json, JsonObject, equal, to_json
from tracemark.errors import PolicyEvaluationError
from tracemark.ir import models as ir
from tracemark.reference.numbers import calculate, compare
from tracemark.reference.paths import TEXT_PATHS, Base, Paths, UnresolvedPathError, find_base

# The latest output of each stage by its id, and the workflow's inputs under INPUTS.
# If the run has the option `base_dir`, OPTIONS holds it.
Scope: TypeAlias = dict[str, JsonObject]
INPUTS = ""
OPTIONS = "<options>"
# Takes the scope and the arguments of the call that a policy guards.
Evaluate: TypeAlias = Callable[[Scope, JsonObject], Json]

_TEXT_METHODS: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,  # expr.contains
    "eq": str.__eq__,  # expr.eq
    "starts_with": str.startswith,  # expr.starts-with
}


@dataclass(frozen=True)
class Compiler:
    """Turns expressions into functions.

    `types` has the layout of a scope. `bound` maps a policy's names to (parameter, type).
    A condition on a path that `paths` cannot resolve raises `UnresolvedPathError`.
    """

    types: Mapping[str, Mapping[str, str]]
    bound: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    paths: Paths = TEXT_PATHS

    def guard(self, guard: ir.Guard) -> Evaluate | None:
        """A transition's test. None stands for a guard that always holds."""
        match guard:
            case ir.Always():
                return None
            case ir.HasValue() | ir.Missing():
                value, missing = self.ref(guard.ref), guard.kind == "missing"
                return lambda scope, args: (value(scope, args) is None) == missing
            case ir.Eq() if self.is_path(guard.left) or self.is_path(guard.right):
                return self._same_path(self.expr(guard.left), self.expr(guard.right))
            case ir.Eq():  # guard.eq
                left, right = self.expr(guard.left), self.expr(guard.right)
                return lambda scope, args: equal(left(scope, args), right(scope, args))
            case ir.If():
                return self.expr(guard.cond)

    def expr(self, expr: ir.Expr, negated: bool = False) -> Evaluate:
        """The value of `expr`. `negated` says that it stands under an odd number of `not`."""
        match expr:
            case ir.RefExpr():
                return self.ref(expr.ref)
            case ir.LiteralExpr():
                value = to_json(expr.value)
                return lambda scope, args: value
            case ir.Not():  # expr.logic, expr.missing-bool
                operand = self.expr(expr.expr, not negated)
                return lambda scope, args: not operand(scope, args)
            case ir.And() | ir.Or():
                operands = [self.expr(operand, negated) for operand in expr.exprs]
                return _short_circuit(operands, expr.kind == "or")
            case ir.MethodCall() if self.is_path(expr.receiver):
                return self._path_method(expr, negated)
            case ir.MethodCall():
                return self._binary(_TEXT_METHODS[expr.method], expr.receiver, expr.args[0], False)
            case ir.Compare():
                return self._binary(partial(compare, expr.op), expr.left, expr.right, False)
            case ir.BinOp():
                return self._binary(partial(calculate, expr.op), expr.left, expr.right, None)

    def ref(self, ref: ir.Ref) -> Evaluate:
        """The value of an input, an output or a bound argument."""
        if isinstance(ref, ir.BoundRef):
            parameter, _ = self.bound[ref.name]
            return lambda scope, args: args[parameter]
        owner, name = locate(ref)
        return lambda scope, args: scope[owner][name]

    def is_path(self, expr: ir.Expr) -> bool:
        """Whether `expr` has the type `path`."""
        match expr:
            case ir.LiteralExpr():
                return expr.type == "path"
            case ir.RefExpr(ref=ir.BoundRef(name=name)):
                return self.bound[name][1] == "path"
            case ir.RefExpr():
                owner, name = locate(expr.ref)
                return self.types[owner][name] in ("path", "path?")
        return False

    def base(self, scope: Scope) -> Base | None:
        """Where relative paths start in the run that has `scope`."""
        option = scope.get(OPTIONS, {}).get("base_dir")
        return find_base(option, self.types[INPUTS], scope[INPUTS])

    def _binary(
        self, apply: Callable[[Any, Any], Any], left: ir.Expr, right: ir.Expr, on_null: Json
    ) -> Evaluate:
        """Evaluates both sides, and gives `on_null` if either is null (expr.missing-number)."""
        first, second = self.expr(left), self.expr(right)

        def evaluate(scope: Scope, args: JsonObject) -> Json:
            a, b = first(scope, args), second(scope, args)
            return on_null if a is None or b is None else apply(a, b)

        return evaluate

    def _path_method(self, call: ir.MethodCall, negated: bool) -> Evaluate:
        # A link that leads out of a folder must be denied both by `if secrets.contains(path)`
        # and by `if not root.contains(path)`.
        contains = self.paths.contains if negated else self.paths.leads_through
        holds = contains if call.method == "contains" else self.paths.same
        sides = (call.receiver, call.args[0])
        left, right = map(self.expr, sides)
        inputs = [
            side.ref.name
            for side in sides
            if isinstance(side, ir.RefExpr) and isinstance(side.ref, ir.InputRef)
        ]

        def evaluate(scope: Scope, args: JsonObject) -> bool:
            base = self.base(scope)
            for name in inputs:
                self.paths.check_input(base, name, str(scope[INPUTS][name]))
            a, b = left(scope, args), right(scope, args)
            # An invariant may name an output that has no value.
            return a is not None and b is not None and holds(base, str(a), str(b))

        return evaluate

    def _same_path(self, left: Evaluate, right: Evaluate) -> Evaluate:
        """The guard `eq` on paths (path.guard). It lets no call through, so it needs no base."""

        def evaluate(scope: Scope, args: JsonObject) -> bool:
            a, b = left(scope, args), right(scope, args)
            if not (isinstance(a, str) and isinstance(b, str)):
                return False
            try:
                return self.paths.same(self.base(scope) or Base("."), a, b)
            except UnresolvedPathError as error:
                raise PolicyEvaluationError(str(error)) from None

        return evaluate


def locate(ref: ir.Ref) -> tuple[str, str]:
    """The two keys under which a scope holds an input or an output."""
    return (ref.node, ref.field) if isinstance(ref, ir.OutputRef) else (INPUTS, ref.name)


def _short_circuit(operands: Sequence[Evaluate], decisive: bool) -> Evaluate:
    """From the left, until an operand has the `decisive` value (expr.short-circuit)."""

    def evaluate(scope: Scope, args: JsonObject) -> bool:
        for operand in operands:
            if (operand(scope, args) is True) is decisive:
                return decisive
        return not decisive

    return evaluate
