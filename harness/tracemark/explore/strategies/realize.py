"""A draft, fitted to its workflow and run on the reference, to a case.

A draft holds wishes rather than a script: `{"values": {...}, "flaw": NAME}` for the inputs and for
each reply, call and result. A value that no longer fits is replaced, and where wishes run out the
answer is plain and valid. So any part of a draft can be cut, and it still makes a case.
"""

import json
import keyword
from collections.abc import Iterator
from typing import TypeAlias

from tracemark._support.values import Json, JsonObject
from tracemark.explore.recording import Chooser, record
from tracemark.explore.strategies.corruptions import (
    APPROVAL_FLAWS,
    DELIVERY_FLAWS,
    FIELD_FLAWS,
    RESULT_FLAWS,
    TEXT_FLAWS,
    Types,
)
from tracemark.explore.strategies.values import plain_value
from tracemark.ir.catalog import CATALOG, CONFIRM, acceptor, required_params
from tracemark.ir.models import Node, Workflow
from tracemark.ir.queries import model_capabilities
from tracemark.kinds.workflow.compiled import compile_job
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ActionProtocol, ModelRequest
from tracemark.reference.replies import UnreadableReply, parse_reply

Draft: TypeAlias = JsonObject


def output_types(node: Node) -> dict[str, str]:
    return {write.name: write.type + "?" * write.optional for write in node.writes}


def tool_name(capability: str) -> str:
    return capability.removeprefix("browser.").replace(".", "_")


def fit_workflow(draft: Draft, protocol: ActionProtocol) -> JsonObject | None:
    """The case for a backend whose default is `protocol`, or None if the workflow is not valid."""
    workflow = compile_job({"source": draft["workflow"]}).workflow
    if workflow is None:
        return None
    stages = [node.id for node in workflow.nodes if node.execution.kind == "model"]
    options, defaults = draft.get("options", {}), draft.get("defaults")
    # Runtimes differ in whether a run's options replace the agent's one by one or all together.
    if defaults:
        options, defaults = {}, options | defaults
    # The reference's default is native, so any other must be written down to hold for both.
    if protocol != "native" and any(map(model_capabilities, workflow.nodes)):
        options = {"protocol": protocol} | options
    base = {
        "workflow": draft["workflow"],
        "inputs": _spoiled({i.id: i.type for i in workflow.inputs}, draft.get("inputs", {})),
        "options": options,
        "defaults": defaults,
        "adapters": draft.get("adapters"),
        "tools": _tools(workflow, draft),
        "validators": {stage: [] for stage in draft.get("verdicts", ()) if stage in stages},
    }
    chooser = _Wishes(workflow, draft)
    case = record({key: value for key, value in base.items() if value}, chooser).case("generated")
    if draft.get("spare tool") and case["expect"].get("error") == "WorkflowValidationError":
        chooser.needs.add("tool-choice-errors")
    if has_keyword_names(workflow):
        chooser.needs.add("keyword-names")
    return {"name": case["name"], "needs": sorted(chooser.needs)} | case if chooser.needs else case


def has_keyword_names(workflow: Workflow) -> bool:
    """Whether a name that generated Python would spell out is one of its keywords."""
    exits = [node for node in workflow.nodes if node.id in workflow.workflow.exits]
    names = [workflow.workflow.id.lower(), *(given.id for given in workflow.inputs)]
    return any(map(keyword.iskeyword, names + [w.name for node in exits for w in node.writes]))


def _tools(workflow: Workflow, draft: Draft) -> JsonObject:
    tools: JsonObject = {tool_name(name): {"capability": name} for name in workflow.capabilities}
    if tools and (spare := draft.get("spare tool")):
        # No call passes `extra`, so the tool fits a deterministic stage only if that is optional.
        tools["spare"] = {"capability": workflow.capabilities[0], "params": {"extra": spare}}
    if draft.get("no confirm tool"):
        tools.pop(tool_name(CONFIRM), None)
    return tools


