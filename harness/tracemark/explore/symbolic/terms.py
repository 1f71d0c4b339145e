"""Formulas over a run's values, as hashable trees that are simplified as they are built.

A formula is kept in negation normal form. An atom with a null operand is false. The operators:

| Operator | Means |
| --- | --- |
| `and`, `or`, `not` | As usual. |
| `present(v)`, `true(v)`, `text(v)` | `v` is not null; is true; is a string. |
| `add`, `sub`, `mul`, `div`, `lt` | The reference's arithmetic and its `<`. |
| `nan(t)` | The arithmetic `t` overflows and has no result. |
| `eq`, `contains`, `starts_with`, `concat` | On strings. |
| `same(base, a, b)`, `within(base, a, b)` | Two paths are one; `b` lies in `a`. |
| `unresolved(base, a, b)`, `ambiguous(base, a)` | The reference refuses to compare the paths. |
| `identical(a, b)` | Two JSON values, perhaps null, are equal. |
| `literal(json)` | A constant that Python cannot hash, or would confuse with another. |
| `never(f)` | No values of the `BOUND` variables make `f` true. Only a solver can evaluate it. |
"""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias, cast, overload

from tracemark._support.values import MAX_EXACT_INTEGER, Json, equal
from tracemark.errors import PolicyEvaluationError
from tracemark.reference.numbers import Number, calculate, compare
from tracemark.reference.paths import TEXT_PATHS, Base, UnresolvedPathError

ARITHMETIC = ("add", "sub", "mul", "div")
# The operators that give a value. All others give a formula.
_OPERATIONS = (*ARITHMETIC, "concat")
# The first operand of an atom on paths, in a workflow that has no base for relative ones.
NO_BASE = False
# The version of a variable that `never` quantifies.
BOUND = -1


class Variable(NamedTuple):
    """An input, an output or a model's argument.

    Version 0 is the value at the moment: null if its stage has not run. A higher version is a value
    that one visit of the stage gave.
    """

    owner: str
    name: str
    type: str
    version: int = 0


class Term(NamedTuple):
    """An operator and its operands. The functions below build and simplify it."""

    op: str
    args: tuple["Operand", ...]


Operand: TypeAlias = Term | Variable | bool | int | float | str | None
Formula: TypeAlias = Term | bool


def constant(value: Json) -> Operand:
    """A JSON value as an operand."""
    if value is None or isinstance(value, str | float):
        return value
    if isinstance(value, int) and abs(value) <= MAX_EXACT_INTEGER:
        return value
    return Term("literal", (json.dumps(value),))


def operation(op: str, left: Operand, right: Operand) -> Operand:
    """Arithmetic or `concat`, folded if its operands decide it."""
    return None if left is None or right is None else _folded(Term(op, (left, right)))


def atom(op: str, *args: Operand) -> Formula:
    """A test of values, folded if its operands decide it."""
    if None in args and op != "identical":
        return False
    first = args[0]
    is_assigned = isinstance(first, Variable) and first.version > 0 and first.type[-1] != "?"
    is_result = isinstance(first, Term) and first.op in ARITHMETIC
    if op == "present" and is_assigned:
        return True
    if (op == "lt" and first == args[1]) or (op == "nan" and not is_result):
        return False
    made = Term(op, args)
    if op == "never":
        is_bound = (isinstance(v, Variable) and v.version == BOUND for v in subterms(first))
        return made if any(is_bound) else negate(cast(Formula, first))
    return cast(Formula, _folded(made))


def _folded(made: Term) -> Operand:
    for arg in made.args:
        if isinstance(arg, Variable) or (isinstance(arg, Term) and arg.op != "literal"):
            return made
    value = evaluate(made, lambda variable: None)
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return constant(value)
    return made


def all_of(formulas: Iterable[Formula]) -> Formula:
    """The conjunction."""
    return _connect("and", formulas, decisive=False)


def any_of(formulas: Iterable[Formula]) -> Formula:
    """The disjunction."""
    return _connect("or", formulas, decisive=True)


def _connect(op: str, formulas: Iterable[Formula], *, decisive: bool) -> Formula:
    parts: dict[Term, None] = {}
    for formula in formulas:
        if formula is decisive:
            return decisive
        if isinstance(formula, Term):
            parts.update(dict.fromkeys(_parts(formula) if formula.op == op else (formula,)))
    if any(part.op == "not" and part.args[0] in parts for part in parts):
        return decisive
    return Term(op, tuple(parts)) if len(parts) > 1 else next(iter(parts), not decisive)


def _parts(connective: Term) -> tuple[Term, ...]:
    """The operands of `and`, `or` and `not` are terms, since constants are folded away."""
    return cast("tuple[Term, ...]", connective.args)


def negate(formula: Formula) -> Formula:
    """The opposite."""
    if not isinstance(formula, Term):
        return not formula
    if formula.op in ("and", "or"):
        return (any_of if formula.op == "and" else all_of)(map(negate, _parts(formula)))
    return _parts(formula)[0] if formula.op == "not" else Term("not", (formula,))


