"""A workflow as a simulation finds its way in it: edges, their conditions, and distances."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from tracemark.errors import InputError
from tracemark.explore.coverage.measure import Transition
from tracemark.explore.simulate.conditions import Condition, Test, Translator
from tracemark.explore.simulate.unknowns import Fields, Unknown
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM, required_params
from tracemark.ir.queries import model_capabilities
from tracemark.reference.expressions import INPUTS, Compiler, locate
from tracemark.reference.shapes import Shape

MAX_CALL_STEPS = 2000


@dataclass(frozen=True, slots=True, eq=False)
class Edge:
    """`earlier` says that no guard before this one holds."""

    part: Transition
    guard: ir.Guard
    test: Test
    earlier: tuple[Condition, ...]

    @property
    def to(self) -> str:
        return self.part.to

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (*self.earlier, self.test.true)


@dataclass(frozen=True, slots=True, eq=False)
class Place:
    """A stage. `needs` are the stages that it cannot do without, and `calls` its capabilities."""

    id: str
    outputs: dict[str, str]
    needs: list[str]
    exec: ir.ToolExecution | None
    calls: list[str]
    edges: list[Edge]

    @property
    def approval(self) -> str | None:
        """The output that holds the user's answer, in a stage that only asks for approval."""
        flags = (name for name, kind in self.outputs.items() if kind in ("bool", "bool?"))
        return next(flags, None) if self.exec and self.exec.capability == CONFIRM else None


class Step(NamedTuple):
    """On the way to a tool: a `deny` is checked, a call is made, or one cannot be made.

    `policy` is that `deny`, or the `before` that requires the call.
    """

    kind: Literal["deny", "call", "impossible"]
    capability: str
    args: Fields
    policy: ir.Policy | None


def policy_compiler(policy: ir.Policy, inputs: Mapping[str, str]) -> Compiler:
    params = CATALOG[policy.trigger.capability]
    bound = {name: (arg.name, params[arg.name]) for name, arg in policy.trigger.bind.items()}
    return Compiler({INPUTS: inputs}, bound)


class Chart:
    def __init__(self, workflow: ir.Workflow) -> None:
        self.workflow = workflow
        self.entry, self.exits = workflow.workflow.entry, frozenset(workflow.workflow.exits)
        self.inputs = {given.id: given.type for given in workflow.inputs}
        types = {
            node.id: {write.name: write.type + "?" * write.optional for write in node.writes}
            for node in workflow.nodes
        }
        self.compiler = Compiler(types | {INPUTS: self.inputs})
        self.places = {node.id: self._place(node, types[node.id]) for node in workflow.nodes}
        self._tests = {
            id(policy): self.translate(policy) for policy in workflow.policies if policy.condition
        }
        self.after = {name: [edge.to for edge in p.edges] for name, p in self.places.items()}
        self._before: dict[str, list[str]] = {name: [] for name in self.places}
        for name, targets in self.after.items():
            for target in targets:
                self._before[target].append(name)
        self.depth = spread([self.entry], self.after)
        self.distances = lru_cache(32)(self._distances)
        self.outline = lru_cache(None)(self._outline)

    def _place(self, node: ir.Node, outputs: dict[str, str]) -> Place:
        edges: list[Edge] = []
        earlier: tuple[Condition, ...] = ()
        for edge in sorted(node.transitions, key=lambda edge: edge.priority):
            test = Translator(self.compiler).guard(edge.guard)
            edges.append(
                Edge(Transition(node.id, edge.to, edge.priority), edge.guard, test, earlier)
            )
            earlier += (test.false,)
        call = node.execution if isinstance(node.execution, ir.ToolExecution) else None
        refs = [read.ref for read in node.reads if not read.optional]
        if call:
            required = required_params(CATALOG[call.capability])
            passed = (arg for name, arg in call.args.items() if name in required)
            refs += [arg.ref for arg in passed if isinstance(arg, ir.RefExpr)]
        needs = list(dict.fromkeys(ref.node for ref in refs if isinstance(ref, ir.OutputRef)))
        calls = [call.capability] if call else sorted(model_capabilities(node))
        return Place(node.id, outputs, needs, call, calls, edges)

    def translate(self, deny: ir.Policy) -> Test:
        assert deny.condition is not None
        return Translator(policy_compiler(deny, self.inputs)).test(deny.condition)

    def test(self, step: Step) -> Test:
        return self._tests[id(step.policy)]

    def _distances(self, targets: frozenset[str], avoid: frozenset[str]) -> dict[str, int]:
        """From each stage that leads to one of `targets` without passing one of `avoid`."""
        return spread(sorted(targets), self._before, avoid)

    def distances_to(self, stage: str) -> dict[str, int]:
        return self.distances(frozenset([stage]), frozenset())

    def _outline(self, capability: str) -> list[Step]:
        """The steps of any call of `capability`."""
        args = Fields.free(required_params(CATALOG[capability]))
        steps = list(
            islice(self.steps(capability, args, Fields.free(self.inputs)), MAX_CALL_STEPS + 1)
        )
        if len(steps) > MAX_CALL_STEPS:
            raise InputError(
                f"one call of {capability} passes the limit of {MAX_CALL_STEPS:,} policy checks "
                "and required calls",
                file=self.workflow.source.file,
            )
        return steps

    def steps(
        self, capability: str, args: Fields, inputs: Fields, running: tuple[ir.Policy, ...] = ()
    ) -> Iterator[Step]:
        """What a call meets if nothing stops it. The last step is the call itself."""
        policies = [p for p in self.workflow.policies if p.trigger.capability == capability]
        yield from (Step("deny", capability, args, p) for p in policies if p.condition)
        for policy in policies:
            for call in () if any(policy is p for p in running) else policy.requires or ():
                given = _forwarded(policy, call, args, inputs)
                if Shape(CATALOG[call.capability]).type_error(given.given()):
                    yield Step("impossible", call.capability, given, policy)
                yield from self.steps(call.capability, given, inputs, (*running, policy))
        yield Step("call", capability, args, running[-1] if running else None)


def _forwarded(policy: ir.Policy, call: ir.RequiredCall, args: Fields, inputs: Fields) -> Fields:
    given = Fields.absent(required_params(CATALOG[call.capability]))
    for name, value in call.args.items():
        if isinstance(value.ref, ir.BoundRef):
            given.unknowns[name] = args.unknowns[policy.trigger.bind[value.ref.name].name]
        else:
            given.unknowns[name] = inputs.unknowns[locate(value.ref)[1]]
    if call.capability == CONFIRM and not call.args:
        message = f"Allow {policy.trigger.capability}?"
        given.unknowns["message"] = Unknown("string", message, fixed=True)
    return given


def spread(
    starts: Iterable[str], neighbours: Mapping[str, list[str]], avoid: Collection[str] = ()
) -> dict[str, int]:
    """The fewest steps from `starts` to each stage, nearest first."""
    distance = dict.fromkeys(starts, 0)
    queue = list(distance)
    for stage in queue:
        for other in neighbours[stage]:
            if other not in distance and other not in avoid:
                distance[other] = distance[stage] + 1
                queue.append(other)
    return distance
