"""Small questions to z3. Each has a resource limit and no clock, so its answer is repeatable."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias, cast

import z3

from tracemark._support.values import Json
from tracemark.explore.symbolic.encodings import Z3, Doubles, Exact, Opaque, Rounded
from tracemark.explore.symbolic.terms import (
    ARITHMETIC,
    BOUND,
    Formula,
    Term,
    Variable,
    all_of,
    conjuncts,
    constant,
    evaluate,
    substitute,
    subterms,
    variables,
)

Values: TypeAlias = dict[Variable, Json]
Lookup: TypeAlias = Callable[[Variable], Json]

# In z3's own units of work. Either takes a few tenths of a second to spend.
_LIMIT, _DOUBLES_LIMIT = 300_000, 3_000_000
_MAX_GUESSES = 24
_MAX_DRAWS, _MAX_DRAWN_VARIABLES = 1500, 6


class Solver:
    """Finds values for constraints, or refutes them. It remembers its answers."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed % 2**32
        self._cores: dict[tuple[tuple[Term, ...], bool], tuple[Term, ...] | None] = {}
        self._solutions: dict[tuple[tuple[Term, ...], bool], Values | None] = {}

    @cached_property
    def _context(self) -> Z3:
        # A context of its own keeps the answers independent of the process's earlier questions.
        return z3.Context()

    @cached_property
    def _shared(self) -> Z3:
        solver = z3.SimpleSolver(self._context)
        solver.set("rlimit", _LIMIT, "random_seed", self._seed)
        return solver

    def holds(self, constraint: Term, value: Lookup) -> bool:
        """Whether `constraint` is true of these values, as the reference computes."""
        if constraint.op != "never":
            return bool(evaluate(constraint, value))
        body = substitute(
            cast(Formula, constraint.args[0]), lambda variable: constant(value(variable))
        )
        return self.refute(conjuncts(body), thorough=True) is not None

    def refute(
        self, constraints: tuple[Term, ...], *, thorough: bool = False
    ) -> tuple[Term, ...] | None:
        """Some of `constraints` that no values satisfy, or None if that could not be proved.

        Unless `thorough`, constraints that real numbers satisfy are not looked at further.
        """
        if (key := (constraints, thorough)) not in self._cores:
            self._cores[key] = self._refute(constraints, thorough)
        return self._cores[key]

    def _refute(self, constraints: tuple[Term, ...], thorough: bool) -> tuple[Term, ...] | None:
        opaque = Opaque(self._context)
        encoded = list(map(opaque.formula, constraints))
        marks = [z3.Bool(f"c{index}", self._context) for index in range(len(encoded))]
        solver = self._shared
        with solver:
            solver.add(*opaque.facts, *map(z3.Implies, marks, encoded))
            if solver.check(*marks) == z3.unsat:
                core = {mark.get_id() for mark in solver.unsat_core()}
                return tuple(
                    c for c, m in zip(constraints, marks, strict=True) if m.get_id() in core
                )
        parts = (part for constraint in constraints for part in subterms(constraint))
        if not any(isinstance(part, Term) and part.op in ARITHMETIC for part in parts):
            return None
        exact = Exact(self._context)
        if (
            not thorough
            and self._check(exact, list(map(exact.formula, constraints)))[0] != z3.unsat
        ):
            return None
        rounded = Rounded(self._context)
        encoded = list(map(rounded.formula, constraints))
        if self._check(rounded, encoded)[0] == z3.unsat:
            return constraints
        rounded.add_order()
        return constraints if self._check(rounded, encoded)[0] == z3.unsat else None

    def may_hold(self, constraint: Term) -> bool:
        """False if no real numbers satisfy `constraint`. That proves nothing about doubles."""
        exact = Exact(self._context)
        return bool(self._check(exact, [exact.formula(constraint)])[0] != z3.unsat)

    def solve(
        self,
        constraints: Sequence[Term],
        is_free: Callable[[Variable], bool],
        value: Lookup,
        *,
        doubles: bool = False,
    ) -> Values | None:
        """New values for some free variables, with which `constraints` hold, or None.

        `value` gives the present values. With `doubles` the solver works on bits, which is slow.
        """
        formula = all_of(
            substitute(constraint, lambda v: v if is_free(v) else constant(value(v)))
            for constraint in constraints
        )
        if not isinstance(formula, Term):
            return {} if formula else None
        parts, present = conjuncts(formula), {v: value(v) for v in variables(formula)}

        def fits(values: Values) -> bool:
            lookup = (present | values).__getitem__
            return all(self.holds(part, lookup) for part in parts)

        if len(present) == 1 and not doubles:
            (only,) = present
            for _, guess in zip(range(_MAX_GUESSES), _guesses(only, formula), strict=False):
                if fits({only: guess}):
                    return {only: guess}
            if only.type.removesuffix("?") == "bool":
                return None
        if (key := (parts, doubles)) not in self._solutions:
            self._solutions[key] = next(filter(fits, self._models(parts, doubles)), None)
        found = self._solutions[key]
        return _simplified(found, present, fits) if found is not None and fits(found) else None

    def _models(self, constraints: tuple[Term, ...], doubles: bool) -> Iterator[Values]:
        yield from _tenths(constraints) if doubles else ()
        encoding = (Doubles if doubles else Exact)(self._context)
        encoded = list(map(encoding.formula, constraints))
        attempts: list[Callable[[], list[Z3]]]
        attempts = [list] if doubles else [list, encoding.margins, encoding.whole_numbers]
        for more in attempts:
            is_whole = more == encoding.whole_numbers
            _, model = self._check(encoding, encoded + more(), has_integers=is_whole)
            if model is None and more is list:
                return
            if model is not None:
                yield dict(_read(encoding, model, constraints))

    def _check(
        self, encoding: Opaque, encoded: list[Z3], *, has_integers: bool = False
    ) -> tuple[Z3, Z3]:
        """The answer and the model. z3's default strategies use timeouts, so each is named."""
        steps: tuple[str, ...] = ()
        if isinstance(encoding, Doubles):
            steps = ("simplify", "fpa2bv", "simplify", "bit-blast", "sat")
        elif encoding.has_quantifier:
            steps = ("simplify", "nlqsat")
        elif not (encoding.is_linear or encoding.has_strings or has_integers):
            steps = ("simplify", "qfnra-nlsat")
        solver = self._shared
        if steps:
            solver = z3.Then(*steps, ctx=self._context).solver()
            solver.set("rlimit", _DOUBLES_LIMIT if isinstance(encoding, Doubles) else _LIMIT)
        with solver:
            solver.add(*encoding.facts, *encoded)
            answer = solver.check()
            return answer, solver.model() if answer == z3.sat else None


