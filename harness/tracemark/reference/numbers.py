"""Comparison and arithmetic: doubles, but exact wherever a double would round an integer."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from tracemark._support.values import MAX_EXACT_INTEGER
from tracemark.errors import PolicyEvaluationError

# A `Fraction` is a result past 2^53. It only goes on to other operators.
Number: TypeAlias = int | float | Fraction

_INFINITIES = (math.inf, -math.inf)
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}
_ARITHMETIC: dict[str, Callable[[Any, Any], Number]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
}


def compare(op: str, a: Number, b: Number) -> bool:
    """Compare by value (expr.comparison). `op` is `gt`, `gte`, `lt` or `lte`."""
    if not -MAX_EXACT_INTEGER <= a <= MAX_EXACT_INTEGER:
        a, b = _exact(a), _exact(b)  # expr.exact-integers
    return _COMPARISONS[op](a, b)


def calculate(op: str, a: Number, b: Number) -> Number:
    """Apply `add`, `sub`, `mul` or `div` (expr.arithmetic), or raise `PolicyEvaluationError`."""
    if op == "div" and b == 0:
        raise PolicyEvaluationError("division by zero")  # expr.division-by-zero
    apply = _ARITHMETIC[op]
    if a in _INFINITIES or b in _INFINITIES:
        # Beside an infinity, only the sign of a finite number counts.
        a, b = (x if x in _INFINITIES else (x > 0) - (x < 0) for x in (a, b))
    if not (_is_large(a) or _is_large(b)):
        result = apply(float(a), float(b))  # expr.doubles
        # expr.no-nan: NaN compares as false, which would let a denied call through.
        if math.isnan(result):
            raise PolicyEvaluationError("arithmetic overflowed and has no result")
        if math.fabs(result) < MAX_EXACT_INTEGER or not (_is_whole(a) and _is_whole(b)):
            return result
    exact = apply(_exact(a), _exact(b))  # expr.exact-integers
    return exact if _is_large(exact) else float(exact)


def _is_small(number: Number) -> bool:
    return -MAX_EXACT_INTEGER <= number <= MAX_EXACT_INTEGER


def _is_large(number: Number) -> bool:
    return not isinstance(number, float) and not _is_small(number)


def _is_whole(number: Number) -> bool:
    return _is_small(number) and number % 1 == 0


def _exact(number: Number) -> Fraction | float:
    """A double stands for its shortest spelling, as it does for `values.equal`."""
    if isinstance(number, float):
        return number if math.isinf(number) else Fraction(repr(number))
    return Fraction(number)
