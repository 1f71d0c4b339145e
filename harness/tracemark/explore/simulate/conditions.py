"""What must hold for a guard to be true, false or to fail, and how far values are from that.

Truth comes from the reference's own closures; only the distance is worked out here.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from tracemark._support.values import Json, equal
from tracemark.errors import PolicyEvaluationError
from tracemark.explore.simulate.unknowns import Fields, Unknown, sample
from tracemark.ir import models as ir
from tracemark.ir.catalog import acceptor
from tracemark.reference.expressions import Compiler, Evaluate, locate

# Where a value lives: its stage, INPUTS or ARGS, and its name.
Key: TypeAlias = tuple[str, str]
ARGS = "()"
# A `json` value that is passed on as text may be of any type while the search moves it.
_NO_VALUE = (PolicyEvaluationError, TypeError, AttributeError)
_HOPELESS = 1000.0


@dataclass(frozen=True, slots=True, eq=False)
class Atom:
    """`gap` is a number that must be positive, or may be zero too. `hints` are values to try."""

    keys: tuple[Key, ...]
    holds: Evaluate
    gap: Evaluate | None = None
    hints: tuple[Evaluate, ...] = ()
    strict: bool = False
    # Where one of these is zero, `gap` jumps.
    divisors: tuple[Evaluate, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """All of `parts`, or with `either` one of them."""

    parts: tuple["Condition", ...]
    keys: tuple[Key, ...]
    either: bool


Condition: TypeAlias = Atom | Group


def group(parts: Iterable[Condition], *, either: bool = False) -> Condition:
    listed = tuple(parts)
    return listed[0] if len(listed) == 1 else Group(listed, _merged(p.keys for p in listed), either)


def atoms(condition: Condition) -> Iterator[Atom]:
    if isinstance(condition, Atom):
        yield condition
    else:
        for part in condition.parts:
            yield from atoms(part)


def negated(atom: Atom) -> Atom:
    holds, gap = atom.holds, atom.gap
    opposite = gap and (lambda scope, args: -gap(scope, args))
    return replace(
        atom, holds=lambda scope, args: not holds(scope, args), gap=opposite, strict=not atom.strict
    )


def pinned(atom: Atom, values: Mapping[Key, Json]) -> Atom:
    """A comparison with some stages' values given: all that it reads of those stages."""
    given: dict[str, dict[str, Json]] = {}
    for (owner, name), value in values.items():
        given.setdefault(owner, {})[name] = value

    def pin(evaluate: Evaluate) -> Evaluate:
        return lambda scope, args: evaluate({**scope, **given}, args)

    return replace(
        atom,
        keys=tuple(key for key in atom.keys if key not in values),
        holds=pin(atom.holds),
        gap=atom.gap and pin(atom.gap),
        divisors=tuple(map(pin, atom.divisors)),
    )


def has_value(key: Key, value: Json) -> Atom:
    return _about(key, lambda found: equal(found, value), value)


def has_type(key: Key, kind: str) -> Atom:
    accepts = acceptor(kind)
    return _about(key, lambda found: found is not None and accepts(found), sample(kind))


def _about(key: Key, test: Callable[[Json], bool], hint: Json) -> Atom:
    owner, name = key
    return Atom((key,), lambda scope, args: test(scope[owner][name]), None, (lambda *_: hint,))


def _merged(keys: Iterable[Iterable[Key]]) -> tuple[Key, ...]:
    return tuple(dict.fromkeys(key for some in keys for key in some))


@dataclass(frozen=True, slots=True)
class Test:
    """A guard or a policy's condition. `fails` is None if it holds no division."""

    true: Condition
    false: Condition
    fails: Condition | None = None


