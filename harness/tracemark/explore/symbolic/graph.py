"""All that a run can do, as locations joined by moves."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeAlias

from tracemark._support.values import JsonObject
from tracemark.explore.coverage.measure import Part
from tracemark.explore.symbolic.terms import Formula, Operand, Term, Variable, conjuncts
from tracemark.ir import models as ir
from tracemark.ir.flow import finish_order

Location: TypeAlias = Hashable
START, COMPLETED, FAILED = "start", "completed", "failed"

# | Kind | The run |
# | --- | --- |
# | begin, start, complete, transition | begins; starts or completes a stage; takes a transition |
# | call, allow, deny | asks for a call; passes a `deny` policy; is denied by one |
# | tool, tool-fails, refuse | reaches a tool, which answers, fails, or does not approve |
# | missing-read, wrong-argument, no-transition | fails for that reason |
# | error | fails, since a condition cannot be evaluated |
# | unmet | fails, since a `before` policy cannot make its call |
# | fault | gets the reply or the result `Move.fault` |
# | assume | does nothing, and has values that meet the constraint |
Kind: TypeAlias = Literal[
    "begin", "start", "complete", "transition", "call", "allow", "deny", "tool", "tool-fails",
    "refuse", "missing-read", "wrong-argument", "no-transition", "error", "unmet", "fault",
    "assume",
]  # fmt: skip
STEP_COST = 10_000
# A path has as few steps as can be, and then as few calls and setbacks.
_COSTS = {"start": STEP_COST, "call": 1, "deny": 2, "refuse": 3, "tool-fails": 4}


class Moment(NamedTuple):
    """A stage or a call starts or is done, or the run ends well.

    An approval that a policy asked for is `only_for` the capability of that policy.
    """

    what: Literal["starts", "done", "ends"]
    name: str = ""
    only_for: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    """Gives the variables in `assigns` new values, after which each of `constraints` must hold."""

    kind: Kind
    stage: str
    source: Location
    target: Location
    constraints: tuple[Term, ...] = ()
    assigns: tuple[Variable, ...] = ()
    # What a run reaches by this move, and what it shows.
    part: Part | None = None
    moments: tuple[Moment, ...] = ()
    # Within a call: the innermost call's capability and arguments, and the policy that applies.
    capability: str = ""
    args: Mapping[str, Operand] = field(default_factory=dict)
    policy: ir.Policy | None = None
    # The `before` policies that wait for this call.
    waiting: tuple[ir.Policy, ...] = ()
    fault: JsonObject | None = None
    # The workflow's own move, if this one stands for it in another graph.
    origin: "Move | None" = None

    @property
    def cost(self) -> int:
        """Its share in the length of a path."""
        return _COSTS.get(self.kind, 0)

    def only_if(self, formula: Formula) -> "Move":
        """This move, with one more constraint."""
        return replace(self, constraints=(*self.constraints, *conjuncts(formula)))


def assume(stage: str, location: Location, formula: Formula) -> Move:
    """A move that any run at `location` can make if `formula` holds there."""
    return Move("assume", stage, location, location, conjuncts(formula))


class Graph:
    """Moves by their locations. Every run begins at `START`."""

    def __init__(self, moves: Iterable[Move]) -> None:
        self.moves = list(moves)
        self.leaving: dict[Location, list[Move]] = defaultdict(list)
        self.entering: dict[Location, list[Move]] = defaultdict(list)
        for move in self.moves:
            self.leaving[move.source].append(move)
            self.entering[move.target].append(move)

    @cached_property
    def from_start(self) -> dict[Location, int]:
        """The least cost of getting to each location, whatever the constraints say."""
        return _distances(START, self.leaving, attrgetter("target"))

    @cached_property
    def to_end(self) -> dict[Location, int]:
        """The least cost of completing the run from each location."""
        return _distances(COMPLETED, self.entering, attrgetter("source"))

    @cached_property
    def order(self) -> dict[Location, int]:
        """A number for each location, which grows along every move that closes no loop."""
        place = {move.source: index for index, move in enumerate(self.moves)}
        targets: Any = defaultdict(list)
        # Going first to what is written next makes the numbers follow the source where they can.
        for move in sorted(
            self.moves,
            key=lambda m: (place.get(m.target, -1) - place[m.source] - 1) % len(self.moves),
        ):
            targets[move.source].append(move.target)
        finished = finish_order([START], targets, set())
        return {at: index for index, at in enumerate(dict.fromkeys([*finished[::-1], FAILED]))}

    def remove(self, move: Move) -> None:
        """Drop a move that no run makes, so that no later search tries it."""
        if move not in (others := self.entering[move.target]):
            return
        others.remove(move)
        self.leaving[move.source].remove(move)
        self.__dict__.pop("to_end", None)
        cost = self.from_start
        if move.source in cost and not any(
            other.source in cost and cost[other.source] + other.cost == cost[move.target]
            for other in others
        ):
            del self.from_start


def _distances(
    first: Location, moves: Mapping[Location, Sequence[Move]], end: Callable[[Move], Location]
) -> dict[Location, int]:
    found: dict[Location, int] = {}
    order = count(1)
    queue: list[tuple[int, int, Location]] = [(0, 0, first)]
    while queue:
        cost, _, location = heapq.heappop(queue)
        if location not in found:
            found[location] = cost
            for move in moves.get(location, ()):
                heapq.heappush(queue, (cost + move.cost, next(order), end(move)))
    return found