def _valid(types: Types, wish: JsonObject) -> JsonObject:
    wished, valid = wish.get("values", {}), {}
    for name, kind in types.items():
        if name in wished and acceptor(kind)(wished[name]):
            valid[name] = wished[name]
        elif not kind.endswith("?"):
            valid[name] = plain_value(kind)
    return valid


def _spoiled(types: Types, wish: JsonObject) -> JsonObject:
    valid, spoil = _valid(types, wish), FIELD_FLAWS.get(wish.get("flaw", ""))
    return spoil(types, valid) if spoil else valid


class _Wishes(Chooser):
    def __init__(self, workflow: Workflow, draft: Draft) -> None:
        # The differences by design that the script has run into.
        self.needs: set[str] = set()
        self._nodes = {node.id: node for node in workflow.nodes}
        self._wishes: dict[str, Iterator[JsonObject]] = {
            stage: iter(wishes) for stage, wishes in draft.get("stages", {}).items()
        }
        self._verdicts = {stage: iter(given) for stage, given in draft.get("verdicts", {}).items()}
        self._approvals = iter(draft.get("approvals", ()))
        self._results = iter(draft.get("results", ()))
        self._calls_before_cancel = draft.get("cancel", -1)
        self._capability = ""

    def see(self, event: Event) -> None:
        if event["kind"] == "tool_call_started":
            self._capability = event["capability"]

    def reply(self, request: ModelRequest) -> JsonObject:
        offered = {tool.capability for tool in request.tools}
        for wish in self._wishes.get(request.stage, ()):
            if "calls" not in wish:
                return self._answer(request, wish)
            calls = [_call(call) for call in wish["calls"] if call.get("capability") in offered]
            if calls:
                return {"calls": calls[:1] if request.protocol == "envelope" else calls}
        return self._answer(request, {})

    def _answer(self, request: ModelRequest, wish: JsonObject) -> JsonObject:
        types, flaw = output_types(self._nodes[request.stage]), wish.get("flaw")

        def write(output: JsonObject) -> str:
            enveloped = request.protocol == "envelope" and request.tools
            return json.dumps({"kind": "final", "output": output} if enveloped else output)

        if flaw in DELIVERY_FLAWS:
            return DELIVERY_FLAWS[flaw](write(_valid(types, wish)))
        if flaw not in TEXT_FLAWS:
            return {"output": _spoiled(types, wish)}
        text = TEXT_FLAWS[flaw](types, _valid(types, wish), write)
        if not text.strip():
            self.needs.add("empty-reply-fails")
        elif is_repaired(text):
            self.needs.add("repair")
        return {"text": text}

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        node = self._nodes[stage]
        if node.execution.kind != "tool" or node.execution.capability != self._capability:
            if self._capability == CONFIRM:
                return APPROVAL_FLAWS.get(next(self._approvals, ""), {"value": True})
            return next(self._results, None) or {"value": "a"}
        types, wish = output_types(node), next(self._wishes.get(stage, iter(())), {})
        spoil = RESULT_FLAWS.get(wish.get("flaw", ""))
        result = spoil(_valid(types, wish)) if spoil else {"value": _spoiled(types, wish)}
        if not isinstance(result.get("value", {}), dict) and len(types) == 1:
            self.needs.add("scalar-results")
        return result

    def verdict(self, stage: str, output: Json) -> JsonObject:
        return {"accept": True} if next(self._verdicts[stage], True) else {"reject": "no"}

    def cancels(self) -> bool:
        self._calls_before_cancel -= 1
        return bool(self._calls_before_cancel == -1)


def _call(wish: JsonObject) -> JsonObject:
    params = CATALOG[wish["capability"]]
    if wish.get("flaw") != "optional arguments":
        params = required_params(params)
    tool = "nowhere" if wish.get("flaw") == "unknown tool" else tool_name(wish["capability"])
    return {"tool": tool, "args": _spoiled(params, wish)}


def is_repaired(text: str) -> bool:
    """Whether the reference reads an object from `text`, though it is not strict JSON."""
    try:
        parse_reply(text)
        json.loads(text)
    except UnreadableReply:
        return False
    except ValueError:
        return True
    return False
