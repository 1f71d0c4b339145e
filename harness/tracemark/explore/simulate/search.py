"""The search: attempts at each aim in turn, until all are achieved or given up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from tracemark._support.values import JsonObject
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.recording import Recorder, Recording
from tracemark.explore.simulate.aims import Aim, Aims
from tracemark.explore.simulate.breaches import invariant_aims
from tracemark.explore.simulate.chart import Chart
from tracemark.explore.simulate.findings import EXPLAINED, Failure
from tracemark.explore.simulate.invariants import Invariant
from tracemark.explore.simulate.ledger import Ledger
from tracemark.explore.simulate.lines import route_to
from tracemark.explore.simulate.loops import step_limit_aims
from tracemark.explore.simulate.playing import Player, tool_name
from tracemark.explore.simulate.walk import Walk
from tracemark.ir.faults import LineOf
from tracemark.ir.models import Workflow
from tracemark.reference.options import RunOptions

# By default an aim gets the most attempts, or fewer where that would pass the usual total.
_MOST_ATTEMPTS = 24
_FEWEST_ATTEMPTS = 4
_USUAL_TOTAL = 2000
_SHORTER_TRIES = 10


class Standing(NamedTuple):
    invariant: Invariant
    status: Literal["held", "breached", "not exercised"]
    runs: int


@dataclass(frozen=True)
class Simulation:
    """`findings` are faults of the workflow. `untried` counts the aims that `runs` cut off."""

    coverage: Coverage
    findings: list[Failure]
    explained: list[Failure]
    invariants: list[Standing]
    covering: list[tuple[str, Recording]]
    seed: int
    max_steps: int
    attempts: int
    untried: int

    def exit_status(self) -> int:
        """A search that was cut short and found nothing has not shown that all is well."""
        return 1 if self.findings else 2 if self.untried else 0


def simulate(
    workflow: Workflow,
    invariants: Sequence[Invariant] = (),
    *,
    seed: int = 0,
    runs: int | None = None,
    max_steps: int | None = None,
    after_run: Callable[[Coverage], object] = lambda coverage: None,
    line_of: LineOf = lambda *route: None,
) -> Simulation:
    """Explore `workflow`, planning at most `runs` runs. The same seed gives the same result."""
    search = _Search(workflow, invariants, seed, runs, max_steps, after_run)
    aims, ledger = search.aims, search.ledger
    breaches = [aim for rule in invariants for aim in invariant_aims(aims, rule)]
    search.pursue([*aims.of_stages(search.limit), *breaches], share=0.75)
    search.pursue(step_limit_aims(aims, ledger.coverage.hits, search.limit), share=1)

    def standing(rule: Invariant) -> Standing:
        count = ledger.exercised[rule]
        if rule in ledger.breaches:
            return Standing(rule, "breached", count)
        return Standing(rule, "held" if count else "not exercised", count)

    failures = ledger.failures()
    return Simulation(
        ledger.coverage,
        [
            failure._replace(line=line_of(*route_to(failure.cause, workflow)))
            for failure in failures
            if failure.cause.kind not in EXPLAINED
        ],
        [failure for failure in failures if failure.cause.kind in EXPLAINED],
        list(map(standing, invariants)),
        [(kept.title, kept.run) for kept in ledger.covering()],
        seed,
        search.limit,
        search.attempts,
        search.untried,
    )


class _Search:
    def __init__(
        self,
        workflow: Workflow,
        invariants: Sequence[Invariant],
        seed: int,
        runs: int | None,
        max_steps: int | None,
        after_run: Callable[[Coverage], object],
    ) -> None:
        self._after_run = after_run
        self._chart, self._random, self._runs = Chart(workflow), Random(seed), runs
        self.limit = RunOptions().max_steps if max_steps is None else max_steps
        self.ledger = Ledger(self._chart, invariants)
        self.aims = Aims(self._chart, self.ledger.coverage)
        self.attempts = self.untried = 0
        base: JsonObject = {"workflow": {"ir": workflow.to_json()}}
        base |= {} if max_steps is None else {"options": {"max_steps": max_steps}}
        base |= {"inputs": {}} if workflow.inputs else {}
        tools = {tool_name(name): {"capability": name} for name in workflow.capabilities}
        self._recorder = Recorder(base | ({"tools": tools} if tools else {}))

    def pursue(self, aims: Iterable[Aim], share: float) -> None:
        """Later rounds stop at `share` of the runs asked for, which leaves some for other aims."""
        waiting, start = list(aims), self.attempts
        while True:
            waiting = [aim for aim in waiting if self._is_open(aim)]
            before = self.attempts
            for aim in waiting:
                if aim.stage not in self.aims.routes or not self._is_open(aim):
                    continue
                if self._runs is not None:
                    allowed = self.attempts < self._runs * (share if aim.attempts else 1)
                else:
                    is_cheap = self.attempts - start < _USUAL_TOTAL
                    allowed = aim.attempts < (_MOST_ATTEMPTS if is_cheap else _FEWEST_ATTEMPTS)
                if allowed:
                    self._attempt(aim)
            if self.attempts == before:
                break
        self.untried += sum(not aim.attempts and aim.stage in self.aims.routes for aim in waiting)

    def _is_open(self, aim: Aim) -> bool:
        return aim.key not in self.ledger.achieved and aim.attempts != aim.max_attempts

    def _attempt(self, aim: Aim) -> None:
        if not (walk := self._plan(aim)):
            return
        is_fault = self._play(aim, walk)
        if not aim.needs_proof:
            self.ledger.achieved.add(aim.key)
        if is_fault and aim.then == "ends":
            self._shorten(aim, len(walk.visits))

    def _shorten(self, aim: Aim, visits: int) -> None:
        for _ in range(_SHORTER_TRIES):
            if (
                not self._chart.depth[aim.stage] + 1 < visits <= self.limit
                or self.attempts == self._runs
            ):
                return
            if (walk := self._plan(aim)) and len(walk.visits) < visits:
                visits = len(walk.visits)
                self._play(aim, walk)

    def _plan(self, aim: Aim) -> Walk | None:
        walk = Walk(self._chart, self._random, aim.attempts, self.limit)
        aim.attempts += 1
        self.attempts += 1
        return walk if aim.plan(walk) else None

    def _play(self, aim: Aim, walk: Walk) -> bool:
        if aim.then != "ends":
            walk.finish(self.ledger.coverage.hits if aim.then == "explores" else None)
        # Whether a loop can be left was judged on the values as they are.
        if len(walk.visits) <= self.limit:
            walk.simplify()
        run = self._recorder.run(Player(walk), walk.inputs.given())
        route = [visit.edge for visit in walk.visits if visit.edge]
        arrivals = (event["to"] for event in run.events if event["kind"] == "transition_selected")
        routes = self.aims.routes
        for steps, stage in enumerate(arrivals, 1):
            is_planned = steps <= len(route) and route[steps - 1].to == stage
            if stage not in routes or (is_planned and steps < len(routes[stage])):
                routes[stage] = route[:steps]
        is_fault = self.ledger.add(run, walk, aim.title)
        self._after_run(self.ledger.coverage)
        return is_fault
