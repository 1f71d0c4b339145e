"""What a simulation sets out to reach: each part of the workflow, and each way to fail."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

from tracemark._support.values import JsonObject
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.simulate.chart import Chart, Edge, Place, Step
from tracemark.explore.simulate.conditions import ARGS, Condition, has_type, negated
from tracemark.explore.simulate.walk import NOTHING, Walk
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM, required_params
from tracemark.reference.expressions import INPUTS

Act: TypeAlias = Callable[[Walk], bool]
# For each stage, the shortest route by which a run has got there.
Routes: TypeAlias = dict[str, Sequence[Edge]]


@dataclass(eq=False)
class Aim:
    """`plan` is tried once a run has got to `stage`, and until `key` is achieved by any aim.

    `then` says whether the run ends there, heads for an exit, or takes new transitions on the way.
    """

    title: str
    stage: str
    key: Hashable
    plan: Act
    then: Literal["ends", "exits", "explores"] = "ends"
    # What a run must show for the aim to be achieved, if being played is not enough.
    needs_proof: bool = False
    max_attempts: int | None = None
    attempts: int = 0


class Aims:
    def __init__(self, chart: Chart, coverage: Coverage) -> None:
        self.chart, self._coverage = chart, coverage
        self.routes: Routes = {chart.entry: ()}

    def at(
        self, stage: str, act: Act, reads: Iterable[Condition] = (), avoid: frozenset[str] = NOTHING
    ) -> Act:
        """Go to `stage` and `act`. Attempts vary which of the stages in `reads` come before."""
        needs = [name for name in self.chart.places[stage].needs if name not in avoid]
        owners = dict.fromkeys(owner for condition in reads for owner, _ in condition.keys)
        optional = [o for o in owners if o not in (stage, INPUTS, ARGS, self.chart.entry, *needs)]

        def plan(walk: Walk) -> bool:
            shares = {0: (0, 0), 1: (1, 0), 2: (0, 1)}.get(walk.attempt, (0.5, 0.3))
            draws = {name: walk.random.random() for name in optional}
            if optional and walk.attempt % 4 == 3:
                absent = walk.better_skipped(stage, act, optional)
                draws = {name: float(name in absent) for name in optional}
            via = [name for name, draw in draws.items() if draw < shares[0]]
            skipped = avoid | {name for name, draw in draws.items() if 1 - draw <= shares[1]}
            return (
                self.leads(stage, skipped)
                and walk.rehearse(stage, act, skipped)
                and self.go(walk, stage, via + needs * bool(walk.attempt), skipped)
                and act(walk)
            )

        return plan

    def leads(self, stage: str, avoid: frozenset[str]) -> bool:
        return not avoid or self.chart.entry in self.chart.distances(frozenset([stage]), avoid)

    def go(
        self, walk: Walk, stage: str, via: Sequence[str] = (), avoid: frozenset[str] = NOTHING
    ) -> bool:
        """From the entry to `stage`: by a route that is known to work, or by a new one."""
        depth, stops = self.chart.depth, [stage]
        if via or walk.attempt > 4:
            leading = self.chart.distances(frozenset(stops), avoid)
            if walk.attempt > 4 and walk.random.random() < 0.3:
                via = [*via, walk.random.choice(list(leading))]
            stops[:0] = sorted((s for s in via if s in leading), key=depth.__getitem__)
        known = self.routes.get(stops[0], ())
        is_shortest = len(known) == depth[stops[0]] and not walk.attempt
        if (is_shortest or walk.attempt % 2) and not any(e.part.stage in avoid for e in known):
            walk.follow(known)
        return all(
            walk.travel(frozenset([stop]), avoid)
            for stop in stops[:-1]
            if not walk.has_visited(stop)
        ) and (walk.stage == stage or walk.travel(frozenset([stage]), avoid))

    def of_stages(self, limit: int) -> Iterator[Aim]:
        for stage in (stage for stage, depth in self.chart.depth.items() if depth < limit):
            place = self.chart.places[stage]
            yield from self._of_transitions(place)
            completes = self.at(stage, Walk.passes)
            yield Aim(f"{stage} completes", stage, ("completes", stage), completes, "exits")
            yield from self._of_reads(place)
            for capability in place.calls:
                yield from self._of_call(place, capability)
            yield from self._of_faults(place)

    def _of_transitions(self, place: Place) -> Iterator[Aim]:
        for edge in place.edges:
            title = self._coverage.parts[edge.part]
            plan = self.at(place.id, partial(Walk.take, edge=edge), edge.conditions)
            yield Aim(title, place.id, edge.part, plan, "explores")
            if edge.test.fails:
                yield self._stop(f"{title} fails", place, (*edge.earlier, edge.test.fails))
        if place.edges and not any(isinstance(edge.guard, ir.Always) for edge in place.edges):
            none = [edge.test.false for edge in place.edges]
            yield self._stop(f"no transition of {place.id} matches", place, none)

    def _stop(self, title: str, place: Place, conditions: Sequence[Condition]) -> Aim:
        plan = self.at(
            place.id, lambda walk: walk.passes() and walk.require(conditions), conditions
        )
        return Aim(title, place.id, object(), plan)

    def _of_reads(self, place: Place) -> Iterator[Aim]:
        for producer in place.needs:
            if self.leads(place.id, avoid := frozenset([producer])):
                plan = self.at(place.id, lambda walk: walk.here.lacks_a_read, avoid=avoid)
                yield Aim(f"{place.id} runs without {producer}", place.id, object(), plan)
        if not place.exec:
            return
        for name, kind in required_params(CATALOG[place.exec.capability]).items():
            if isinstance(place.exec.args[name], ir.RefExpr):
                plan = self.at(place.id, partial(_misfits, name, kind))
                yield Aim(f"{place.id} has no {name}", place.id, object(), plan, max_attempts=8)

    def _of_call(self, place: Place, capability: str) -> Iterator[Aim]:
        """Each way for a call to end. One model stage and one `exec` stage show it for all."""

        def aim(title: str, index: int | None, ending: Callable[[Walk, Step], bool]) -> Aim:
            def act(walk: Walk) -> bool:
                step = walk.call(capability, index)
                return step is not None and ending(walk, step)

            key = (capability, index, ending, bool(place.exec))
            goes_on = not place.exec and (index is None or ending in (_denies, _refuses))
            plan = self.at(place.id, act)
            return Aim(f"{place.id}: {title}", place.id, key, plan, "exits" if goes_on else "ends")

        if not place.exec:
            yield aim(f"{capability} is called", None, _arrives)
        for index, step in enumerate(self.chart.outline(capability)):
            if step.policy is None:
                continue
            if step.kind == "impossible":
                yield aim(f"`{step.policy.id}` cannot be met", index, _arrives)
                return
            if step.kind == "deny":
                yield aim(f"`{step.policy.id}` denies a call", index, _denies)
                if self.chart.test(step).fails:
                    yield aim(f"`{step.policy.id}` fails", index, _fails)
            elif step.capability == CONFIRM:
                yield aim(f"`{step.policy.id}` is refused", index, _refuses)

    def _of_faults(self, place: Place) -> Iterator[Aim]:
        """Each kind of fault is injected once, since no stage can handle one."""
        faults: dict[str, JsonObject] = {
            "the model's provider fails": {"error": "unavailable"},
            "the model never gives a valid reply": {"text": "I cannot say."},
        }
        if place.exec:
            faults = {"a tool fails": {"error": "unavailable"}}
            if any(not kind.endswith("?") and kind != "json" for kind in place.outputs.values()):
                faults["a tool's result lacks an output"] = {"value": {}}
        for title, fault in faults.items():
            yield Aim(title, place.id, title, self.at(place.id, partial(_inject, fault)))


def _misfits(name: str, kind: str, walk: Walk) -> bool:
    type_error = negated(has_type((ARGS, name), kind))
    return not walk.here.lacks_a_read and walk.require([type_error], walk.here.calls[0][1])


def _inject(fault: JsonObject, walk: Walk) -> bool:
    walk.here.fault = fault
    return walk.passes()


def _arrives(walk: Walk, step: Step) -> bool:
    return True


def _denies(walk: Walk, step: Step) -> bool:
    return walk.require([walk.chart.test(step).true], step.args)


def _fails(walk: Walk, step: Step) -> bool:
    fails = walk.chart.test(step).fails
    return fails is not None and walk.require([fails], step.args)


def _refuses(walk: Walk, step: Step) -> bool:
    assert step.policy is not None
    walk.here.refuses = step.policy.id
    return True
