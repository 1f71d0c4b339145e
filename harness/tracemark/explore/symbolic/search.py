"""The shortest path to a move, or a proof that no run makes it.

The method is counterexample-guided abstraction refinement. A search goes backwards from the goal
and carries facts that must hold for the rest of the way. It heeds only the `tracked` constraints,
so it allows more than a run can do: if it cannot get back to the start, that is a proof. If it
can, its route is followed forwards with all constraints. Those that conflict are then tracked too.

A search ends in a loop since it skips a state whose facts include those of an earlier one, and
forgets values that are more than `_MAX_VERSION` rounds away. No proof relies on the step limit.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, filterfalse
from typing import NamedTuple, TypeAlias

from tracemark.explore.symbolic.graph import START, Graph, Location, Move
from tracemark.explore.symbolic.moves import ends_a_models_call
from tracemark.explore.symbolic.paths import Blocked, SymbolicPath
from tracemark.explore.symbolic.terms import (
    Operand,
    Term,
    Variable,
    all_of,
    components,
    conjuncts,
    substitute,
    variables,
)
from tracemark.reference.expressions import INPUTS

_MAX_VERSION = 4
_MAX_REFINEMENTS = 200
# States that one goal may visit, and how many of them may need the solver.
_MAX_STATES, _MAX_QUESTIONS = 200_000, 4000
_MAX_UNDECIDED = 3

_Facts: TypeAlias = tuple[Term, ...]
_Route: TypeAlias = "tuple[Move, _Route] | None"


class Proved(NamedTuple):
    """No run makes the move, whatever its values and its step limit."""


class Unknown(NamedTuple):
    """Neither a path nor a proof was found."""

    reason: str


class _OutOfBudgetError(Exception):
    pass


class Search:
    """Answers questions about `graph`. A path begins with `empty`, and has up to `limit` steps."""

    def __init__(self, graph: Graph, empty: SymbolicPath, limit: int) -> None:
        self.graph, self.empty, self.limit = graph, empty, limit
        self._followed: dict[tuple[SymbolicPath, Move], SymbolicPath | Blocked] = {}
        self._states = self._questions = 0

    @property
    def too_far(self) -> Unknown:
        """The answer for what only a longer run could do."""
        return Unknown(f"it takes more than {self.limit:,} steps")

    def is_impossible(self, move: Move) -> bool:
        """Whether a move is ruled out by the graph alone, or by its own constraints."""
        return move.source not in self.graph.from_start or any(
            self.empty.solver.refute(group) is not None for group in components(move.constraints)
        )

    def find(self, goals: Sequence[Move]) -> SymbolicPath | Proved | Unknown:
        """A shortest path that ends in one of `goals`, which need not be moves of the graph."""
        tracked = {constraint for goal in goals for constraint in goal.constraints}
        # Moves that the solver could neither make nor refute. Another route may do without them.
        undecided: list[Move] = []
        reason, thorough = "", False
        self._states = self._questions = 0
        for _ in range(_MAX_REFINEMENTS):
            try:
                route = self._backwards(goals, tracked, undecided, thorough)
            except _OutOfBudgetError:
                break
            if route is None:
                return Unknown(reason) if undecided else Proved()
            move, end = self._follow(route)
            if isinstance(end, SymbolicPath):
                return end if end.steps <= self.limit else self.too_far
            if end.core is not None and not tracked.issuperset(end.core):
                tracked.update(end.core)
            elif end.core is not None and not thorough:
                thorough = True
            else:
                reason = (
                    f"the solver could not decide a condition at {move.stage}"
                    if end.core is None
                    else f"it depends on many rounds of a loop at {move.stage}"
                )
                undecided.append(move)
                if len(undecided) == _MAX_UNDECIDED:
                    return Unknown(reason)
        return Unknown("the search reached its limit of states")

    def _follow(self, route: _Route) -> tuple[Move, SymbolicPath | Blocked]:
        """The last move that was tried, and what came of it."""
        path: SymbolicPath | Blocked = self.empty
        while route and isinstance(path, SymbolicPath):
            move, route = route
            if (key := (path, move.origin or move)) not in self._followed:
                self._followed[key] = path.then(key[1], thorough=True)
            path = self._followed[key]
        return move, path

    def _backwards(
        self, goals: Sequence[Move], tracked: set[Term], skipped: Collection[Move], thorough: bool
    ) -> _Route:
        """A* towards the start. Of equal states the one nearest to it goes first."""
        remaining, order = self.graph.from_start, count()
        queue: list[tuple[int, int, int, Move, _Facts, _Route]] = []
        seen: dict[Location, list[frozenset[Term]]] = defaultdict(list)

        def offer(moves: Iterable[Move], cost: int, facts: _Facts, route: _Route) -> None:
            for move in moves:
                if move.source in remaining and move not in skipped:
                    total = cost + move.cost
                    rank = total + remaining[move.source], -total, next(order)
                    heapq.heappush(queue, (*rank, move, facts, route))

        offer(goals, 0, (), None)
        while queue:
            _, cost, _, move, later, route = heapq.heappop(queue)
            self._states += 1
            if self._states > _MAX_STATES or self._questions > _MAX_QUESTIONS:
                raise _OutOfBudgetError
            if (facts := self._before(move, later, tracked, thorough)) is None:
                continue
            if move.source == START:
                return move, route
            known = frozenset(facts)
            if not any(earlier <= known for earlier in seen[move.source]):
                seen[move.source].append(known)
                earlier = filterfalse(ends_a_models_call, self.graph.entering[move.source])
                offer(earlier, -cost, facts, (move, route))
        return None

    def _before(
        self, move: Move, later: _Facts, tracked: set[Term], thorough: bool
    ) -> _Facts | None:
        """What must hold before `move` for `later` to hold after it. None if nothing can."""
        facts = (*later, *(c for c in move.constraints if c in tracked and c not in later))
        owner = move.assigns[0].owner if move.assigns else None

        def earlier(variable: Variable) -> Operand:
            if variable.owner == owner:
                return variable._replace(version=variable.version + 1)
            is_unset = move.kind == "begin" and variable.owner != INPUTS and not variable.version
            return None if is_unset else variable

        if move.kind == "begin" or any(v.owner == owner for f in facts for v in variables(f)):
            facts = conjuncts(all_of(substitute(fact, earlier) for fact in facts))
        if facts == later:
            return facts
        self._questions += 1
        groups = components(facts)
        if any(self.empty.solver.refute(g, thorough=thorough) is not None for g in groups):
            return None
        return tuple(_still_relevant(groups))


def _still_relevant(groups: Sequence[_Facts]) -> Iterator[Term]:
    """Facts that speak only of later values say nothing about the way here."""
    for group in groups:
        if any(not variable.version for fact in group for variable in variables(fact)):
            yield from (f for f in group if all(v.version <= _MAX_VERSION for v in variables(f)))