class Translator:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler

    def guard(self, guard: ir.Guard) -> Test:
        if isinstance(guard, ir.If):
            return self.test(guard.cond)
        holds = self._compiler.guard(guard)
        if holds is None:
            return Test(group(()), group((), either=True))
        if isinstance(guard, ir.Eq):
            atom = self._atom(holds, guard.left, guard.right)
        else:
            assert not isinstance(guard, ir.Always)
            atom = Atom((locate(guard.ref),), holds)
        return Test(atom, negated(atom))

    def test(self, expr: ir.Expr) -> Test:
        true, false = self._is(expr, True), self._is(expr, False)
        if not (zeros := self._zero_divisors(expr)):
            return Test(true, false)
        evaluate = self._compiler.expr(expr)

        def fails(scope: Any, args: Any) -> bool:
            try:
                evaluate(scope, args)
            except PolicyEvaluationError:
                return True
            return False

        failing = Atom(true.keys, fails)
        safe = negated(failing)
        return Test(
            group((true, safe)), group((false, safe)), group((group(zeros, either=True), failing))
        )

    def _is(self, expr: ir.Expr, wanted: bool) -> Condition:
        if isinstance(expr, ir.Not):
            return self._is(expr.expr, not wanted)
        if isinstance(expr, ir.And | ir.Or):
            parts = (self._is(part, wanted) for part in expr.exprs)
            return group(parts, either=(expr.kind == "or") == wanted)
        evaluate = self._compiler.expr(expr)
        if isinstance(expr, ir.Compare):
            sides = (expr.left, expr.right)
            high, low = map(self._compiler.expr, sides if expr.op[0] == "g" else sides[::-1])
            atom = Atom(
                self._keys(expr),
                evaluate,
                lambda scope, args: high(scope, args) - low(scope, args),
                strict=len(expr.op) == 2,
                divisors=tuple(map(self._compiler.expr, _divisors(expr))),
            )
        else:
            atom = self._atom(evaluate, *(_operands(expr) or [expr]))
        return atom if wanted else negated(atom)

    def _atom(self, holds: Evaluate, *sides: ir.Expr) -> Atom:
        keys = _merged(map(self._keys, sides))
        return Atom(keys, holds, None, tuple(map(self._compiler.expr, sides)))

    def _zero_divisors(self, expr: ir.Expr) -> list[Condition]:
        """For each division, that it is not cut short and that its divisor is zero."""
        found, operands = [], _operands(expr)
        for index, operand in enumerate(operands):
            if zeros := self._zero_divisors(operand):
                earlier = operands[:index] if isinstance(expr, ir.And | ir.Or) else ()
                passed = [self._is(part, expr.kind == "and") for part in earlier]
                found.append(group((*passed, group(zeros, either=True))))
        if isinstance(expr, ir.BinOp) and expr.op == "div":
            divisor, keys = self._compiler.expr(expr.right), self._keys(expr.right)
            if keys or not isinstance(expr.right, ir.LiteralExpr) or not expr.right.value:
                found.append(Atom(keys, lambda scope, args: divisor(scope, args) == 0, divisor))
        return found

    def _keys(self, expr: ir.Expr) -> tuple[Key, ...]:
        if not isinstance(expr, ir.RefExpr):
            return _merged(map(self._keys, _operands(expr)))
        if isinstance(expr.ref, ir.BoundRef):
            return ((ARGS, self._compiler.bound[expr.ref.name][0]),)
        return (locate(expr.ref),)


def _operands(expr: ir.Expr) -> Sequence[ir.Expr]:
    match expr:
        case ir.Not():
            return [expr.expr]
        case ir.And() | ir.Or():
            return expr.exprs
        case ir.MethodCall():
            return [expr.receiver, *expr.args]
        case ir.Compare() | ir.BinOp():
            return [expr.left, expr.right]
    return ()


def _divisors(expr: ir.Expr) -> Iterator[ir.Expr]:
    if isinstance(expr, ir.BinOp) and expr.op == "div":
        yield expr.right
    for operand in _operands(expr):
        yield from _divisors(operand)


class Demand:
    """A condition at one moment of a walk: `scope` holds the visits that its names mean there."""

    __slots__ = ("args", "condition", "scope")

    def __init__(self, condition: Condition, scope: Mapping[str, Fields]) -> None:
        self.condition = condition
        self.scope: Any = scope
        self.args: Any = scope.get(ARGS)

    def unknowns(self, condition: Condition) -> list[Unknown]:
        scope = self.scope
        return list(dict.fromkeys(scope[owner].unknowns[name] for owner, name in condition.keys))

    def value(self, evaluate: Evaluate) -> Json:
        """None where the expression has no value."""
        try:
            return evaluate(self.scope, self.args)
        except _NO_VALUE:
            return None

    def number(self, evaluate: Evaluate | None) -> float:
        """NaN where the expression has no value."""
        value = self.value(evaluate) if evaluate else None
        return math.nan if value is None else value

    def cost(self, condition: Condition) -> float:
        """0 if it holds; otherwise 1 for each atom that is unmet, and a little for how far."""
        if isinstance(condition, Group):
            costs = map(self.cost, condition.parts)
            return min(costs, default=_HOPELESS) if condition.either else sum(costs)
        if self.value(condition.holds):
            return 0
        gap = self.value(condition.gap) if condition.gap else 0
        return 1.5 if gap is None or not math.isfinite(gap) else 1 + math.log1p(abs(gap)) / 2000

    def unmet(self, condition: Condition) -> list[Atom]:
        if not self.cost(condition):
            return []
        if isinstance(condition, Atom):
            return [condition]
        return [atom for part in condition.parts for atom in self.unmet(part)]
