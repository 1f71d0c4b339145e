"""A workflow as a graph of moves. It mirrors `reference.machine` and `reference.policies`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from tracemark.errors import InputError
from tracemark.explore.coverage.measure import PolicyOutcome, Stage, Transition
from tracemark.explore.symbolic.conditions import Conditions, Outcome
from tracemark.explore.symbolic.graph import COMPLETED, FAILED, START, Graph, Location, Moment, Move
from tracemark.explore.symbolic.terms import (
    Formula,
    Operand,
    Variable,
    all_of,
    conjuncts,
    negate,
    operation,
)
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM, required_params
from tracemark.ir.flow import finish_order
from tracemark.ir.queries import model_capabilities
from tracemark.reference.expressions import INPUTS
from tracemark.reference.policies import approval_message

MAX_CALL_STEPS = 2000
_FALSE = conjuncts(False)
Types: TypeAlias = dict[str, dict[str, str]]


class At(NamedTuple):
    """A location: `before`, `inside` or `after` a stage, or at a `step` of a capability's call.

    An `exec` stage is `called` once its tool has answered.
    """

    stage: str
    point: str
    step: int = 0


class Request(NamedTuple):
    """A call that comes before its policies if `reached` holds and the tools on the way answer."""

    capability: str
    args: Mapping[str, Operand]
    reached: Formula


class _Step(NamedTuple):
    """Part of a call: `policy` is a `deny` to check, or the `before` that requires the call."""

    capability: str
    args: Mapping[str, Operand]
    policy: ir.Policy | None
    waiting: tuple[ir.Policy, ...]
    # The arguments fit the tool. If given, this step checks that and no more.
    fits: Formula | None = None
    is_last: bool = False
    # It does nothing, and marks the start of a call.
    is_first: bool = False


class WorkflowGraph(Graph):
    """The moves of a valid workflow. Raises `InputError` if its policies nest past the limit."""

    def __init__(self, workflow: ir.Workflow, *, has_base_dir: bool = False) -> None:
        self.workflow, self._has_base_dir = workflow, has_base_dir
        self.nodes = {node.id: node for node in workflow.nodes}
        self.types = scope_types(workflow)
        self._bits = {name: 1 << index for index, name in enumerate(self.nodes)}
        self._earlier = self._always_earlier()
        entry = workflow.workflow.entry
        begin = Move("begin", entry, START, At(entry, "before"))
        moves = (move for node in workflow.nodes for move in self._of_stage(node))
        super().__init__([begin, *(move for move in moves if move.constraints[-1:] != _FALSE)])

    def conditions(self, stage: str, *, after: bool = False) -> Conditions:
        """The translator for conditions that are evaluated within `stage`, or `after` it."""
        earlier = self._earlier[stage] | self._bits[stage] * after
        return Conditions(
            self.types,
            lambda name: bool(earlier & self._bits[name]),
            has_base_dir=self._has_base_dir,
        )

    def of_policy(self, stage: str, policy: ir.Policy, args: Mapping[str, Operand]) -> Conditions:
        """The translator for `policy`, when it judges a call with `args` in `stage`."""
        kinds = CATALOG.get(policy.trigger.capability, {})
        bound = {
            name: (args[arg.name], kinds[arg.name]) for name, arg in policy.trigger.bind.items()
        }
        return replace(self.conditions(stage), bound=bound)

    def outputs(self, stage: str) -> tuple[Variable, ...]:
        """The variables that `stage` assigns."""
        return tuple(Variable(stage, name, kind) for name, kind in self.types[stage].items())

    def guards(self, stage: str) -> list[tuple[ir.Transition, Outcome]]:
        """The transitions of `stage`, in the order in which they are tried."""
        edges = sorted(self.nodes[stage].transitions, key=lambda edge: edge.priority)
        return [(edge, self.conditions(stage, after=True).guard(edge.guard)) for edge in edges]

    def requests(self, call: Move) -> tuple[list[Request], Formula]:
        """A `call` and all that it requires, and when the policies let every one through."""
        found: list[Request] = []
        passes = all_of(call.constraints)
        for step in self._steps(call.stage, call.capability, call.args, ()):
            if step.is_first:
                found.append(Request(step.capability, step.args, passes))
            elif step.fits is not None:
                passes = all_of([passes, step.fits])
            elif step.policy and step.policy.condition:
                here = self.of_policy(call.stage, step.policy, step.args)
                passes = all_of([passes, here.test(step.policy.condition).false])
        return found, passes

    def _always_earlier(self) -> dict[str, int]:
        """For each stage, the set of those that complete on every way to it, as bits."""
        entry = self.workflow.workflow.entry
        targets = {name: [edge.to for edge in n.transitions] for name, n in self.nodes.items()}
        order = finish_order([entry], targets, set())[::-1]
        earlier, changed = dict.fromkeys(self.nodes, -1) | {entry: 0}, True
        while changed:
            changed = False
            for stage in order:
                for target in targets[stage]:
                    kept = earlier[target] & (earlier[stage] | self._bits[stage])
                    changed |= kept != earlier[target]
                    earlier[target] = kept
        return earlier

    def _of_stage(self, node: ir.Node) -> Iterator[Move]:
        stage, here = node.id, self.conditions(node.id)
        before, inside, after = (At(stage, point) for point in ("before", "inside", "after"))
        reads = [here.present(here.ref(read.ref)) for read in node.reads if not read.optional]
        start = Move("start", stage, before, inside, part=Stage(stage))
        yield replace(start, moments=(Moment("starts", stage),)).only_if(all_of(reads))
        for index, present in enumerate(reads):
            lacks = all_of([*reads[:index], negate(present)])
            yield Move("missing-read", stage, before, FAILED, conjuncts(lacks))

        ready: Location = inside
        if isinstance(call := node.execution, ir.ToolExecution):
            args = {name: here.value(arg) for name, arg in call.args.items()}
            fits = all_of(here.fits(arg, CATALOG[call.capability][n]) for n, arg in args.items())
            yield Move("wrong-argument", stage, inside, FAILED, conjuncts(negate(fits)))
            ready = At(stage, "called")
            first = Move("call", stage, inside, At(stage, call.capability), conjuncts(fits))
            yield from self._of_call(replace(first, capability=call.capability, args=args), ready)
        for capability in sorted(model_capabilities(node)):
            given = model_arguments(capability)
            first = Move("call", stage, inside, At(stage, capability), (), tuple(given.values()))
            yield from self._of_call(replace(first, capability=capability, args=given), inside)

        is_exit = stage in self.workflow.workflow.exits
        done = (Moment("done", stage), *[Moment("ends")] * is_exit)
        complete = Move("complete", stage, ready, COMPLETED if is_exit else after, moments=done)
        complete = replace(complete, assigns=self.outputs(stage))
        if flag := approval_output(node):
            answer = ir.RefExpr(ref=ir.OutputRef(node=stage, field=flag))
            approves = self.conditions(stage, after=True).test(answer).value
            yield replace(complete, moments=(Moment("done", CONFIRM), *done)).only_if(approves)
            complete = complete.only_if(negate(approves))
        yield complete
        if not is_exit:
            yield from self._of_transitions(stage, after)

    def _of_transitions(self, stage: str, after: At) -> Iterator[Move]:
        none: Formula = True
        for edge, outcome in self.guards(stage):
            part = Transition(stage, edge.to, edge.priority)
            taken = Move("transition", stage, after, At(edge.to, "before"), part=part)
            yield taken.only_if(all_of([none, outcome.true]))
            yield Move("error", stage, after, FAILED).only_if(all_of([none, outcome.fails]))
            none = all_of([none, outcome.false])
        yield Move("no-transition", stage, after, FAILED, conjuncts(none))

    def _of_call(self, call: Move, end: Location) -> Iterator[Move]:
        """A model is told of a denial or a failure and goes on. An `exec` stage fails."""
        yield call
        stage, is_exec = call.stage, end != call.source
        setback = FAILED if is_exec else end
        steps: list[_Step] = []
        for step in self._steps(stage, call.capability, call.args, ()):
            steps += [] if step.is_first else [step]
            if len(steps) > MAX_CALL_STEPS:
                raise InputError(
                    f"one call of {call.capability} passes the limit of {MAX_CALL_STEPS:,} "
                    "policy checks and required calls"
                )
        for index, (capability, args, policy, waiting, fits, is_last, _) in enumerate(steps):
            onward = At(stage, call.capability, index + 1) if index + 1 < len(steps) else end
            source = At(stage, call.capability, index)
            move = partial(Move, stage=stage, source=source, capability=capability, args=args)
            move = partial(move, policy=policy, waiting=waiting)
            if fits is not None:
                yield move(kind="assume", target=onward).only_if(fits)
                yield move(kind="unmet", target=FAILED).only_if(negate(fits))
            elif policy and policy.condition:
                test = self.of_policy(stage, policy, args).test(policy.condition)
                allows, denies = (PolicyOutcome(policy.id, word) for word in ("allows", "denies"))
                yield move(kind="allow", target=onward, part=allows).only_if(test.false)
                yield move(kind="deny", target=setback, part=denies).only_if(test.denies)
                yield move(kind="error", target=FAILED).only_if(test.fails)
            else:
                starts = (Moment("starts", capability),)
                done = Moment("done", capability, policy.trigger.capability if policy else "")
                # The answer to an `exec` stage's own question is the stage's output.
                answers = capability == CONFIRM and is_exec and not policy
                met = PolicyOutcome(policy.id, "met") if policy and is_last else None
                moments = starts if answers else (*starts, done)
                yield move(kind="tool", target=onward, part=met, moments=moments)
                if capability == CONFIRM and not answers:
                    refused = PolicyOutcome(policy.id, "refused") if policy else None
                    yield move(kind="refuse", target=setback, part=refused, moments=starts)
                yield move(kind="tool-fails", target=setback, moments=starts)

    def _steps(
        self,
        stage: str,
        capability: str,
        args: Mapping[str, Operand],
        waiting: tuple[ir.Policy, ...],
        is_last: bool = False,
    ) -> Iterator[_Step]:
        yield _Step(capability, args, None, waiting, is_first=True)
        policies = [p for p in self.workflow.policies if p.trigger.capability == capability]
        yield from (_Step(capability, args, p, waiting) for p in policies if p.condition)
        for policy in (p for p in policies if p.requires and all(p is not w for w in waiting)):
            here, calls = self.of_policy(stage, policy, args), policy.requires or []
            for number, needed in enumerate(calls, 1):
                given = {name: here.value(arg) for name, arg in needed.args.items()}
                if needed.capability == CONFIRM and not given:
                    given["message"] = _approval_message(capability, args)
                params = required_params(CATALOG[needed.capability])
                fits = all_of(n in given and here.fits(given[n], k) for n, k in params.items())
                if fits is not True:
                    yield _Step(needed.capability, given, policy, waiting, fits)
                if fits is False:
                    given = dict.fromkeys(params, "")
                inside = (*waiting, policy)
                yield from self._steps(
                    stage, needed.capability, given, inside, number == len(calls)
                )
        yield _Step(capability, args, waiting[-1] if waiting else None, waiting, is_last=is_last)


def ends_a_models_call(move: Move) -> bool:
    """Such a move leaves the run as it was before the call, so no way to a goal needs it.

    It is false in a graph that has locations of its own, such as one that follows an invariant.
    """
    return isinstance(move.target, At) and move.target.point == "inside" and move.kind != "start"


def scope_types(workflow: ir.Workflow) -> Types:
    """The type of each input and output, in the layout of a run's scope."""
    types = {n.id: {w.name: w.type + "?" * w.optional for w in n.writes} for n in workflow.nodes}
    return types | {INPUTS: {given.id: given.type for given in workflow.inputs}}


def approval_output(node: ir.Node) -> str | None:
    """The output that holds the user's answer, in a stage that only asks for approval."""
    asks = isinstance(node.execution, ir.ToolExecution) and node.execution.capability == CONFIRM
    return next((write.name for write in node.writes if asks and write.type == "bool"), None)


def model_arguments(capability: str) -> dict[str, Variable]:
    """The variables that hold a model's arguments for `capability`."""
    params = required_params(CATALOG[capability])
    return {name: Variable(f"{capability}()", name, kind) for name, kind in params.items()}


def _approval_message(capability: str, args: Mapping[str, Operand]) -> Operand:
    before, has_code, after = approval_message(capability, {"code": "\0"}).partition("\0")
    message = operation("concat", operation("concat", before, args.get("code")), after)
    return message if has_code else before
