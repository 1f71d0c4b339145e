"""Changes that need no solver: inputs, and each stage's prompt, reads, outputs, tools and call."""

import json
from collections.abc import Iterator, Mapping

from tracemark._support.values import JsonObject, equal
from tracemark.explore.compare.changes import Change, Kind
from tracemark.ir import models as ir
from tracemark.ir.guard_text import guard_text
from tracemark.ir.queries import declared_outputs, declared_reads, model_capabilities


def workflow_changes(old: ir.Workflow, new: ir.Workflow) -> Iterator[Change]:
    """Those that belong to no stage."""
    if old.id != new.id:
        yield Change("workflow", "the workflow has another name", "", [old.id], [new.id])
    was, now = ({given.id: given.type for given in side.inputs} for side in (old, new))
    if was != now:
        yield Change("inputs", "the inputs differ", "", _fields(was), _fields(now), ("inputs",))
    if set(old.capabilities) != set(new.capabilities):
        needed = sorted(old.capabilities), sorted(new.capabilities)
        yield Change("workflow", "it needs tools for other capabilities", "", *needed)


def stage_changes(old: ir.Workflow, new: ir.Workflow) -> Iterator[Change]:
    """Those of each stage, in the order of the new workflow."""
    earlier = {node.id: node for node in old.nodes}
    for index, node in enumerate(new.nodes):
        if node.id in earlier:
            yield from _of_stage(earlier.pop(node.id), node, index)
        else:
            route, gain = ("nodes", index, "id"), _gain(node, set())
            yield Change("stage", f"{node.id} is new", node.id, (), _work(node), route, gain)
    for node in earlier.values():
        yield Change("stage", f"{node.id} is gone", node.id, _work(node))


def _of_stage(old: ir.Node, new: ir.Node, index: int) -> Iterator[Change]:
    def change(
        kind: Kind, words: str, was: list[str], now: list[str], key: str, widens: str = ""
    ) -> Change:
        route = ("nodes", index, key)
        return Change(kind, f"{new.id} {words}", new.id, was, now, route, widens)

    gain = _gain(new, _capabilities(old))
    is_model = old.execution.kind == new.execution.kind == "model"
    reads = declared_reads(old), declared_reads(new)
    if is_model:
        if old.prompt != new.prompt:
            yield change("prompt", "has another prompt", _work(old), _work(new), "prompt")
        if model_capabilities(old) != model_capabilities(new):
            offered = sorted(model_capabilities(old)), sorted(model_capabilities(new))
            yield change("tools", "offers other tools", *offered, "requires", gain)
    else:
        # No model sees these reads, so all that counts is which values must be there.
        reads = _needed(old), _needed(new)
        if not equal(_call(old), _call(new)):
            more = gain or _freed(old, new)
            yield change("exec", "makes another call", _work(old), _work(new), "execution", more)
            arguments = {text for node in (old, new) for text in _arguments(node).values()}
            reads = sorted(set(reads[0]) - arguments), sorted(set(reads[1]) - arguments)
    if reads[0] != reads[1]:
        is_order = sorted(reads[0]) == sorted(reads[1])
        words = "reads its values in another order" if is_order else "reads other values"
        yield change("reads", words, *reads, "reads")
    was, now = declared_outputs(old), declared_outputs(new)
    if was != now or (is_model and list(was) != list(now)):
        words = "gives its outputs in another order" if was == now else "has other outputs"
        wider = [name for name in now if name in was and _is_wider(was[name], now[name])]
        widens = f"{new.id} accepts more values for {', '.join(wider)}" if wider else ""
        yield change("outputs", words, _fields(was), _fields(now), "writes", widens)


def _fields(types: Mapping[str, str]) -> list[str]:
    return [f"{name}: {kind}" for name, kind in types.items()]


def _is_wider(was: str, now: str) -> bool:
    becomes_json = now.startswith("json") and not was.startswith("json")
    return becomes_json or (now.endswith("?") and not was.endswith("?"))


def _needed(node: ir.Node) -> list[str]:
    return sorted({read for read in declared_reads(node) if not read.endswith("?")})


def _capabilities(node: ir.Node) -> set[str]:
    call = node.execution
    return {call.capability} if isinstance(call, ir.ToolExecution) else model_capabilities(node)


def _gain(node: ir.Node, had: set[str]) -> str:
    gained = sorted(_capabilities(node) - had)
    return f"{node.id} can now call {', '.join(gained)}" if gained else ""


def _freed(old: ir.Node, new: ir.Node) -> str:
    """What was fixed in the call of `old`, and is open in `new`."""
    if not isinstance(call := old.execution, ir.ToolExecution):
        return ""
    if not isinstance(new.execution, ir.ToolExecution):
        is_kept = call.capability in model_capabilities(new)
        return f"the model of {new.id} now chooses its calls of {call.capability}" * is_kept
    names = [
        name
        for name, arg in new.execution.args.items()
        if _openness(arg) > _openness(call.args.get(name))
    ]
    return f"{new.id} passes more values as {', '.join(names)}" if names else ""


def _openness(arg: ir.Expr | None) -> int:
    """The author chooses a literal, the caller an input, and a model or a tool an output."""
    if not isinstance(arg, ir.RefExpr):
        return 0
    return 2 if isinstance(arg.ref, ir.OutputRef) else 1


def _call(node: ir.Node) -> JsonObject | None:
    """A literal's declared type is left out, since the tool gets the value alone."""
    if not isinstance(call := node.execution, ir.ToolExecution):
        return None
    args = {n: a.to_json() | {"type": None} for n, a in call.args.items()}
    return {"capability": call.capability, "args": args}


def _arguments(node: ir.Node) -> dict[str, str]:
    args = node.execution.args if isinstance(node.execution, ir.ToolExecution) else {}
    return {
        name: json.dumps(arg.value, ensure_ascii=False)
        if isinstance(arg, ir.LiteralExpr)
        else guard_text(ir.If(cond=arg), "")
        for name, arg in args.items()
    }


def _work(node: ir.Node) -> list[str]:
    """The prompt or the call, as lines."""
    if isinstance(call := node.execution, ir.ToolExecution):
        return [f"exec: {call.capability}({', '.join(_fields(_arguments(node)))})"]
    return node.prompt.split("\n")
