"""Aims at the step limit.

A model that keeps a loop going although it could leave shows no fault in the workflow. A fault is
a route that is too long without any loop, or a loop that values already given have closed.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial

from tracemark.explore.coverage.measure import Part
from tracemark.explore.simulate.aims import Act, Aim, Aims
from tracemark.explore.simulate.chart import Chart, Edge, spread
from tracemark.explore.simulate.conditions import atoms
from tracemark.explore.simulate.obstacles import Obstacles
from tracemark.explore.simulate.walk import NOTHING, Walk
from tracemark.ir.flow import finish_order

PERSISTS = "the model keeps a loop going that it could leave"
_ESCAPES = 5
_ESCAPE_PATIENCE = 20
_WAYS_OUT = 16
# A run that gets past this many stages around a loop has left it.
_SURROUNDINGS = 24


def step_limit_aims(aims: Aims, reached: Collection[Part], limit: int) -> Iterator[Aim]:
    chart = aims.chart
    ahead = _longest_ahead(chart)
    if ahead[chart.entry] > limit:
        yield Aim("the longest route", chart.entry, object(), partial(_go_far, ahead))
    open_stages = _open_stages(chart, reached)
    for stage, depth in chart.depth.items():
        for edge in chart.places[stage].edges:
            if edge.part not in reached or chart.depth[edge.to] > depth:
                continue
            yield Aim(
                PERSISTS, stage, PERSISTS, aims.at(stage, partial(_persist, edge)), max_attempts=2
            )
            if not {stage, edge.to} & open_stages and edge.to in chart.distances_to(stage):
                loop = _Loop(chart, edge, open_stages)
                plan = partial(loop.plan, aims.at(stage, loop.close, loop.obstacles.atoms))
                yield Aim(f"the loop at {stage} never ends", stage, object(), plan)


def _longest_ahead(chart: Chart) -> dict[str, int]:
    """From each stage, the most stages on a route that takes no edge back."""
    ahead: dict[str, int] = {}
    for stage in finish_order([chart.entry], chart.after, set()):
        ahead[stage] = 1 + max((ahead.get(to, 0) for to in chart.after[stage]), default=0)
    return ahead


def _go_far(ahead: dict[str, int], walk: Walk) -> bool:
    while len(walk.visits) <= walk.limit:
        edges = [edge for edge in walk.here.place.edges if not walk.has_visited(edge.to)]
        edges.sort(key=lambda edge: walk.random.random() * walk.attempt - ahead[edge.to])
        if not walk.take_first(edges):
            return False
    return True


def _open_stages(chart: Chart, reached: Collection[Part]) -> set[str]:
    """The stages from which replies alone lead to an exit, whatever came before."""
    before: dict[str, list[str]] = {stage: [] for stage in chart.places}
    for stage, place in chart.places.items():
        for edge in place.edges:
            owners = {owner for condition in edge.conditions for owner, _ in condition.keys}
            if edge.part in reached and owners <= {stage}:
                before[edge.to].append(stage)
    return set(spread(chart.exits, before))


def _persist(edge: Edge, walk: Walk) -> bool:
    """Make sure that the run could still complete, and then go round until the step limit."""
    back = walk.chart.distances_to(edge.part.stage)
    if edge.to not in back or not walk.take(edge) or not walk.passes():
        return False
    with walk.past_is_fixed():
        mark = walk.mark()
        walk.finish()
        could_leave = walk.stage in walk.chart.exits and len(walk.visits) <= walk.limit
        walk.undo(mark)
        return could_leave and _go_round(walk, back, lambda e: (e is not edge, back[e.to]))


def _go_round(walk: Walk, stages: Collection[str], rank: Callable[[Edge], tuple[int, ...]]) -> bool:
    while len(walk.visits) <= walk.limit:
        edges = (edge for edge in walk.here.place.edges if edge.to in stages)
        if not walk.take_first(sorted(edges, key=rank)):
            return False
    return True


class _Loop:
    """The shortest loop through `edge`."""

    def __init__(self, chart: Chart, edge: Edge, open_stages: Collection[str]) -> None:
        self._chart, self._edge = chart, edge
        back = chart.distances_to(edge.part.stage)
        stages = [edge.to]
        while back[stages[-1]]:
            targets = (other.to for other in chart.places[stages[-1]].edges if other.to in back)
            stages.append(min(targets, key=back.__getitem__))
        self._stages = set(stages)
        around = spread(stages, chart.after, {*open_stages, *chart.after.keys() - back})
        inside = list(around)[: len(stages) + _SURROUNDINGS]
        edges = [other for stage in inside for other in chart.places[stage].edges]
        self._outside = frozenset(other.to for other in edges).difference(inside)
        ways_out = [
            e
            for e in edges
            if e.to in self._outside or (e.part.stage in self._stages and e.to not in self._stages)
        ]
        found = (a for e in ways_out[:_WAYS_OUT] for part in e.conditions for a in atoms(part))
        self.obstacles = Obstacles(list(dict.fromkeys(found)), self._stages)

    def plan(self, arrive: Act, walk: Walk) -> bool:
        if not arrive(walk):
            return False
        with walk.past_is_fixed():
            return _go_round(walk, walk.trap, lambda edge: ())

    def close(self, walk: Walk) -> bool:
        """Shut the ways out as far as values from outside the loop can, and look for one left."""
        if not walk.passes():
            return False
        for obstacle in self.obstacles.guess(walk.attempt):
            walk.require([obstacle])
        return walk.take(self._edge) and walk.passes() and self._is_trapped(walk)

    def _is_trapped(self, walk: Walk) -> bool:
        limit, patience, mark = walk.limit, walk.patience, walk.mark()
        walk.limit, walk.patience = limit + 8 * len(self._chart.places), _ESCAPE_PATIENCE
        seen = {walk.stage}
        with walk.past_is_fixed():
            for escape in range(_ESCAPES):
                escaped = self._escapes(walk, noise=2 * escape)
                seen.update(visit.place.id for visit in walk.visits[mark[0] :])
                walk.undo(mark)
                if escaped:
                    break
        walk.limit, walk.patience = limit, patience
        walk.trap = NOTHING if escaped else frozenset(seen)
        return not escaped

    def _escapes(self, walk: Walk, noise: float) -> bool:
        distance = self._chart.distances(self._outside, NOTHING)
        taken: Counter[Edge] = Counter()

        def rank(edge: Edge) -> float:
            return (
                distance[edge.to]
                and distance[edge.to] + 8 * taken[edge] + noise * walk.random.random()
            )

        while walk.stage not in self._outside:
            edges = [edge for edge in walk.here.place.edges if taken[edge] < 3]
            if not (edge := walk.take_first(sorted(edges, key=rank), self._outside)):
                return False
            taken[edge] += 1
        return True
