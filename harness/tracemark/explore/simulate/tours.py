"""Ways to go on from a path: to the end of the run, round a loop, or by the longest route."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence

from tracemark.explore.symbolic.graph import COMPLETED, FAILED, START, STEP_COST, Location, Move
from tracemark.explore.symbolic.moves import At, WorkflowGraph
from tracemark.explore.symbolic.paths import SymbolicPath

_MAX_DEAD_ENDS = 100
# How often one tour makes the same move. Calls of all capabilities stay within the tool rounds.
_MAX_REPEATS = 3


def is_cut_off(path: SymbolicPath, limit: int) -> bool:
    """Whether the run now fails at the step limit."""
    return path.steps >= limit and path.move.kind == "transition"


def _extend(
    path: SymbolicPath, limit: int, choose: Callable[[SymbolicPath], Iterable[Move]]
) -> SymbolicPath:
    """Depth first, until the run ends. Failing that, the path up to the first dead end."""
    stack, dead_ends = [(path, iter(choose(path)))], list[SymbolicPath]()
    while stack and len(dead_ends) < _MAX_DEAD_ENDS:
        path, moves = stack[-1]
        if path.location in (COMPLETED, FAILED) or is_cut_off(path, limit):
            return path
        if (move := next(moves, None)) is None:
            dead_ends.append(stack.pop()[0])
        elif isinstance(longer := path.then(move), SymbolicPath):
            stack.append((longer, iter(choose(longer))))
    return dead_ends[0]


class Wanted:
    """The moves that tours should still make, each with the key of its goal."""

    def __init__(self, keys: dict[Move, Hashable]) -> None:
        self.keys = keys
        # By their source, and by the start of the call in which they lie.
        self._from: dict[Location, list[Move]] = defaultdict(list)
        self._in_call: dict[Location, list[Move]] = defaultdict(list)
        for move in keys:
            if isinstance(move.source, At) and move.target != FAILED:
                self._from[move.source].append(move)
                self._in_call[move.source._replace(step=0)].append(move)

    def at(self, location: Location, *, whole_call: bool = False) -> list[Move]:
        """Those that leave `location`, or any step of the call that starts there."""
        moves = (self._in_call if whole_call else self._from).get(location, ())
        return [move for move in moves if move in self.keys]

    def discard(self, moves: Iterable[Move]) -> None:
        """These are wanted no more."""
        for move in moves:
            self.keys.pop(move, None)


def finish(
    graph: WorkflowGraph, path: SymbolicPath, limit: int, wanted: Wanted | None = None
) -> SymbolicPath:
    """Go on to an exit, by way of as many `wanted` moves as the step limit leaves room for."""
    return _extend(path, limit, _Tour(graph, path.location, limit, wanted or Wanted({})).choose)


class _Tour:
    def __init__(self, graph: WorkflowGraph, first: Location, limit: int, wanted: Wanted) -> None:
        self._graph, self._limit, self._wanted = graph, limit, wanted
        self._made: Counter[Move] = Counter()
        self._tried: Counter[Move] = Counter()
        # How many lie ahead. Of equal ways the longer wins, since it gives more outputs.
        self._ahead = _longest(
            graph, first, lambda at, rest: len(wanted.at(at)) + rest + 1e-6 * bool(rest)
        )

    def _is_open(self, move: Move) -> bool:
        return not self._made[move] and self._tried[move] < 2 * _MAX_REPEATS

    def choose(self, path: SymbolicPath) -> Iterator[Move]:
        """The moves to try from the end of `path`, the best first."""
        self._made[path.move] += 1
        to_end, order = self._graph.to_end, self._graph.order
        room = (self._limit - path.steps + 1) * STEP_COST
        wanted = [move for move in self._wanted.at(path.location) if move.target in to_end]
        for move in sorted(wanted, key=lambda move: (move.kind != "assume", -to_end[move.target])):
            # One probe sets the values. Others come along only if those suit them.
            comes_along = move.kind == path.move.kind == "assume"
            if self._is_open(move) and to_end[move.target] < room:
                self._tried[move] += not comes_along
                if not comes_along or path.meets(move):
                    yield move

        def repeats(move: Move) -> int:
            """Only what begins another round is counted."""
            goes_back = move.kind == "transition" and order[move.target] < order[move.source]
            return self._made[move] if goes_back or _is_models_call(move) else 0

        def rank(move: Move) -> tuple[float, ...]:
            left = to_end.get(move.target, room)
            leads_on = left < room and order[move.target] > order[move.source]
            gain = self._ahead[move.target] if leads_on else 0
            is_setback = move.kind in ("deny", "refuse", "tool-fails")
            # A probe has decided what comes next, so the solver need not try the others.
            is_off = path.move.kind == "assume" and not path.meets(move)
            return is_off, not _is_models_call(move), is_setback, repeats(move), -gain, left

        moves = self._graph.leaving[path.location]
        for move in sorted(moves, key=rank) if len(moves) > 1 else moves:
            is_spent = repeats(move) >= _MAX_REPEATS
            if _is_models_call(move):
                is_spent |= not any(
                    map(self._is_open, self._wanted.at(move.target, whole_call=True))
                )
            if move.target != FAILED and not is_spent:
                yield move


def _is_models_call(move: Move) -> bool:
    return move.kind == "call" and bool(move.assigns)


def stay(
    graph: WorkflowGraph, path: SymbolicPath, limit: int, stages: Collection[str]
) -> SymbolicPath:
    """Go round among `stages`, up to the step limit if that can be done."""

    def choose(path: SymbolicPath) -> list[Move]:
        moves = [
            m for m in _plain(graph, path) if isinstance(m.target, At) and m.target.stage in stages
        ]
        return sorted(moves, key=lambda move: graph.order[move.target])

    return _extend(path, limit, choose)


def longest_route(graph: WorkflowGraph, empty: SymbolicPath, limit: int) -> SymbolicPath:
    """Try to pass the step limit without repeating a stage."""
    order = graph.order
    steps = _longest(
        graph, START, lambda at, rest: rest + (isinstance(at, At) and at.point == "before")
    )

    def choose(path: SymbolicPath) -> list[Move]:
        onward = (m for m in _plain(graph, path) if order[m.target] > order[m.source])
        moves = [
            move
            for move in onward
            if path.steps + (move.kind == "start") + steps[move.target] > limit
        ]
        return sorted(moves, key=lambda move: -steps[move.target])

    return _extend(empty, limit, choose) if steps[START] > limit else empty


def _plain(graph: WorkflowGraph, path: SymbolicPath) -> Sequence[Move]:
    """The moves from here in which a model calls nothing, and nothing fails."""
    return [
        move
        for move in graph.leaving[path.location]
        if move.target != FAILED and not _is_models_call(move)
    ]


def _longest(
    graph: WorkflowGraph, first: Location, worth: Callable[[Location, float], float]
) -> dict[Location, float]:
    """For each location from `first` on, `worth` of it and of its best way on with no loop."""
    seen = {first}
    for location in (reached := [first]):
        for move in graph.leaving[location]:
            if move.target not in seen:
                seen.add(move.target)
                reached.append(move.target)
    best: dict[Location, float] = {}
    for location in sorted(reached, key=graph.order.__getitem__, reverse=True):
        onward = (best.get(move.target, 0) for move in graph.leaving[location])
        best[location] = worth(location, max(onward, default=0))
    return best