def _read(
    encoding: Exact, model: Z3, constraints: Sequence[Term]
) -> Iterator[tuple[Variable, Json]]:
    for variable in dict.fromkeys(v for constraint in constraints for v in variables(constraint)):
        try:
            value = encoding.read(model, variable)
        except KeyError:
            continue
        if value is not None or variable.type.endswith("?"):
            yield variable, value


def _tenths(constraints: Sequence[Term]) -> Iterator[Values]:
    """Sums of tenths often round, so these find in a moment what z3 may not find in its budget."""
    found = dict.fromkeys(v for constraint in constraints for v in variables(constraint))
    numbers = [variable for variable in found if variable.type.removesuffix("?") == "number"]
    pick = random.Random(0)
    for _ in range(_MAX_DRAWS if 1 < len(numbers) <= _MAX_DRAWN_VARIABLES else 0):
        yield {variable: pick.randint(1, 15) / 10 for variable in numbers}


def _guesses(variable: Variable, formula: Term) -> Iterator[Json]:
    """Values next to the constants of `formula`. They read better than the solver's own."""
    kind = variable.type.removesuffix("?")
    parts = list(subterms(formula))
    if kind != "bool" and any(isinstance(p, Variable) and p.version == BOUND for p in parts):
        return
    texts = list(dict.fromkeys(part for part in parts if isinstance(part, str)))
    if kind == "bool":
        yield from (True, False)
    elif kind == "number":
        for part in parts:
            if isinstance(part, int | float):
                yield from (round(part + 1, 12), round(part - 1, 12), part)
    elif kind in ("string", "path", "json"):
        suffix = f"/{variable.name}.txt" if kind == "path" else variable.name
        yield f"/elsewhere{suffix}" if kind == "path" else f"other {suffix}"
        for text in texts:
            yield from (text.rstrip("/" * (kind == "path")) + suffix, text)
        yield from ("/",) if kind == "path" else ()
        # No rule says where this one is.
        yield f"~{suffix}"
    if kind == "json" or kind.endswith("[]"):
        for part in parts:
            if isinstance(part, Term) and part.op == "literal":
                yield cast(Json, evaluate(part, lambda _: None))
        yield from ([],) if kind.endswith("[]") and kind == variable.type else ()
    if variable.type.endswith("?"):
        yield None


def _simplified(found: Values, present: Values, fits: Callable[[Values], bool]) -> Values:
    """`found` with as few changes and as few digits as will do."""
    for variable, value in found.items():
        plainer = [present[variable]]
        if isinstance(value, float) and abs(value) < 10**15:
            plainer += [round(value), *(round(value, digits) for digits in range(1, 12))]
        found = next(filter(fits, (found | {variable: plain} for plain in plainer)), found)
    return found
