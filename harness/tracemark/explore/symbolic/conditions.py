"""Guards and policy conditions as formulas, with every way in which evaluating them can end."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tracemark.explore.symbolic.terms import (
    ARITHMETIC,
    NO_BASE,
    Formula,
    Operand,
    Term,
    Variable,
    all_of,
    any_of,
    atom,
    constant,
    equals,
    negate,
    substitute,
    subterms,
    variables,
)
from tracemark.ir import models as ir
from tracemark.reference.expressions import INPUTS, Compiler, locate
from tracemark.reference.paths import find_base

# The option `base_dir`, as one more input.
BASE_DIR = Variable(INPUTS, "<base_dir>", "path")


class Outcome(NamedTuple):
    """Evaluation `fails`, or stops at an `unresolved` path, or else gives `value`."""

    value: Formula
    fails: Formula = False
    unresolved: Formula = False

    @property
    def finishes(self) -> Formula:
        """Evaluation gives a value."""
        return negate(any_of([self.fails, self.unresolved]))

    @property
    def true(self) -> Formula:
        """A guard holds."""
        return all_of([self.finishes, self.value])

    @property
    def false(self) -> Formula:
        """A guard does not hold, or a `deny` allows the call."""
        return all_of([self.finishes, negate(self.value)])

    @property
    def denies(self) -> Formula:
        """A `deny` denies the call."""
        return any_of([self.unresolved, self.true])


@dataclass(frozen=True)
class Conditions:
    """Translates the conditions that stand at one place of a workflow.

    `types` has the layout of a run's scope. `has_run` says whether a stage has completed on every
    way here. `bound` gives each name that a policy binds its value and its parameter's type.
    Without `overflows`, `fails` is only division by zero, which is of no use for a proof.
    With `has_base_dir`, the run has that option.
    """

    types: Mapping[str, Mapping[str, str]]
    has_run: Callable[[str], bool]
    bound: Mapping[str, tuple[Operand, str]] = field(default_factory=dict)
    overflows: bool = True
    has_base_dir: bool = False

    @property
    def base(self) -> Operand:
        """The input at which relative paths start."""
        if self.has_base_dir:
            return BASE_DIR
        inputs = self.types[INPUTS]
        base = find_base(None, inputs, dict.fromkeys(inputs, ""))
        return Variable(INPUTS, base.input, inputs[base.input]) if base and base.input else NO_BASE

    def guard(self, guard: ir.Guard) -> Outcome:
        """A transition's test."""
        match guard:
            case ir.Always():
                return Outcome(True)
            case ir.HasValue() | ir.Missing():
                present = self.present(self.ref(guard.ref))
                return Outcome(present if guard.kind == "has_value" else negate(present))
            case ir.Eq():
                return self._equality(guard.left, guard.right)
            case ir.If():
                return self.test(guard.cond)

    def test(self, expr: ir.Expr) -> Outcome:
        """An expression of the type `bool`."""
        match expr:
            case ir.Not():
                inner = self.test(expr.expr)
                return inner._replace(value=negate(inner.value))
            case ir.And() | ir.Or():
                return _short_circuit([self.test(e) for e in expr.exprs], expr.kind == "or")
            case ir.MethodCall():
                return self._method(expr)
            case ir.Compare():
                a, b = self.value(expr.left), self.value(expr.right)
                less = atom("lt", a, b) if expr.op in ("lt", "gte") else atom("lt", b, a)
                # Arithmetic on constants is done here, as the reference does it.
                less = substitute(less, lambda variable: variable)
                holds = negate(less) if expr.op in ("gte", "lte") else less
                fails = any_of(self._fails(side) for side in (a, b))
                return Outcome(all_of([self.present(a, b), holds]), fails)
        flag = self.value(expr)
        return Outcome(all_of([self.present(flag), atom("true", flag)]))

    def value(self, expr: ir.Expr) -> Operand:
        """A reference, a literal or arithmetic."""
        if isinstance(expr, ir.BinOp):
            # Not folded, so that `_fails` sees each operation.
            return Term(expr.op, (self.value(expr.left), self.value(expr.right)))
        if isinstance(expr, ir.LiteralExpr):
            return constant(expr.value)
        assert isinstance(expr, ir.RefExpr)
        return self.ref(expr.ref)

    def ref(self, ref: ir.Ref) -> Operand:
        """An input, an output or a bound argument."""
        if isinstance(ref, ir.BoundRef):
            return self.bound[ref.name][0]
        owner, name = locate(ref)
        return Variable(owner, name, self.types[owner][name])

    def present(self, *operands: Operand) -> Formula:
        """No variable in `operands` is null."""
        return all_of(
            atom("present", v)
            for operand in operands
            for v in variables(operand)
            if v.type.endswith("?") or (v.owner in self.types and not self._is_set(v.owner))
        )

    def _is_set(self, owner: str) -> bool:
        return owner == INPUTS or self.has_run(owner)

    def fits(self, operand: Operand, kind: str) -> Formula:
        """`operand` is valid for a tool's parameter of the type `kind`."""
        if kind.startswith("json"):
            return True
        if not isinstance(operand, Variable):
            return isinstance(operand, str) or (
                isinstance(operand, Term) and operand.op == "concat"
            )
        given = operand.type.removesuffix("?")
        is_text = atom("text", operand) if given == "json" else given in ("string", "path")
        return all_of([self.present(operand), is_text])

    def is_path(self, expr: ir.Expr) -> bool:
        """Whether `expr` has the type `path`."""
        bound = {name: (name, kind) for name, (_, kind) in self.bound.items()}
        return Compiler(self.types, bound).is_path(expr)

    def _fails(self, number: Operand) -> Formula:
        ways = []
        for part in subterms(number):
            if isinstance(part, Term) and part.op in ARITHMETIC:
                # Only a result can be infinite, and NaN takes two infinities or one and a zero.
                results = sum(isinstance(a, Term) and a.op in ARITHMETIC for a in part.args)
                may_be_nan = self.overflows and results >= (1 if part.op == "mul" else 2)
                by_zero = part.op == "div" and equals(part.args[1], 0)
                wrong = any_of([by_zero, may_be_nan and atom("nan", part)])
                ways.append(all_of([self.present(part), wrong]))
        return any_of(ways)

    def _method(self, call: ir.MethodCall) -> Outcome:
        a, b = self.value(call.receiver), self.value(call.args[0])
        # Only an invariant can name an output here. A bound argument always has a value.
        present = all_of(
            self.present(self.ref(side.ref))
            for side in (call.receiver, call.args[0])
            if isinstance(side, ir.RefExpr) and isinstance(side.ref, ir.OutputRef)
        )
        if not self.is_path(call.receiver):
            return Outcome(all_of([present, atom(call.method, a, b)]))
        base = self.base
        refusals = [
            atom("ambiguous", base, self.ref(side.ref))
            for side in (call.receiver, call.args[0])
            if isinstance(side, ir.RefExpr) and isinstance(side.ref, ir.InputRef)
            if base not in (NO_BASE, BASE_DIR) and self.ref(side.ref) != base
        ]
        unresolved = any_of([*refusals, all_of([present, atom("unresolved", base, a, b)])])
        op = "within" if call.method == "contains" else "same"
        return Outcome(all_of([present, atom(op, base, a, b)]), unresolved=unresolved)

    def _equality(self, left: ir.Expr, right: ir.Expr) -> Outcome:
        kind, sides = self._type(left), (left, right)
        if kind == "bool":
            first, second = map(self.test, sides)
            agree = any_of(all_of(map(sign, (first.value, second.value))) for sign in _SIGNS)
            here, there = (
                self.present(self.value(side)) if isinstance(side, ir.RefExpr) else True
                for side in sides
            )
            fails = any_of([first.fails, second.fails])
            both = any_of(all_of(map(sign, (here, there))) for sign in _SIGNS)
            return Outcome(all_of([both, agree]), fails)
        a, b = map(self.value, sides)
        present = self.present(a, b)
        if any(map(self.is_path, sides)):
            base = self.base or "."
            refused = all_of([present, atom("unresolved", base, a, b)])
            return Outcome(all_of([present, atom("same", base, a, b)]), refused)
        if kind != "string":
            # As operands, `true` and `1` would make one and the same term.
            a, b = (Term("literal", (json.dumps(x),)) if isinstance(x, bool) else x for x in (a, b))
            return Outcome(atom("identical", a, b))
        neither = all_of(negate(self.present(side)) for side in (a, b))
        return Outcome(any_of([all_of([present, atom("eq", a, b)]), neither]))

    def _type(self, expr: ir.Expr) -> str:
        if isinstance(expr, ir.RefExpr):
            owner, name = locate(expr.ref)
            return self.types[owner][name].removesuffix("?")
        return expr.type if isinstance(expr, ir.LiteralExpr) else "bool"


_SIGNS: tuple[Callable[[Formula], Formula], ...] = (lambda formula: formula, negate)


def _short_circuit(operands: Sequence[Outcome], is_or: bool) -> Outcome:
    """Split in halves, so that a long list gives a shallow formula."""
    if len(operands) == 1:
        return operands[0]
    middle = len(operands) // 2
    first, second = (_short_circuit(half, is_or) for half in (operands[:middle], operands[middle:]))
    goes_on = negate(first.value) if is_or else first.value
    return Outcome(
        (any_of if is_or else all_of)([first.value, second.value]),
        any_of([first.fails, all_of([negate(first.unresolved), goes_on, second.fails])]),
        any_of([first.unresolved, all_of([negate(first.fails), goes_on, second.unresolved])]),
    )
