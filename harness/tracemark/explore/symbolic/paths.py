"""A symbolic path: moves from the start of a run, and values with which a run makes them.

Values stay open to change, since a later guard may need another earlier output. To keep the
solver's questions small, the latest values are changed first, and the others only if need be.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from tracemark._support.values import Json
from tracemark.explore.symbolic.graph import START, Location, Move
from tracemark.explore.symbolic.solver import Solver, Values
from tracemark.explore.symbolic.terms import (
    Operand,
    Term,
    Variable,
    components,
    conjuncts,
    substitute,
    variables,
)
from tracemark.reference.expressions import INPUTS

# How many of the latest assignments may change, in turn. None is all, and the inputs too.
_WINDOWS = (1, 4, 16, None)
_MAX_SINGLES = 3
# The most constraints in one question, unless the caller wants it answered at any price.
_MAX_CONSTRAINTS = 40
_FOLDER = "/project"


class Blocked(NamedTuple):
    """No values were found. `core` lists constraints of moves that conflict, if that is proved."""

    core: tuple[Term, ...] | None


class Samples:
    """Plain values that differ from variable to variable, so that a mix-up shows in a run."""

    def __init__(self, base: Operand, seed: int) -> None:
        self._base = base
        self._numbers = count(11 + seed % 1000)
        self._known: dict[Variable, Json] = {}

    def __call__(self, variable: Variable) -> Json:
        # Later rounds of a loop are alike, so that a script can say `times`.
        if variable.version > 2:
            variable = variable._replace(version=2)
        if variable not in self._known:
            self._known[variable] = self._new(variable, variable.type.removesuffix("?"))
        return self._known[variable]

    def _new(self, variable: Variable, kind: str) -> Json:
        owner, name, _, version = variable
        label = f"{owner.removesuffix('()') or 'input'}-{name}" + "-2" * (version == 2)
        if kind.endswith("[]"):
            return [self._new(variable, kind[:-2])]
        if variable == self._base:
            return _FOLDER
        if kind == "path":
            return f"/inputs/{name}" if owner == INPUTS else f"{_FOLDER}/{label}"
        if kind == "string":
            return {"url": f"mock:{label}", "method": "GET"}.get(name, label)
        return (
            True if kind == "bool" else next(self._numbers) if kind == "number" else {"of": label}
        )


class SymbolicPath:
    """The last move of a path. Extending it leaves it as it is, so paths share their beginnings."""

    def __init__(
        self, solver: Solver, samples: Samples, move: Move, parent: "SymbolicPath | None" = None
    ) -> None:
        self.solver, self.samples, self.move, self.parent = solver, samples, move, parent
        # A stage whose read is missing takes a step, though it does not start.
        is_step = move.kind in ("start", "missing-read")
        self.steps: int = (parent.steps if parent else 0) + is_step
        # Each constraint on this move's values, with the move's own from which it comes.
        self._constraints: dict[Term, Term] = {}
        # What this move has changed or looked up. The rest is found in the earlier moves.
        self._values: Values = {}
        self._versions: dict[str, int] = {}
        self.assigned: tuple[Variable, ...] = ()
        # The owners that have been assigned, as a set of bits. It spares a search for the others.
        self._owners: int = parent._owners if parent else 0
        self._bits: dict[str, int] = parent._bits if parent else {}
        if move.assigns:
            owner = move.assigns[0].owner
            self._versions[owner] = version = self._version(owner) + 1
            self._owners |= 1 << self._bits.setdefault(owner, len(self._bits))
            self.assigned = tuple(Variable(owner, v.name, v.type, version) for v in move.assigns)
            self._values = {variable: samples(variable) for variable in self.assigned}

    @classmethod
    def empty(cls, base: Operand, seed: int = 0) -> "SymbolicPath":
        """The path at `START`. `base` is the input at which relative paths start."""
        return cls(Solver(seed), Samples(base, seed), Move("assume", "", START, START))

    @property
    def location(self) -> Location:
        """Where the path ends."""
        return self.move.target

    def history(self) -> Iterator["SymbolicPath"]:
        """This path and each of its beginnings, from the longest."""
        path: SymbolicPath | None = self
        while path:
            yield path
            path = path.parent

    def values(self) -> Callable[[Variable], Json]:
        """The final value of each input, and of each variable that a move has `assigned`."""
        values: Values = {}
        for path in reversed(list(self.history())):
            values.update(path._values)
        return lambda variable: values[variable] if variable in values else self.samples(variable)

    def _version(self, owner: str) -> int:
        if owner not in self._bits or not self._owners >> self._bits[owner] & 1:
            return 0
        path: SymbolicPath | None = self
        while path and owner not in path._versions:
            path = path.parent
        return self._versions.setdefault(owner, path._versions[owner] if path else 0)

    def _current(self, variable: Variable) -> Operand:
        owner, name, kind, _ = variable
        if owner == INPUTS:
            return variable
        return Variable(owner, name, kind, version) if (version := self._version(owner)) else None

    def _value(self, variable: Variable) -> Json:
        path: SymbolicPath | None = self
        while path and variable not in path._values:
            path = path.parent
        value = path._values[variable] if path else self.samples(variable)
        return self._values.setdefault(variable, value)

    def meets(self, move: Move) -> bool:
        """Whether the values as they are meet the constraints of a move that assigns nothing."""
        # The last constraint is the most particular, and so the likeliest to fail.
        formulas = (substitute(general, self._current) for general in move.constraints[::-1])
        return all(self.solver.holds(c, self._value) for f in formulas for c in conjuncts(f))

    def then(self, move: Move, *, thorough: bool = False) -> "SymbolicPath | Blocked":
        """This path and `move`. Only if `thorough` are large and slow questions asked."""
        path = SymbolicPath(self.solver, self.samples, move, self)
        for general in move.constraints:
            if (here := substitute(general, path._current)) is False:
                return Blocked((general,))
            path._constraints.update(dict.fromkeys(conjuncts(here), general))
        for constraint in path._constraints:
            if not self.solver.holds(constraint, path._value) and (
                blocked := path._repair(constraint, thorough)
            ):
                return blocked
        return path

    def _window(self, size: int | None) -> tuple[set[Variable], dict[Term, Term]]:
        """The variables of the last `size` assignments, and all constraints since the first."""
        free: set[Variable] = set()
        constraints: dict[Term, Term] = {}
        for path in self.history():
            constraints.update(path._constraints)
            free.update(path.assigned)
            if path.assigned and size is not None and not (size := size - 1):
                break
        return free, constraints

    def _repair(self, violated: Term, thorough: bool) -> Blocked | None:
        """Change values so that `violated` holds, and all that held still does."""
        solver, tried = self.solver, set[frozenset[Variable]]()
        for size in _WINDOWS:
            free, origins = self._window(size)
            if size is None:
                free.update(v for c in origins for v in variables(c) if v.owner == INPUTS)
            singles = [{v} for v in variables(violated) if v in free][:_MAX_SINGLES]
            for chosen in [*singles, free]:
                group = components([violated, *origins], chosen.__contains__)[0]
                involved = frozenset(v for c in group for v in variables(c) if v in chosen)
                if not involved or involved in tried:
                    continue
                if len(group) > _MAX_CONSTRAINTS and not thorough and size is None:
                    return Blocked(None)
                tried.add(involved)
                if (found := solver.solve(group, chosen.__contains__, self._value)) is not None:
                    self._values.update(found)
                    return None
            group = components([violated, *origins])[0]
            if len(group) <= _MAX_CONSTRAINTS or thorough:
                core = solver.refute(group, thorough=thorough and size is None)
                if core is not None:
                    return Blocked(tuple(origins[constraint] for constraint in core))
        if thorough and all(constraint.op != "never" for constraint in group):
            found = solver.solve(group, free.__contains__, self._value, doubles=True)
            if found is not None:
                self._values.update(found)
                return None
        return Blocked(None)
