"""The run that an archive records: its public events joined with the values in its vault."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from tracemark._support.values import Json, JsonObject, compact
from tracemark.explore.archives.conditions import Conditions
from tracemark.explore.archives.reading import Archive, PublicEvent, as_object
from tracemark.explore.archives.scrubbing import HIDDEN, Restorer, is_hidden, path_inputs
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.models import Policy, Workflow
from tracemark.protocol.events import Event
from tracemark.reference.expressions import INPUTS, Scope

# The Python runtime's category, and the web runtime's, of a reply that the adapter could not read.
UNREADABLE = ("model_tool_call_parse", "tool_call_parse")
ROUND_FAILED = "tool_call"
# The first is an adapter's way to ask for a retry, and the second is the recorder's own error.
_NOT_PROVIDER_ERRORS = ("ModelOutputValidationError", "TraceError")


@dataclass(frozen=True)
class Step:
    """A public event, and the same as an event of ours. A hidden value in it is `HIDDEN`.

    `args` are those of the call that a `deny` policy is checked for, or that starts.
    """

    public: PublicEvent
    event: Event
    policy: Policy | None = None
    args: JsonObject = field(default_factory=dict)


class RecordedRun:
    """An archive of `workflow`. Without a vault nearly all values are hidden."""

    def __init__(self, archive: Archive, workflow: Workflow) -> None:
        self.archive, self.workflow = archive, workflow
        self.nodes = {node.id: node for node in workflow.nodes}
        self.restore = Restorer(archive, workflow)
        self.requests = {r.model_call_id: body for r, body in archive.payloads("model_request")}
        self.responses = {r.model_call_id: body for r, body in archive.payloads("model_response")}
        self.results = {r.tool_call_id: body for r, body in archive.payloads("tool_result")}
        self._outputs = {r.event_sequence: body for r, body in archive.payloads("stage_snapshot")}
        self._policies = {f"p-{n}": policy for n, policy in enumerate(workflow.policies, 1)}
        self._bound: defaultdict[str, deque[Json]] = defaultdict(deque)
        for _, body in archive.payloads("policy_evaluation"):
            self._bound[str(self.restore.value(body.get("policy_ref")))].append(body.get("bound"))
        self.scope: Scope = {
            node.id: dict.fromkeys(write.name for write in node.writes) for node in workflow.nodes
        }
        self.scope[INPUTS] = dict.fromkeys(given.id for given in workflow.inputs) | self.inputs()
        # By call, the arguments that policies saw. The vault has no others for an unfinished call.
        self._checked_args: dict[str, JsonObject] = {}
        self._being_checked: defaultdict[str, JsonObject] = defaultdict(dict)
        self.steps = [step for public in archive.events if (step := self._step(public))]
        self.conditions = Conditions(workflow, self.restore.alias_roots)

    @cached_property
    def error(self) -> str:
        """The class of the error that ended the run, if one did."""
        return self.archive.events[-1].metadata.error_type

    @property
    def is_cut_off(self) -> bool:
        """Whether the run was ended from outside: by a cancellation, or by its recorder's error."""
        return self.archive.manifest.status == "interrupted" or self.error == "TraceError"

    @cached_property
    def ends_in_a_request(self) -> bool:
        """Whether the run ended while it waited for the model."""
        answered = {
            event.model_call_id for event in self.archive.events if event.kind != "model_delta"
        }
        asked = {r.model_call_id for r in self.archive.vault if r.record_type == "model_request"}
        if asked or self.error != "ModelProviderError":
            return bool(asked - answered)
        return self.archive.events[-2:][0].kind != "model_completed"

    def inputs(self, *, typed: bool = False) -> JsonObject:
        """The declared inputs. With `typed`, a hidden one has a stand-in of its type."""
        types = {given.id: given.type for given in self.workflow.inputs}
        for record in self.archive.vault:
            if record.record_type == "run_inputs" and as_object(record.payload) == record.payload:
                given = self.restore.inputs(record.payload, path_inputs(self.workflow), typed=typed)
                return {name: given[name] for name in types if name in given}
        plain: JsonObject = {"number": 0, "bool": False} if typed else {}
        return {
            name: [] if typed and kind.endswith("[]") else plain.get(kind, HIDDEN)
            for name, kind in types.items()
        }

    def output(self, completed: PublicEvent, *, typed: bool = False) -> JsonObject:
        """The output of a `stage_completed`."""
        kept = as_object(self._outputs.get(completed.sequence, {}).get("output"))
        return self.restore.fields(kept or completed.output, self.paths_of(completed), typed=typed)

    def paths_of(self, event: PublicEvent) -> list[str]:
        """The outputs of the event's stage that are paths."""
        return [write.name for write in self.nodes[event.stage_id].writes if write.type == "path"]

    def args(self, started: PublicEvent, *, typed: bool = False) -> JsonObject:
        """The arguments of a `tool_call_started`."""
        kept = self.results.get(started.tool_call_id, {}).get("args")
        if kept is not None and as_object(kept) == kept:
            return self.restore.fields(kept, ["path"], typed=typed)
        shown = {"path" if k == "path_ref" else k: v for k, v in started.args.items()}
        shown.pop("root_class", None)
        required = required_params(CATALOG.get(started.capability, {}))
        given = dict.fromkeys(required, HIDDEN) | self.restore.fields(shown, ["path"], typed=typed)
        return given | self._checked_args.get(started.tool_call_id, {})

    def with_scopes(self) -> Iterator[tuple[Step, Scope]]:
        """Each step, with the inputs and the latest outputs once it has happened."""
        scope = self.scope.copy()
        for step in self.steps:
            if step.event["kind"] == "stage_completed":
                stage = step.event["stage"]
                scope[stage] = self.scope[stage] | as_object(step.event["output"])
            yield step, scope

    def _step(self, public: PublicEvent) -> Step | None:
        if public.kind == "tool_call_started":
            self._checked_args[public.tool_call_id] = self._being_checked.pop(public.capability, {})
        elif public.kind == "policy_denied":
            self._being_checked.clear()
        if not public.kind.startswith("policy_"):
            event = self._event(public)
            args = (
                as_object(event["args"]) if event and event["kind"] == "tool_call_started" else {}
            )
            return Step(public, event, args=args) if event else None
        if (policy := self._policies.get(public.metadata.policy_ref)) is None:
            return None
        stage, capability = public.stage_id, public.capability
        if public.kind == "policy_denied":
            denied: Event = {
                "kind": "policy_denied",
                "stage": stage,
                "capability": capability,
                "policy_id": policy.id,
            }
            return Step(public, denied, policy)
        checked: Event = {
            "kind": "policy_checked",
            "stage": stage,
            "capability": capability,
            "policy_id": policy.id,
            "policy_kind": policy.kind,
            "required_capabilities": [call.capability for call in policy.requires or ()],
        }
        waiting = self._bound[public.metadata.policy_ref]
        bound = as_object(waiting.popleft()) if waiting and policy.kind == "deny" else {}
        named = {arg.name: bound[var] for var, arg in policy.trigger.bind.items() if var in bound}
        args = self.restore.fields(named, ["path"])
        self._being_checked[capability] |= args
        return Step(public, checked, policy, args)

    def _event(self, public: PublicEvent) -> Event | None:
        stage, capability, tool = public.stage_id, public.capability, public.tool_name
        match public.kind:
            case "stage_started":
                return {"kind": "stage_started", "stage": stage}
            case "model_completed":
                return {"kind": "model_completed", "stage": stage}
            case "model_retry":
                return {"kind": "model_retry", "stage": stage, "category": public.metadata.category}
            case "tool_call_started":
                return {
                    "kind": "tool_call_started",
                    "stage": stage,
                    "capability": capability,
                    "tool": tool,
                    "args": self.args(public),
                }
            case "tool_call_completed":
                return {
                    "kind": "tool_call_completed",
                    "stage": stage,
                    "capability": capability,
                    "tool": tool,
                    "preview": self._preview(public),
                }
            case "tool_call_failed":
                return {"kind": "tool_call_failed", "stage": stage, "capability": capability}
            case "stage_completed":
                return {"kind": "stage_completed", "stage": stage, "output": self.output(public)}
            case "transition_selected":
                return {"kind": "transition_selected", "stage": stage, "to": public.transition_to}
            case "run_completed":
                return {"kind": "run_completed"}
            case "run_failed":
                # An adapter's own exception passes through both runtimes under its own name.
                is_the_adapters = self.ends_in_a_request and self.error not in _NOT_PROVIDER_ERRORS
                error = "ModelProviderError" if is_the_adapters else self.error
                return {"kind": "run_failed", "error": error}
        return None

    def _preview(self, completed: PublicEvent) -> str:
        """The result as JSON, or `HIDDEN`. Text keeps its quotes, so that "true" is no yes."""
        if "result" not in (kept := self.results.get(completed.tool_call_id, {})):
            return "null" if completed.metadata.result_type == "null" else HIDDEN
        result = self.restore.value(kept["result"])
        return HIDDEN if is_hidden(result) else compact(result)
