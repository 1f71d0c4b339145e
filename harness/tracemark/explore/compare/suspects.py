"""Routes and policies that are not written alike, each with the moves that would show a change."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from tracemark._support.values import equal
from tracemark.explore.compare.changes import Change
from tracemark.explore.compare.pair import (
    ALLOWS,
    DENIES,
    ENDS,
    ERROR,
    NO_MATCH,
    Decision,
    Pair,
    routes,
    verdicts,
)
from tracemark.explore.symbolic.graph import Move
from tracemark.explore.symbolic.moves import Request
from tracemark.explore.symbolic.terms import Formula, all_of, any_of, negate
from tracemark.ir import models as ir
from tracemark.ir.flow import finish_order
from tracemark.ir.guard_text import guard_text

_LEAVES = {ENDS: "ends the run", NO_MATCH: "has no transition", ERROR: "cannot evaluate a guard"}
_JUDGED = {
    ALLOWS: "are allowed that were not",
    DENIES: "are denied that were not",
    ERROR: "meet a condition that cannot be evaluated",
}
# A required call's capability, and where each of its arguments comes from.
_Required: TypeAlias = tuple[str, tuple[tuple[str, str, str], ...]]


class Suspect(NamedTuple):
    """`change` is real if a run makes one of `goals`.

    `alone` are the goals for a run of the new workflow that the old one need not make.
    """

    change: Change
    goals: Sequence[Move]
    alone: Sequence[Move]


def route_suspects(pair: Pair, old: ir.Workflow, new: ir.Workflow) -> Iterator[Suspect]:
    """One for each way out of a stage that the new workflow may take and the old one not."""
    if (was := old.workflow.entry) != (now := new.workflow.entry):
        starts = [move for move in pair.moves if (move.kind, move.stage) == ("start", now)]
        route = ("workflow", "entry")
        yield Suspect(
            Change("route", "runs start at another stage", now, [was], [now], route), (), starts
        )
    places = {node.id: index for index, node in enumerate(new.nodes)}
    for stage in pair.rerouted:
        before, after = routes(pair.old, stage), routes(pair.new, stage)
        ends = [move for move in pair.moves if (move.kind, move.stage) == ("complete", stage)]
        edges = [edge.to for edge in new.nodes[places[stage]].transitions]
        for way in after:
            if (formula := _only_now(before, after, way)) is False:
                continue
            place = ("transitions", edges.index(way), "to") if way in edges else ("id",)
            change = Change(
                "route",
                f"{stage} {_LEAVES.get(way, f'goes to {way}')} where it did not",
                stage,
                _transitions(old, stage),
                _transitions(new, stage),
                ("nodes", places[stage], *place),
                "" if way in _LEAVES else f"more runs get from {stage} to {way}",
            )
            goals = [move.only_if(formula) for move in ends]
            yield Suspect(change, goals, goals)


def policy_suspects(pair: Pair, old: ir.Workflow, new: ir.Workflow) -> Iterator[Suspect]:
    """By capability: one for each verdict that may be new, and one for other required calls."""
    for capability in dict.fromkeys(p.trigger.capability for p in (*new.policies, *old.policies)):
        denies = _policies(old, capability, "deny"), _policies(new, capability, "deny")
        written = ([replace(p, id="").to_json() for p in side] for side in denies)
        if not (equal(*written) and pair.has_same_base):
            for way, words in _JUDGED.items():
                change = _policy_change(new, f"calls of {capability} {words}", *denies)
                widens = f"more calls of {capability} get past its policies" * (way == ALLOWS)
                differs = partial(_new_verdict, pair, way)
                yield _at_calls(pair, capability, replace(change, widens=widens), differs)
        befores = _policies(old, capability, "before"), _policies(new, capability, "before")
        grouped = [list(map(_required, side)) for side in befores]
        was, now = ([call for calls in side for call in calls] for side in grouped)
        # A policy does not apply within its own calls, so in a circle the grouping counts.
        if was != now or (grouped[0] != grouped[1] and _requires_itself(new, capability)):
            change = _policy_change(new, f"{capability} requires other calls first", *befores)
            dropped = ", ".join(name for name, _ in Counter(was) - Counter(now))
            widens = dropped and f"{capability} no longer waits for that call of {dropped}"
            passes = partial(_both_allow, pair)
            yield _at_calls(pair, capability, replace(change, widens=widens), passes)


def _only_now(before: Decision, after: Decision, way: str) -> Formula:
    was = before.get(way, False)
    return was != after[way] and all_of([after[way], negate(was)])


def _new_verdict(pair: Pair, way: str, request: Request) -> Formula:
    before, after = (verdicts(g, request.capability, request.args) for g in (pair.old, pair.new))
    return _only_now(before, after, way)


def _both_allow(pair: Pair, request: Request) -> Formula:
    return all_of(
        verdicts(g, request.capability, request.args)[ALLOWS] for g in (pair.old, pair.new)
    )


def _at_calls(
    pair: Pair, capability: str, change: Change, differs: Callable[[Request], Formula]
) -> Suspect:
    goals, alone = [], []
    for call in (move for move in pair.moves if move.kind == "call"):
        for request in pair.new.requests(call)[0]:
            if request.capability != capability or (formula := differs(request)) is False:
                continue
            alone.append(call.only_if(all_of([request.reached, formula])))
            earlier = pair.old.requests(same)[0] if (same := pair.old_call(call)) else ()
            if reached := any_of(r.reached for r in earlier if r[:2] == request[:2]):
                goals.append(alone[-1].only_if(reached))
    return Suspect(change, goals, alone)


def _policies(workflow: ir.Workflow, capability: str, kind: str) -> list[ir.Policy]:
    return [p for p in workflow.policies if (p.trigger.capability, p.kind) == (capability, kind)]


def _policy_change(
    new: ir.Workflow, summary: str, before: Sequence[ir.Policy], after: Sequence[ir.Policy]
) -> Change:
    was, now = list(map(_policy_text, before)), list(map(_policy_text, after))
    edited = [p for p, text in zip(after, now, strict=True) if text not in was] or after
    route = ("policies", new.policies.index(edited[0]), "trigger") if edited else ()
    return Change("policy", summary, "", was, now, route)


def _policy_text(policy: ir.Policy) -> str:
    """An id is free text in IR, and may stay as it was when the policy changes."""
    head = f"{policy.kind} {policy.trigger.capability}({', '.join(policy.trigger.bind)})"
    if policy.condition:
        return f"{head} if {guard_text(ir.If(cond=policy.condition), '')}"
    calls = (
        call.capability
        + f"({', '.join(guard_text(ir.If(cond=arg), '') for arg in call.args.values())})"
        * bool(call.args)
        for call in policy.requires or ()
    )
    return f"{head} requires {', '.join(calls)}"


def _required(policy: ir.Policy) -> list[_Required]:
    def source(ref: ir.Ref) -> tuple[str, str]:
        assert not isinstance(ref, ir.OutputRef)
        return ref.kind, policy.trigger.bind[ref.name].name if ref.kind == "bound" else ref.name

    return [
        (call.capability, tuple(sorted((n, *source(arg.ref)) for n, arg in call.args.items())))
        for call in policy.requires or ()
    ]


def _requires_itself(workflow: ir.Workflow, capability: str) -> bool:
    needs: dict[str, list[str]] = {name: [] for name in workflow.capabilities}
    for policy in workflow.policies:
        needs[policy.trigger.capability] += [call.capability for call in policy.requires or ()]
    return capability in finish_order(needs[capability], needs, set())


def _transitions(workflow: ir.Workflow, stage: str) -> list[str]:
    if stage in workflow.workflow.exits:
        return ["@exit"]
    (node,) = (node for node in workflow.nodes if node.id == stage)
    edges = sorted(node.transitions, key=lambda edge: edge.priority)
    guards = ((guard_text(edge.guard, stage), edge.to) for edge in edges)
    return [f"transition {f'if {guard}' if guard else 'else'} => {to}" for guard, to in guards]