def equals(left: Operand, right: Operand) -> Formula:
    """Two numbers are the same."""
    return all_of([negate(atom("lt", left, right)), negate(atom("lt", right, left))])


def conjuncts(formula: Formula) -> tuple[Term, ...]:
    """The parts that must all hold. False is the empty `or`."""
    if not isinstance(formula, Term):
        return () if formula else (Term("or", ()),)
    return _parts(formula) if formula.op == "and" else (formula,)


@overload
def substitute(operand: Formula, value: Callable[[Variable], Operand]) -> Formula: ...
@overload
def substitute(operand: Operand, value: Callable[[Variable], Operand]) -> Operand: ...
def substitute(operand: Operand, value: Callable[[Variable], Operand]) -> Operand:
    """`operand` with `value(v)` in the place of each free variable `v`."""
    if isinstance(operand, Variable):
        return operand if operand.version == BOUND else value(operand)
    if not isinstance(operand, Term) or operand.op == "literal":
        return operand
    op = operand.op
    if op in ("and", "or", "not"):
        parts = [substitute(part, value) for part in _parts(operand)]
        return negate(parts[0]) if op == "not" else _connect(op, parts, decisive=op == "or")
    return (operation if op in _OPERATIONS else atom)(
        op, *(substitute(a, value) for a in operand.args)
    )


def subterms(operand: Operand) -> Iterator[Operand]:
    """`operand` and all that stands in it, with repeats."""
    pending = [operand]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, Term) and part.op != "literal":
            pending += reversed(part.args)


@lru_cache(maxsize=2**14)
def variables(operand: Operand) -> tuple[Variable, ...]:
    """The free variables, in the order in which they first occur."""
    found = (v for v in subterms(operand) if isinstance(v, Variable) and v.version != BOUND)
    return tuple(dict.fromkeys(found))


def components(
    formulas: Iterable[Term], links: Callable[[Variable], bool] = lambda variable: True
) -> list[tuple[Term, ...]]:
    """`formulas` in groups that share none of the variables for which `links` is true."""
    users: dict[Variable, list[Term]] = {}
    for formula in (ordered := dict.fromkeys(formulas)):
        for variable in filter(links, variables(formula)):
            users.setdefault(variable, []).append(formula)
    groups, seen = [], set()
    for first in (formula for formula in ordered if formula not in seen):
        seen.add(first)
        for formula in (group := [first]):
            for other in (f for variable in variables(formula) for f in users.pop(variable, ())):
                if other not in seen:
                    seen.add(other)
                    group.append(other)
        groups.append(tuple(group))
    return groups


def evaluate(operand: Operand, value: Callable[[Variable], Json]) -> Json | Number:
    """What the reference makes of `operand`. Arithmetic that it cannot do gives NaN."""
    if isinstance(operand, Variable):
        return value(operand)
    if not isinstance(operand, Term):
        return operand
    op = operand.op
    if op in ("and", "or"):
        return (all if op == "and" else any)(evaluate(arg, value) for arg in operand.args)
    args = [evaluate(arg, value) for arg in operand.args]
    if None in args and op != "identical":
        return None if op in _OPERATIONS else False
    try:
        if op in ARITHMETIC:
            return (
                math.nan if any(map(_is_nan, args)) else calculate(op, *cast("list[Number]", args))
            )
        return _OPERATORS[op](*args)
    except PolicyEvaluationError:
        return math.nan
    except UnresolvedPathError:
        return op in ("unresolved", "ambiguous")
    except (TypeError, AttributeError):
        # A `json` value that is no string. The atom `text` has made this one irrelevant.
        return False


def _is_nan(number: object) -> bool:
    return isinstance(number, float) and math.isnan(number)


def _base(folder: str | bool) -> Base | None:
    return Base(folder, "base") if isinstance(folder, str) else None


_OPERATORS: dict[str, Callable[..., Json]] = {
    "not": lambda holds: not holds,
    "present": lambda value: True,
    "true": lambda value: value is True,
    "text": lambda value: isinstance(value, str),
    "lt": lambda a, b: not (_is_nan(a) or _is_nan(b)) and compare("lt", a, b),
    "nan": _is_nan,
    "eq": lambda a, b: a == b,
    "contains": str.__contains__,
    "starts_with": str.startswith,
    "concat": str.__add__,
    "same": lambda base, a, b: TEXT_PATHS.same(_base(base), a, b),
    "within": lambda base, a, b: TEXT_PATHS.contains(_base(base), a, b),
    # These two are true just if the reference raises.
    "unresolved": lambda base, a, b: TEXT_PATHS.same(_base(base), a, b) and False,
    "ambiguous": lambda base, a: bool(TEXT_PATHS.check_input(_base(base), "other", a)),  # type: ignore[func-returns-value]
    "identical": equal,
    "literal": json.loads,
}
