"""A simulation: each goal in turn is reached by a run, proved unreachable, or given up."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from tracemark.explore.coverage.measure import Coverage, Part, PolicyOutcome, Stage
from tracemark.explore.invariants import Breach, Invariant, check_trace
from tracemark.explore.recording import Recording
from tracemark.explore.simulate import tours
from tracemark.explore.simulate.boundaries import boundary_goals
from tracemark.explore.simulate.breaches import breaching_moves
from tracemark.explore.simulate.findings import EXPLAINED, Cause, Failure, path_of
from tracemark.explore.simulate.goals import Goal, coverage_goals, failure_goals
from tracemark.explore.simulate.lines import route_to
from tracemark.explore.simulate.loops import Loop, loops_among, possible_traps, transitions
from tracemark.explore.simulate.results import (
    InvariantResult,
    Kept,
    PartResult,
    Simulation,
    covering,
)
from tracemark.explore.simulate.unreachable import one_sided_policies, unreachable_routes
from tracemark.explore.symbolic.graph import COMPLETED, STEP_COST, Move
from tracemark.explore.symbolic.moves import WorkflowGraph
from tracemark.explore.symbolic.paths import SymbolicPath
from tracemark.explore.symbolic.replay import Replayer
from tracemark.explore.symbolic.search import Proved, Search, Unknown
from tracemark.ir.faults import LineOf
from tracemark.ir.models import Workflow
from tracemark.reference.options import RunOptions

_UNTRIED = Unknown("--runs ended the search")
_NOT_REPEATED = Unknown("the reference did not do what was planned")


def simulate(
    workflow: Workflow,
    invariants: Sequence[Invariant] = (),
    *,
    seed: int = 0,
    runs: int | None = None,
    max_steps: int | None = None,
    boundaries: bool = False,
    after_run: Callable[[Coverage], object] = lambda coverage: None,
    line_of: LineOf = lambda *route: None,
) -> Simulation:
    """Explore `workflow` in at most `runs` runs. The same arguments give the same result.

    `boundaries` adds the runs that a suite needs to notice small changes. `seed` picks other values
    where any will do. Raises `InputError` if the policies nest past the limit.
    """
    simulator = _Simulator(workflow, invariants, seed, runs, max_steps, after_run)
    simulator.cover(boundaries)
    for goal in failure_goals(simulator.graph):
        simulator.show_failure(goal)
    results = list(map(simulator.decide, invariants))
    simulator.try_loops()
    simulator.draw_conclusions()
    simulator.try_long_routes()
    failures = simulator.failures
    return Simulation(
        simulator.coverage,
        {part: simulator.result_of(part) for part in simulator.coverage.parts},
        [
            failure._replace(line=line_of(*route_to(failure.cause, workflow)))
            for failure in failures
            if failure.cause.kind not in EXPLAINED
        ],
        [failure for failure in failures if failure.cause.kind in EXPLAINED],
        simulator.undecided,
        [result._replace(runs=simulator.exercised[result.invariant]) for result in results],
        covering(simulator.kept),
        seed,
        simulator.limit,
        simulator.untried,
    )


class _Simulator:
    def __init__(
        self,
        workflow: Workflow,
        invariants: Sequence[Invariant],
        seed: int,
        runs: int | None,
        max_steps: int | None,
        after_run: Callable[[Coverage], object],
    ) -> None:
        self.graph, self.coverage = WorkflowGraph(workflow), Coverage(workflow)
        self.limit = RunOptions().max_steps if max_steps is None else max_steps
        self.failures: list[Failure] = []
        self.undecided: dict[str, str] = {}
        self.kept: list[Kept] = []
        self.exercised: Counter[Invariant] = Counter()
        self.untried = 0
        empty = SymbolicPath.empty(self.graph.conditions(workflow.workflow.entry).base, seed)
        self._search = Search(self.graph, empty, self.limit)
        self._replayer = Replayer(workflow, max_steps)
        self._invariants, self._runs, self._after_run = invariants, runs, after_run
        self._breaches: dict[Invariant, tuple[Breach, Recording]] = {}
        self._reached: set[Hashable] = set()
        self._unreached: dict[Hashable, Proved | Unknown] = {}
        self._has_completed = False

    def _steps_to(self, moves: Iterable[Move]) -> int:
        """The fewest steps that one of `moves` can take, by the graph alone."""
        costs = self.graph.from_start
        found = (costs[move.source] + move.cost for move in moves if move.source in costs)
        return min(found, default=0) // STEP_COST

    def _find(
        self, moves: Sequence[Move], search: Search | None = None
    ) -> SymbolicPath | Proved | Unknown:
        if self.coverage.runs == self._runs:
            self.untried += 1
            return _UNTRIED
        if search is None and self._steps_to(moves) > self.limit:
            return Proved() if all(map(self._search.is_impossible, moves)) else self._search.too_far
        return (search or self._search).find(moves)

    def _play(self, path: SymbolicPath) -> tuple[Recording, set[Part]]:
        run = self._replayer.run(path)
        parts = self.coverage.add(run.events)
        self._has_completed |= run.outcome.status == "completed"
        for rule in self._invariants:
            exercised, breach = check_trace(rule, self.graph.workflow, run.inputs, run.events)
            self.exercised[rule] += exercised
            known = self._breaches.get(rule)
            if breach and (not known or len(run.events) < len(known[1].events)):
                self._breaches[rule] = breach, run
        self._after_run(self.coverage)
        return run, parts

    def cover(self, boundaries: bool) -> None:
        """Each run heads for the nearest goal that is left, and takes in others on its way."""
        goals = coverage_goals(self.graph, self.coverage)
        if boundaries:
            goals |= {goal: goal for goal in boundary_goals(self.graph, self._search.empty.samples)}
        wanted = tours.Wanted({move: key for key, goal in goals.items() for move in goal.moves})
        for key, goal in sorted(goals.items(), key=lambda item: self._steps_to(item[1].moves)):
            if key in self._reached:
                continue
            found = self._find(goal.moves)
            if isinstance(found, SymbolicPath):
                self._keep(
                    goal.title, tours.finish(self.graph, found, self.limit, wanted), goals, wanted
                )
                found = _NOT_REPEATED
            if key not in self._reached:
                self._unreached[key] = found
            wanted.discard(goal.moves)
            for move in goal.moves if isinstance(found, Proved) else ():
                self.graph.remove(move)

    def _keep(
        self,
        title: str,
        path: SymbolicPath,
        goals: Mapping[Hashable, Goal],
        wanted: tours.Wanted,
    ) -> None:
        run, parts = self._play(path)
        moves = [step.move for step in path.history()][::-1]
        reached: set[Hashable] = {*parts}
        planned = [move.stage for move in moves if move.kind == "start"]
        if path_of(run)[: len(planned)] == planned:
            keys = (wanted.keys[move] for move in moves if move in wanted.keys)
            # The trace alone says which parts were reached.
            reached |= {key for key in keys if key not in self.coverage.parts}
        reached |= {("completes", e["stage"]) for e in run.events if e["kind"] == "stage_completed"}
        self.kept.append(Kept(title, run, reached))
        for key in reached - self._reached:
            wanted.discard(goals[key].moves)
        self._reached |= reached

    def result_of(self, part: Part) -> PartResult:
        """A run counts for more than a proof, so a fault of ours would never hide a run."""
        if self.coverage.hits[part]:
            return PartResult("reached")
        answer = self._unreached[part]
        return (
            PartResult("unknown", answer.reason)
            if isinstance(answer, Unknown)
            else PartResult("proved")
        )

    def show_failure(self, goal: Goal) -> None:
        """Note the shortest run that fails in the way of `goal`, if there is one."""
        cause = goal.cause
        assert cause is not None
        if self._steps_to(goal.moves) > self.limit:
            return
        found = self._find(goal.moves)
        if isinstance(found, SymbolicPath):
            run, cause = self._play(found)[0], cause._replace(stage=found.move.stage)
            message = run.outcome.message
            if run.outcome.error == goal.error:
                if cause.kind == "missing-read":
                    cause = cause._replace(summary=message.removeprefix("stage "))
                elif cause.kind == "before-never-met":
                    cause = cause._replace(
                        summary=f"`{cause.part}` can never be met: {message.rpartition(': ')[2]}"
                    )
                self.failures.append(Failure(cause, run))
                return
            found = _NOT_REPEATED
        if isinstance(found, Unknown) and cause.kind not in EXPLAINED and found != _UNTRIED:
            self.undecided[goal.title] = found.reason

    def decide(self, rule: Invariant) -> InvariantResult:
        """Prove `rule`, or note the shortest run that breaches it."""
        graph, moves = breaching_moves(self.graph, rule)
        found = self._find(moves, Search(graph, self._search.empty, self.limit))
        if isinstance(found, SymbolicPath):
            self._play(tours.finish(self.graph, found, self.limit))
            found = _NOT_REPEATED
        if rule in self._breaches:
            (stage, summary), run = self._breaches[rule]
            cause = Cause("invariant", stage, f'"{rule.name}" is breached: {summary}')
            self.failures.append(Failure(cause, run))
            return InvariantResult(rule, "breached", 0)
        if isinstance(found, Unknown):
            return InvariantResult(rule, "unknown", 0, found.reason)
        return InvariantResult(rule, "proved", 0)

    def _meets_the_limit(self, path: SymbolicPath, cause: Cause) -> bool:
        if not tours.is_cut_off(path, self.limit) or self.coverage.runs == self._runs:
            return False
        run = self._play(path)[0]
        if is_shown := run.outcome.error == "MaxStepsExceededError":
            self.failures.append(Failure(cause, run))
        return is_shown

    def try_loops(self) -> None:
        """Close each loop that can be closed, and let the model keep one going."""
        stages = [stage for stage in self.graph.nodes if self.coverage.hits[Stage(stage)]]
        loops = loops_among(self.graph, stages)
        for loop in loops:
            traps = possible_traps(self.graph, self._search.empty.solver, loop)
            any(self._closes(*trap) for trap in traps)
        any(map(self._persists, loops))

    def _closes(self, loop: Loop, entries: Sequence[Move]) -> bool:
        named = ", ".join(loop[:8]) + ", …" * (len(loop) > 8)
        cause = Cause(
            "step-limit", loop[0], f"the loop of {named} can be closed, so that no reply leaves it"
        )
        return isinstance(found := self._find(entries), SymbolicPath) and self._meets_the_limit(
            tours.stay(self.graph, found, self.limit, set(loop)), cause
        )

    def _persists(self, loop: Loop) -> bool:
        stages = set(loop)
        exits = [
            m for stage in loop for to, m in transitions(self.graph, stage) if to not in stages
        ]
        found = self._find(exits)
        if not isinstance(found, SymbolicPath) or not found.parent:
            return False
        cause = Cause("persistent-model", loop[0], "the model keeps a loop going")
        return self._meets_the_limit(
            tours.stay(self.graph, found.parent, self.limit, stages), cause
        )

    def try_long_routes(self) -> None:
        """Pass the step limit with no loop."""
        search, entry = self._search, self.graph.workflow.workflow.entry
        path = tours.longest_route(self.graph, search.empty, self.limit)
        summary = f"a route that repeats no stage needs more than {self.limit} steps"
        self._meets_the_limit(path, Cause("long-route", path.move.stage, summary))
        is_sound = all(failure.cause.kind in EXPLAINED for failure in self.failures)
        if (
            is_sound
            and not self._has_completed
            and self._find(self.graph.entering[COMPLETED]) == search.too_far
        ):
            self.failures.append(
                Failure(Cause("long-route", entry, "no run completes within the step limit"))
            )

    def draw_conclusions(self) -> None:
        """Note the findings that rest on proofs."""
        proved = {
            key
            for key, answer in self._unreached.items()
            if isinstance(answer, Proved)
            and key not in self._reached
            and key not in self.coverage.hits
        }
        denials = [move for move in self.graph.moves if move.kind == "deny"]
        blamed: set[str] = set()

        def blame(moves: list[Move], cause: Callable[[str, str], Cause]) -> None:
            found = self._find(moves) if moves else None
            if isinstance(found, SymbolicPath) and found.move.policy:
                blamed.add(found.move.policy.id)
                run = self._play(tours.finish(self.graph, found, self.limit))[0]
                self.failures.append(Failure(cause(found.move.stage, found.move.policy.id), run))

        for stage in (stage for stage in self.graph.nodes if ("completes", stage) in proved):
            blame(
                [move for move in denials if move.stage == stage],
                lambda stage, by: Cause(
                    "always-denied", stage, f"`{by}` stops {stage}, and no run gets past it", by
                ),
            )
        certain = {f.cause.part for f in self.failures if f.cause.kind == "before-never-met"}
        for policy in self.graph.workflow.policies:
            if PolicyOutcome(name := policy.id, "met") in proved and name not in certain:
                blame(
                    [move for move in denials if policy in move.waiting],
                    lambda stage, by, name=name: Cause(
                        "before-never-met",
                        stage,
                        f"`{name}` can never be met: `{by}` denies the call that it requires",
                        name,
                    ),  # type: ignore[misc]
                )
        self.failures[:] = [
            f for f in self.failures if f.cause.kind != "denial" or f.cause.part not in blamed
        ]
        solver = self._search.empty.solver
        self.failures += map(Failure, unreachable_routes(self.coverage, proved))
        self.failures += map(Failure, one_sided_policies(self.graph, solver, proved, blamed))
