"""Small changes to a workflow's IR. Some of them do not compile."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tracemark._support.documents import Route
from tracemark._support.values import Json
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG
from tracemark.ir.guard_text import guard_text
from tracemark.ir.queries import declared_reads, model_capabilities
from tracemark.ir.web import SANDBOX

_OPERATORS: dict[str, tuple[Any, ...]] = {
    "gt": ("gte", "lt"),
    "gte": ("gt", "lte"),
    "lt": ("lte", "gt"),
    "lte": ("lt", "gte"),
    "add": ("sub",),
    "sub": ("add",),
    "mul": ("div",),
    "div": ("mul",),
}
_METHODS = {"eq": "starts_with", "starts_with": "contains", "contains": "eq"}
# The route within a node to what changes, the change in words, and the fields that it replaces.
_NodeEdit: TypeAlias = tuple[Route, str, dict[str, Any]]
Item = TypeVar("Item")


class Mutant(NamedTuple):
    """A changed workflow. `route` leads to the change in the original's IR.

    Only a run that starts `stage`, or checks the policy with the id `policy`, can tell.
    """

    summary: str
    route: Route
    workflow: ir.Workflow
    stage: str = ""
    policy: str = ""


def mutants(workflow: ir.Workflow, *, ids_follow_text: bool) -> Iterator[Mutant]:
    """Every mutant. With `ids_follow_text`, as in source, a changed policy gets another id."""
    policies, nodes = workflow.policies, workflow.nodes
    for index, policy in enumerate(policies):
        edits = [("is dropped", list[ir.Policy]())]
        for words, update in _of_policy(policy):
            update |= {"id": f"{policy.id} (changed)"} if ids_follow_text else {}
            edits.append((words, [replace(policy, **update)]))
        for words, instead in edits:
            changed = [*policies[:index], *instead, *policies[index + 1 :]]
            summary = f"the `{policy.kind}` of {policy.trigger.capability} {words}"
            mutant = replace(workflow, policies=changed)
            yield Mutant(summary, ("policies", index, "trigger"), mutant, policy=policy.id)
    for index, node in enumerate(nodes):
        work = _of_task(node, workflow) if node.execution.kind == "model" else _of_call(node)
        for route, words, update in (*work, *_of_outputs(node), *_of_transitions(node)):
            edited = [*nodes[:index], replace(node, **update), *nodes[index + 1 :]]
            mutant = replace(workflow, nodes=edited)
            yield Mutant(f"{node.id} {words}", ("nodes", index, *route), mutant, node.id)


def _of_policy(policy: ir.Policy) -> Iterator[tuple[str, dict[str, Any]]]:
    if policy.condition:
        for changed in _of_condition(policy.condition):
            yield f"tests `{_text(changed, '')}`", {"condition": changed}
    calls = policy.requires or []
    for index, call in enumerate(calls if len(calls) > 1 else ()):
        yield f"does without {call.capability}", {"requires": _without(calls, index)}
        if index:
            words = f"calls {call.capability} before {calls[index - 1].capability}"
            yield words, {"requires": _swapped(calls, index)}


def _of_task(node: ir.Node, workflow: ir.Workflow) -> Iterator[_NodeEdit]:
    yield ("prompt",), "has another prompt", {"prompt": "Do something else."}
    for index, (read, name) in enumerate(zip(node.reads, declared_reads(node), strict=True)):
        if read.origin != "implicit_entry_input":
            yield ("reads", index), f"does not read {name}", {"reads": _without(node.reads, index)}
    for index, needed in enumerate(node.requires):
        requires = _without(node.requires, index)
        yield ("requires", index), f"loses {needed.capability}", {"requires": requires}
    # One that the workflow lacks would be noticed at once, for want of a mock.
    for name in sorted(set(workflow.capabilities) - model_capabilities(node) - {SANDBOX})[:1]:
        requires = [*node.requires, ir.Requirement(capability=name)]
        yield ("id",), f"gains {name}", {"requires": requires}


def _of_call(node: ir.Node) -> Iterator[_NodeEdit]:
    call = node.execution
    assert isinstance(call, ir.ToolExecution)
    for name, arg in call.args.items():
        kind = CATALOG[call.capability][name].removesuffix("?")
        is_text = isinstance(arg, ir.LiteralExpr) and isinstance(arg.value, str)
        value: Json = f"{arg.value}x" if isinstance(arg, ir.LiteralExpr) and is_text else "changed"
        args = call.args | {name: ir.LiteralExpr(type=kind, value=value)}
        changed = replace(call, args=args)
        yield ("execution", "args", name), f"passes another {name}", {"execution": changed}


def _of_outputs(node: ir.Node) -> Iterator[_NodeEdit]:
    for index, write in enumerate(node.writes):
        updates: list[dict[str, Any]] = [{"optional": not write.optional}]
        updates += [{"type": "json"}] * (write.type != "json")
        for changed in (replace(write, **update) for update in updates):
            words = f"declares `{write.name}: {changed.type}{'?' * changed.optional}`"
            writes = [*node.writes[:index], changed, *node.writes[index + 1 :]]
            yield ("writes", index), words, {"writes": writes}


def _of_transitions(node: ir.Node) -> Iterator[_NodeEdit]:
    edges = sorted(node.transitions, key=lambda edge: edge.priority)

    def edit(edge: ir.Transition, words: str, changed: list[ir.Transition]) -> _NodeEdit:
        ranks = zip(changed, edges, strict=False)
        ranked = [replace(new, priority=old.priority) for new, old in ranks]
        return ("transitions", node.transitions.index(edge), "to"), words, {"transitions": ranked}

    for index, edge in enumerate(edges):
        if isinstance(edge.guard, ir.If):
            for cond in _of_condition(edge.guard.cond):
                changed = replace(edge, guard=ir.If(cond=cond))
                words = f"goes to {edge.to} if `{_text(cond, node.id)}`"
                yield edit(edge, words, [*edges[:index], changed, *edges[index + 1 :]])
        if len(edges) > 1:
            yield edit(edge, f"loses this transition to {edge.to}", _without(edges, index))
        if index and (earlier := edges[index - 1]).to != edge.to:
            crossed = [replace(e, to=o.to) for e, o in ((earlier, edge), (edge, earlier))]
            words = f"swaps the targets {earlier.to} and {edge.to}"
            yield edit(edge, words, [*edges[: index - 1], *crossed, *edges[index + 1 :]])
            if edge.guard.kind != "always":
                yield edit(edge, f"tries {edge.to} before {earlier.to}", _swapped(edges, index))


def _of_condition(expr: ir.Expr) -> Iterator[ir.Expr]:
    """`expr` with one change, at any depth."""
    match expr:
        case ir.Not():
            yield expr.expr
            yield from (ir.Not(expr=inner) for inner in _of_condition(expr.expr))
        case ir.And() | ir.Or():
            parts = expr.exprs
            yield ir.Or(exprs=parts) if expr.kind == "and" else ir.And(exprs=parts)
            for index, part in enumerate(parts):
                if len(parts) > 1:
                    yield replace(expr, exprs=_without(parts, index))
                for inner in _of_condition(part):
                    changed = [*parts[:index], inner, *parts[index + 1 :]]
                    yield replace(expr, exprs=changed)
        case ir.Compare() | ir.BinOp():
            yield from (replace(expr, op=op) for op in _OPERATORS[expr.op])
            yield from (replace(expr, left=inner) for inner in _of_operand(expr.left))
            yield from (replace(expr, right=inner) for inner in _of_operand(expr.right))
        case ir.MethodCall():
            yield replace(expr, method=_METHODS[expr.method])
            yield from (replace(expr, args=[inner]) for inner in _of_operand(expr.args[0]))
        case ir.RefExpr():
            yield ir.Not(expr=expr)
        case ir.LiteralExpr(value=str(text)):
            yield replace(expr, value=f"{text}x")
        case ir.LiteralExpr(value=int(number) | float(number), type="number"):
            yield from (replace(expr, value=number + step) for step in (1, -1))


def _of_operand(expr: ir.Expr) -> Iterable[ir.Expr]:
    return () if isinstance(expr, ir.RefExpr) else _of_condition(expr)


def _text(expr: ir.Expr, stage: str) -> str:
    return guard_text(ir.If(cond=expr), stage)


def _without(items: list[Item], index: int) -> list[Item]:
    return [*items[:index], *items[index + 1 :]]


def _swapped(items: list[Item], index: int) -> list[Item]:
    return [*items[: index - 1], items[index], items[index - 1], *items[index + 1 :]]
