"""Numbers at which a comparison changes its mind."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from tracemark._support.values import MAX_EXACT_INTEGER

# NaN where it has no value.
Curve: TypeAlias = Callable[[float], float]
Surface: TypeAlias = Callable[[Sequence[float]], list[float]]

DIGITS = (0, 1, 2, 3, 4, 6, 9, 12)
_LARGEST = 1e150
_POWERS = (*range(-6, 13), 20, 30, 45, 60, 75, 90)
_SCALE = [0.0, *(sign * 10.0**power for sign in (1, -1) for power in _POWERS)]


def tidy(number: float) -> float | None:
    """`number` as a person would write it, or None if arithmetic on it could overflow."""
    if not abs(number) < _LARGEST:
        return None
    return int(number) if number == int(number) and abs(number) < MAX_EXACT_INTEGER else number


def roots(curve: Curve, start: float, poles: Iterable[float] = ()) -> Iterator[float]:
    """Where `curve` changes sign. It may do so within any small distance of one of its `poles`."""
    root, is_straight = _secant(curve, start)
    if root is not None:
        yield root
    if is_straight:
        return
    places = sorted({centre + offset for centre in (0, *poles) for offset in _SCALE})
    samples = [(x, y) for x in places if not math.isnan(y := curve(x))]
    for (low, at_low), (high, at_high) in pairwise(samples):
        if (at_low > 0) != (at_high > 0):
            yield _bisect(curve, low, high)


def _secant(curve: Curve, start: float) -> tuple[float | None, bool]:
    """A zero if one is found, and whether the first step found it."""
    a, b = start, start + max(1, abs(start) / 8)
    at_a, at_b = curve(a), curve(b)
    size = abs(at_a) + abs(at_b)
    is_straight = False
    for step in range(40):
        if at_b == 0 or at_a == at_b or not math.isfinite(at_a - at_b):
            break
        a, b = b, b - at_b * (b - a) / (at_b - at_a)
        at_a, at_b = at_b, curve(b)
        is_straight |= step == 0 and abs(at_b) <= size * 1e-12
    found = abs(at_b) <= size * 1e-6 and abs(b) < _LARGEST
    return (b, is_straight) if found else (None, False)


def _bisect(curve: Curve, low: float, high: float) -> float:
    sign = curve(low) > 0
    for _ in range(110):
        if (middle := (low + high) / 2) in (low, high):
            break
        low, high = (middle, high) if (curve(middle) > 0) == sign else (low, middle)
    return low


def around(root: float) -> Iterator[float]:
    """Numbers on and to either side of `root`, the roundest first."""
    for digits in DIGITS:
        nearest, step = round(root, digits), 10.0**-digits
        yield from (nearest, round(nearest + step, digits), round(nearest - step, digits))
    yield from (root, math.nextafter(root, math.inf), math.nextafter(root, -math.inf))
    if abs(root) > MAX_EXACT_INTEGER:
        yield from (2 * root, root / 2)


def common_root(surface: Surface, start: Sequence[float]) -> list[float] | None:
    """A point near `start` where all of `surface` is zero, by Newton's method.

    An equation that repeats or contradicts the earlier ones is passed over.
    """
    point = list(map(float, start))
    for _ in range(12):
        values = surface(point)
        slopes = []
        for index, x in enumerate(point):
            step = max(1, abs(x)) / 4096
            moved = surface([*point[:index], x + step, *point[index + 1 :]])
            slopes.append(
                [(after - before) / step for before, after in zip(values, moved, strict=True)]
            )
        shift = _shortest_shift(list(zip(*slopes, strict=True)), values)
        point = [x + dx for x, dx in zip(point, shift, strict=True)]
        if not all(abs(x) < _LARGEST for x in point):
            return None
        if all(abs(dx) <= abs(x) * 1e-13 for x, dx in zip(point, shift, strict=True)):
            break
    return point


def _shortest_shift(rows: Sequence[Sequence[float]], values: Sequence[float]) -> list[float]:
    """Each row moves the point only at right angles to the rows before it."""
    shift = [0.0] * len(rows[0])
    axes: list[list[float]] = []
    for row, value in zip(rows, values, strict=True):
        rest = list(row)
        for axis in axes:
            rest = _plus(rest, -_dot(rest, axis), axis)
        if (length := math.hypot(*rest)) > 1e-6 * math.hypot(*row):
            axes.append([x / length for x in rest])
            shift = _plus(shift, -(value + _dot(row, shift)) / length, axes[-1])
    return shift


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(left, right, strict=True))


def _plus(vector: Sequence[float], times: float, other: Sequence[float]) -> list[float]:
    return [a + times * b for a, b in zip(vector, other, strict=True)]


def summit(height: Callable[[Sequence[float]], float], start: Sequence[float]) -> list[float]:
    """A point where `height` is highest, by the vertex of a parabola along each axis in turn."""
    point = list(map(float, start))
    for index in [*range(len(point))] * 3:
        x, step = point[index], max(1, abs(point[index])) / 16
        low, here, high = (
            height([*point[:index], x + side * step, *point[index + 1 :]]) for side in (-1, 0, 1)
        )
        if (bend := 2 * here - low - high) > abs(high - low) * 1e-6:
            vertex = x + step * (high - low) / (2 * bend)
            point[index] = vertex if abs(vertex) < _LARGEST else x
    return point
