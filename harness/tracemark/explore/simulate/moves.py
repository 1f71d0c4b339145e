"""Changes of value that may make an unmet atom hold."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TypeAlias

from tracemark._support.values import Json
from tracemark.explore.simulate.conditions import Atom, Demand
from tracemark.explore.simulate.numbers import DIGITS, around, common_root, roots, summit, tidy
from tracemark.explore.simulate.unknowns import Unknown, sample
from tracemark.reference.expressions import Evaluate

Move: TypeAlias = dict[Unknown, Json]
Comparison: TypeAlias = tuple[Atom, Demand]


def apply(move: Move) -> Move:
    """Make the move, and return the one that takes it back."""
    back = {unknown: unknown.value for unknown in move}
    for unknown, value in move.items():
        unknown.value = value
    return back


def moves(atom: Atom, demand: Demand, random: Random) -> Iterator[Move]:
    """Inputs come last, and before them what many demands read: moving those breaks most."""
    free = sorted(_free(atom, demand), key=lambda u: (u.is_input, len(u.demands)))
    filled = {u: sample(u.kind) for u in free if u.value is None}
    if filled:
        yield filled
    for unknown in free:
        values = (
            _numbers(atom, demand, unknown, filled) if atom.gap else _others(atom, demand, unknown)
        )
        yield from (filled | {unknown: value} for value in values)
    yield from ({u: None} for u in free if u.value is not None and u.admits(None))
    if numbers := [unknown for unknown in free if unknown.kind.startswith("number")]:
        yield from _summits(atom, demand, numbers) if len(numbers) > 1 and not filled else ()
        # One number alone cannot move a product that another holds at zero.
        for _ in range(4):
            yield {
                u: random.choice((1, -1)) * random.randint(1, 10 ** random.randint(1, 4))
                for u in numbers
            }


def _free(atom: Atom, demand: Demand) -> list[Unknown]:
    return [unknown for unknown in demand.unknowns(atom) if not unknown.fixed]


def _gaps(comparisons: Iterable[Comparison], move: Move) -> list[float]:
    back = apply(move)
    gaps = [demand.number(atom.gap) for atom, demand in comparisons]
    apply(back)
    return gaps


def _numbers(atom: Atom, demand: Demand, unknown: Unknown, filled: Move) -> Iterator[float]:
    def curve(evaluate: Evaluate | None, x: float) -> float:
        back = apply(filled | {unknown: x})
        number = demand.number(evaluate)
        apply(back)
        return number

    start: Json = filled.get(unknown, unknown.value)
    poles = (pole for divisor in atom.divisors for pole in roots(partial(curve, divisor), start))
    near = (x for root in roots(partial(curve, atom.gap), start, poles) for x in around(root))
    seen = set()
    for number in map(tidy, near):
        if number is not None and number not in seen:
            seen.add(number)
            yield number


def _others(atom: Atom, demand: Demand, unknown: Unknown) -> list[Json]:
    own, is_path = unknown.value, unknown.kind.startswith("path")
    hints = [hint for hint in map(demand.value, atom.hints) if hint is not None and hint is not own]
    values = [*hints, True, False, sample(unknown.kind), 2]
    if isinstance(own, str):
        texts = [hint for hint in hints if isinstance(hint, str)] or [own]
        values = [t for other in texts for t in _texts(own, other, is_path)] + values
    if is_path:
        # Some runtimes hand a tool the normal form of a path, and a case must hold on those too.
        values = [posixpath.normpath(v) for v in values if isinstance(v, str) and v]
    return [value for value in values if unknown.admits(value)]


def _texts(own: str, other: str, is_path: bool) -> list[str]:
    """Text that equals, starts with, holds or lies in `other`, and text that does not."""
    paths = [
        f"{other}/{posixpath.basename(own) or 'file.txt'}",
        other,
        posixpath.dirname(other),
        "/elsewhere/file.txt",
        f"{own}/inner",
        "/",
        ".",
    ]
    plain = [other, own + other, other + own, other + "x", "other", own.replace(other, "")]
    plain += [own + "x", "x" + own, other[:1], other[-1:], other[:-1], ""]
    return paths + plain if is_path else plain + paths


def joint_moves(comparisons: Sequence[Comparison], random: Random) -> Iterator[Move]:
    """Moves of several numbers at once, for comparisons that undo each other's single moves."""
    found = (unknown for atom, demand in comparisons for unknown in _free(atom, demand))
    unknowns = [unknown for unknown in dict.fromkeys(found) if unknown.value is not None]
    if len(unknowns) < 2 or len(comparisons) < 2:
        return
    margin, everywhere = random.choice((1, 1, 0.1, 1e-3, 1e-5, 1e-8)), random.random() < 0.4
    margins = [margin * (atom.strict or everywhere) for atom, _ in comparisons]

    def surface(point: Sequence[float]) -> list[float]:
        gaps = _gaps(comparisons, dict(zip(unknowns, point, strict=True)))
        return [gap - wanted for gap, wanted in zip(gaps, margins, strict=True)]

    if point := common_root(surface, [unknown.value for unknown in unknowns]):
        yield from _roundings(unknowns, point)


def _summits(atom: Atom, demand: Demand, numbers: Sequence[Unknown]) -> Iterator[Move]:
    """For a small region that no single number leads into."""
    start = [unknown.value for unknown in numbers]
    point = summit(
        lambda at: _gaps([(atom, demand)], dict(zip(numbers, at, strict=True)))[0], start
    )
    if point != start:
        yield from _roundings(numbers, point)


def _roundings(unknowns: Sequence[Unknown], point: Sequence[float]) -> Iterator[Move]:
    for digits in (*DIGITS, 300):
        yield {u: tidy(round(x, digits)) for u, x in zip(unknowns, point, strict=True)}
