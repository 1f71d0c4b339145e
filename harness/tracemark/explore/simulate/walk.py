"""A run being planned. Until it is played, a later guard can still change an earlier value."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random

from tracemark._support.values import JsonObject
from tracemark.explore.coverage.measure import Part
from tracemark.explore.simulate.chart import Chart, Edge, Place, Step
from tracemark.explore.simulate.conditions import ARGS, Condition, Demand, has_type, has_value
from tracemark.explore.simulate.solver import solve
from tracemark.explore.simulate.unknowns import FOLDER, Fields, Unknown
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.reference.expressions import INPUTS, locate

NOTHING: frozenset[str] = frozenset()
_REPEATS = 3


@dataclass(slots=True)
class Visit:
    place: Place
    outputs: Fields
    # The edge that led here, and the outputs that this visit replaces.
    edge: Edge | None = None
    replaced: Fields | None = None
    # The arguments of an `exec` stage, or the calls of a model.
    calls: list[tuple[str, Fields]] = field(default_factory=list)
    lacks_a_read: bool = False
    passed: bool = False
    # The `before` policy whose approval is refused.
    refuses: str = ""
    # A reply or a result that stands in for every good one.
    fault: JsonObject | None = None


class Walk:
    """`attempt` counts the earlier walks for the same aim: later ones stray more and try harder."""

    def __init__(self, chart: Chart, random: Random, attempt: int, limit: int) -> None:
        self.chart, self.random, self.attempt, self.limit = chart, random, attempt, limit
        self.patience = min(5 + attempt, 20)
        # Whether the user says no wherever a stage asks for approval.
        self.declining = False
        # The stages of a loop from which no way out was found.
        self.trap = NOTHING
        self.inputs = Fields.free(chart.inputs)
        for unknown in self.inputs.unknowns.values():
            unknown.is_input = True
            if unknown.kind == "path":
                unknown.value = unknown.plain = FOLDER
        self.visits: list[Visit] = []
        self._scope = {INPUTS: self.inputs}
        self._demands: list[tuple[Demand, list[Unknown]]] = []
        self._reserved: dict[str, Fields] = {}
        self._unvisited: Collection[str] | None = None
        self._arrive(chart.entry, None)

    @property
    def here(self) -> Visit:
        return self.visits[-1]

    @property
    def stage(self) -> str:
        return self.visits[-1].place.id

    def has_visited(self, stage: str) -> bool:
        if (
            stage not in self._scope
            and self._unvisited is not None
            and stage not in self._unvisited
        ):
            self._scope[stage] = Fields.free(self.chart.places[stage].outputs)
        return stage in self._scope

    def _fields(self, owner: str) -> Fields:
        if self.has_visited(owner):
            return self._scope[owner]
        return Fields.absent(self.chart.places[owner].outputs)

    def require(self, conditions: Iterable[Condition], args: Fields | None = None) -> bool:
        """Make the conditions hold here, along with all earlier ones, or change nothing."""
        start = len(self._demands)
        for condition in conditions:
            scope = {
                owner: args if args and owner == ARGS else self._fields(owner)
                for owner, _ in condition.keys
            }
            demand = Demand(condition, scope)
            unknowns = demand.unknowns(condition)
            for unknown in unknowns:
                unknown.demands.append(demand)
            self._demands.append((demand, unknowns))
        if solve((demand for demand, _ in self._demands[start:]), self.random, self.patience):
            return True
        self.undo((len(self.visits), start))
        return False

    def mark(self) -> tuple[int, int]:
        return len(self.visits), len(self._demands)

    def undo(self, mark: tuple[int, int]) -> None:
        while len(self._demands) > mark[1]:
            for unknown in self._demands.pop()[1]:
                unknown.demands.pop()
        while len(self.visits) > mark[0]:
            visit = self.visits.pop()
            if visit.replaced:
                self._scope[visit.place.id] = visit.replaced
            else:
                del self._scope[visit.place.id]

    def _arrive(self, stage: str, edge: Edge | None) -> None:
        place, replaced = self.chart.places[stage], self._scope.get(stage)
        outputs = (None if replaced else self._reserved.get(stage)) or Fields.free(place.outputs)
        visit = Visit(place, outputs, edge, replaced)
        visit.lacks_a_read = not all(map(self.has_visited, place.needs))
        if place.exec:
            args = {name: self._argument(arg) for name, arg in place.exec.args.items()}
            visit.calls.append((place.exec.capability, Fields(args)))
        self._scope[stage] = outputs
        self.visits.append(visit)

    def _argument(self, arg: ir.Expr) -> Unknown:
        if isinstance(arg, ir.LiteralExpr):
            return Unknown(arg.type, arg.value, fixed=True)
        assert isinstance(arg, ir.RefExpr)
        owner, name = locate(arg.ref)
        return self._fields(owner).unknowns[name]

    def call(self, capability: str, stop: int | None = None) -> Step | None:
        """Make this stage call `capability` and get as far as step `stop`, or else all the way."""
        visit, params = self.here, required_params(CATALOG[capability])
        if visit.lacks_a_read:
            return None
        if not visit.place.exec:
            visit.calls.append((capability, Fields.free(params)))
        args = visit.calls[-1][1]
        if not self.require((has_type((ARGS, name), kind) for name, kind in params.items()), args):
            return None
        for index, step in enumerate(self.chart.steps(capability, args, self.inputs)):
            if index == stop:
                break
            if step.kind == "impossible":
                return None
            if step.kind == "deny" and not self.require([self.chart.test(step).false], step.args):
                return None
        return step

    def passes(self) -> bool:
        """Make this stage complete."""
        visit, place = self.here, self.here.place
        if not visit.passed and not visit.lacks_a_read:
            visit.passed = not place.exec or self.call(place.exec.capability) is not None
        if visit.passed and self.declining and place.approval:
            return self.require([has_value((place.id, place.approval), False)])
        return visit.passed

    def take(self, edge: Edge) -> bool:
        if len(self.visits) > self.limit or not (self.passes() and self.require(edge.conditions)):
            return False
        self._arrive(edge.to, edge)
        return True

    def take_first(self, edges: Iterable[Edge], goals: Collection[str] = ()) -> Edge | None:
        """Take the first edge that can be taken, to one of `goals` or to a stage that completes."""
        if not self.passes():
            return None
        mark = self.mark()
        for edge in edges:
            if self.take(edge) and (edge.to in goals or self.passes()):
                return edge
            self.undo(mark)
        return None

    def follow(self, route: Sequence[Edge]) -> bool:
        return all(map(self.take, route))

    def travel(
        self, goals: frozenset[str], avoid: frozenset[str] = NOTHING, *, moving: bool = False
    ) -> bool:
        """Get to one of `goals` by a short route. With `moving`, take one step at least."""
        distance = self.chart.distances(goals, avoid)
        noise = self.random.choice((0.5, 2, 6)) if self.attempt > 1 else 0
        taken: Counter[Edge] = Counter()
        while moving or self.stage not in goals:
            moving = False
            edges = [e for e in self.here.place.edges if e.to in distance and taken[e] < _REPEATS]
            if len(edges) > 1:
                edges.sort(
                    key=lambda e: distance[e.to] + 4 * taken[e] + noise * self.random.random()
                )
            if not (edge := self.take_first(edges, goals)):
                return False
            taken[edge] += 1
        return len(self.visits) <= self.limit

    def finish(self, reached: Collection[Part] | None = None) -> None:
        """Head for an exit; given `reached`, by way of the transitions that it lacks."""
        distance = self.chart.distances(self.chart.exits, NOTHING)
        taken = Counter(visit.edge for visit in self.visits)

        def rank(edge: Edge) -> tuple[int, int]:
            fits = len(self.visits) + distance[edge.to] < self.limit
            if reached is not None and fits and not taken[edge] and edge.part not in reached:
                return -1, -distance[edge.to]
            return 0, distance[edge.to] + 4 * taken[edge]

        while self.stage not in self.chart.exits:
            edges = [edge for edge in self.here.place.edges if taken[edge] < 2 * _REPEATS]
            if not (edge := self.take_first(sorted(edges, key=rank))):
                return
            taken[edge] += 1
        self.passes()

    def rehearse(self, stage: str, act: Callable[["Walk"], bool], avoid: frozenset[str]) -> bool:
        """Try `act` as if at `stage`, with all stages but `avoid` behind.

        What it demands stays, and steers the route there. On every other attempt that goes for
        the stages' outputs as well as for the inputs.
        """
        visits, scope = self.visits, self._scope
        self.visits, self._scope, self._unvisited = [], {INPUTS: self.inputs}, avoid
        self._arrive(stage, None)
        done = act(self)
        if self.attempt % 4 < 2:
            rehearsed = {visit.place.id for visit in self.visits}
            self._reserved = {s: f for s, f in self._scope.items() if s not in rehearsed}
        self.visits, self._scope, self._unvisited = visits, scope, None
        if entry := self._reserved.get(self.chart.entry):
            self._scope[self.chart.entry] = visits[0].outputs = entry
        return done

    def better_skipped(
        self, stage: str, act: Callable[["Walk"], bool], others: list[str]
    ) -> list[str]:
        """Those of `others` whose outputs `act`, tried at `stage`, wants to be absent."""
        trial = Walk(self.chart, self.random, self.attempt, self.limit)
        trial._scope, trial._unvisited = {INPUTS: trial.inputs}, NOTHING
        outputs = {other: trial._fields(other).unknowns.values() for other in others}
        for unknown in (unknown for unknowns in outputs.values() for unknown in unknowns):
            unknown.kind = unknown.kind.removesuffix("?") + "?"
        trial._arrive(stage, None)
        act(trial)
        return [
            other
            for other, unknowns in outputs.items()
            if any(u.value is None and u.plain is not None for u in unknowns)
        ]

    def _unknowns(self) -> list[Unknown]:
        outputs = (u for fields in self._scope.values() for u in fields.unknowns.values())
        demanded = (unknown for _, unknowns in self._demands for unknown in unknowns)
        return [u for u in dict.fromkeys([*demanded, *outputs]) if not u.fixed]

    @contextmanager
    def past_is_fixed(self) -> Iterator[None]:
        unknowns = self._unknowns()
        for unknown in unknowns:
            unknown.fixed = True
        yield
        for unknown in unknowns:
            unknown.fixed = False

    def simplify(self) -> None:
        """Give each value that the search moved, and that no longer matters, its plain form."""
        for unknown in self._unknowns():
            if (found := unknown.value) != unknown.plain:
                unknown.value = unknown.plain
                if any(demand.cost(demand.condition) for demand in unknown.demands):
                    unknown.value = found
