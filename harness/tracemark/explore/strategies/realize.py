"""Realizing a draft: its answers are played to the reference, and the run becomes a case."""

import json
from collections.abc import Iterator

from tracemark._support.values import Json, JsonObject
from tracemark.explore.raw_cases import keys_of
from tracemark.explore.recording import Chooser, record
from tracemark.explore.strategies.corruptions import (
    APPROVAL_CORRUPTIONS,
    DELIVERY_CORRUPTIONS,
    FIELD_CORRUPTIONS,
    RESULT_CORRUPTIONS,
    TEXT_CORRUPTIONS,
    Types,
)
from tracemark.explore.strategies.drafts import AnswerDraft, Draft
from tracemark.explore.strategies.values import plain_value
from tracemark.ir.catalog import CATALOG, CONFIRM, acceptor, required_params
from tracemark.ir.models import Workflow
from tracemark.ir.python import python_faults
from tracemark.ir.queries import declared_outputs, model_capabilities
from tracemark.kinds.workflow.compiled import compile_job
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ActionProtocol, ModelRequest
from tracemark.reference.replies import UnreadableReply, parse_reply


def tool_name(capability: str) -> str:
    """The name of the mock that provides `capability`."""
    return capability.removeprefix("browser.").replace(".", "_")


def realize_workflow(draft: Draft, protocol: ActionProtocol) -> JsonObject | None:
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
        options = {"protocol": protocol, **options}
    base: JsonObject = {
        "workflow": draft["workflow"],
        "inputs": _corrupted({i.id: i.type for i in workflow.inputs}, draft.get("inputs", {})),
        "options": options,
        "defaults": defaults,
        "adapters": draft.get("adapters"),
        "tools": _tools(workflow, draft),
        "validators": {stage: [] for stage in draft.get("verdicts", ()) if stage in stages},
    }
    chooser = _DraftedAnswers(workflow, draft)
    case = record({key: value for key, value in base.items() if value}, chooser).case("generated")
    error = keys_of(case)["expect"].get("error")
    if draft.get("spare_tool") and error == "WorkflowValidationError":
        chooser.needs.add("tool-choice-errors")
    if has_keyword_names(workflow):
        chooser.needs.add("keyword-names")
    needs: JsonObject = {"name": case["name"], "needs": sorted(chooser.needs)}
    return needs | case if chooser.needs else case


def has_keyword_names(workflow: Workflow) -> bool:
    """Whether a name that generated Python would spell out is one of its keywords."""
    return any(python_faults(workflow))


def _tools(workflow: Workflow, draft: Draft) -> JsonObject:
    tools: JsonObject = {tool_name(name): {"capability": name} for name in workflow.capabilities}
    if tools and (spare := draft.get("spare_tool")):
        # No call passes `extra`, so the tool fits a deterministic stage only if that is optional.
        tools["spare"] = {"capability": workflow.capabilities[0], "params": {"extra": spare}}
    if draft.get("no_confirm_tool"):
        tools.pop(tool_name(CONFIRM), None)
    return tools


def _valid(types: Types, drafted: AnswerDraft) -> JsonObject:
    given = drafted.get("values", {})
    valid: JsonObject = {}
    for name, kind in types.items():
        if name in given and acceptor(kind)(given[name]):
            valid[name] = given[name]
        elif not kind.endswith("?"):
            valid[name] = plain_value(kind)
    return valid


def _corrupted(types: Types, drafted: AnswerDraft) -> JsonObject:
    valid, corrupt = _valid(types, drafted), FIELD_CORRUPTIONS.get(drafted.get("corruption", ""))
    return corrupt(types, valid) if corrupt else valid


class _DraftedAnswers(Chooser):
    def __init__(self, workflow: Workflow, draft: Draft) -> None:
        # The differences by design that the script has run into.
        self.needs: set[str] = set()
        self._nodes = {node.id: node for node in workflow.nodes}
        self._answers: dict[str, Iterator[AnswerDraft]] = {
            stage: iter(answers) for stage, answers in draft.get("stages", {}).items()
        }
        self._verdicts = {stage: iter(given) for stage, given in draft.get("verdicts", {}).items()}
        self._approvals = iter(draft.get("approvals", ()))
        self._results = iter(draft.get("results", ()))
        self._calls_before_cancel = draft.get("cancel", -1)
        self._capability = ""

    def see(self, event: Event) -> None:
        if event["kind"] == "tool_call_started":
            self._capability = event["capability"] or ""

    def reply(self, request: ModelRequest) -> JsonObject:
        offered = {tool.capability for tool in request.tools}
        for drafted in self._answers.get(request.stage, ()):
            if "calls" not in drafted:
                return self._answer(request, drafted)
            calls = [_call(call) for call in drafted["calls"] if call.get("capability") in offered]
            if calls:
                return {"calls": calls[:1] if request.protocol == "envelope" else calls}
        return self._answer(request, {})

    def _answer(self, request: ModelRequest, drafted: AnswerDraft) -> JsonObject:
        types, corruption = (
            declared_outputs(self._nodes[request.stage]),
            drafted.get("corruption", ""),
        )

        def write(output: JsonObject) -> str:
            enveloped = request.protocol == "envelope" and request.tools
            return json.dumps({"kind": "final", "output": output} if enveloped else output)

        if corruption in DELIVERY_CORRUPTIONS:
            return DELIVERY_CORRUPTIONS[corruption](write(_valid(types, drafted)))
        if corruption not in TEXT_CORRUPTIONS:
            return {"output": _corrupted(types, drafted)}
        text = TEXT_CORRUPTIONS[corruption](types, _valid(types, drafted), write)
        if not text.strip():
            self.needs.add("empty-reply-fails")
        elif is_repaired(text):
            self.needs.add("repair")
        return {"text": text}

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        node = self._nodes[stage]
        if node.execution.kind != "tool" or node.execution.capability != self._capability:
            if self._capability == CONFIRM:
                return APPROVAL_CORRUPTIONS.get(next(self._approvals, ""), {"value": True})
            return next(self._results, None) or {"value": "a"}
        types, drafted = (
            declared_outputs(node),
            next(self._answers.get(stage, iter(())), AnswerDraft()),
        )
        corrupt = RESULT_CORRUPTIONS.get(drafted.get("corruption", ""))
        result: JsonObject = (
            corrupt(_valid(types, drafted)) if corrupt else {"value": _corrupted(types, drafted)}
        )
        if not isinstance(result.get("value", {}), dict) and len(types) == 1:
            self.needs.add("scalar-results")
        return result

    def verdict(self, stage: str, output: Json) -> JsonObject:
        return {"accept": True} if next(self._verdicts[stage], True) else {"reject": "no"}

    def cancels(self) -> bool:
        self._calls_before_cancel -= 1
        return bool(self._calls_before_cancel == -1)


def _call(drafted: AnswerDraft) -> JsonObject:
    params = CATALOG[drafted["capability"]]
    if drafted.get("corruption") != "optional arguments":
        params = required_params(params)
    tool = (
        "nowhere"
        if drafted.get("corruption") == "unknown tool"
        else tool_name(drafted["capability"])
    )
    return {"tool": tool, "args": _corrupted(params, drafted)}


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
