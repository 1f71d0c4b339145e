"""The tools of a recorded run, as the mocks of a case."""

from dataclasses import dataclass

from tracemark._support.values import JsonObject
from tracemark.explore.archives.reading import as_object, as_objects
from tracemark.explore.archives.recorded_run import RecordedRun
from tracemark.explore.archives.scrubbing import is_hidden
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.models import ToolExecution
from tracemark.ir.queries import model_capabilities
from tracemark.provider.request import params_of


@dataclass
class _Mock:
    capability: str
    # Beyond those that the capability requires.
    params: dict[str, str]


class Mocks:
    """A mock for each tool that the run offered or called, and for each other capability."""

    def __init__(self, run: RecordedRun) -> None:
        self._mocks: dict[str, _Mock] = {}
        self._merged: dict[str, str] = {}
        started = [step for step in run.steps if step.public.kind == "tool_call_started"]
        called = {step.public.tool_name: step.public.capability for step in started}
        self._add_offered(run, called)
        offered = set(self._mocks)
        for step in started:
            name, capability = step.public.tool_name, step.public.capability
            if name and name not in offered and capability in CATALOG:
                mock = self._mocks.setdefault(name, _Mock(capability, {}))
                mock.params |= {key: "json?" for key in step.args if key not in CATALOG[capability]}
        for capability in run.workflow.capabilities:
            if not self._providing(capability):
                self._mocks[capability.replace(".", "_")] = _Mock(capability, {})
        # A policy calls its capability's first tool, and passes only what the catalog has.
        ordered = sorted(
            self._mocks.items(), key=lambda item: bool(required_params(item[1].params))
        )
        self._mocks = dict(ordered)
        for node in run.workflow.nodes:
            if isinstance(node.execution, ToolExecution):
                self._leave_one_for(node.execution)

    def written(self) -> JsonObject:
        """The case's `tools`, without results."""
        return {
            name: {
                "capability": mock.capability,
                **({"params": mock.params} if mock.params else {}),
            }
            for name, mock in self._mocks.items()
        }

    def name_of(self, tool: str) -> str:
        """The mock that stands for a recorded tool."""
        while tool in self._merged:
            tool = self._merged[tool]
        return tool

    def first(self, capability: str) -> str:
        """The name of a mock of `capability`."""
        return next(iter(self._providing(capability)), capability)

    def _providing(self, capability: str) -> list[str]:
        return [name for name, mock in self._mocks.items() if mock.capability == capability]

    def _add_offered(self, run: RecordedRun, called: dict[str, str]) -> None:
        stages = {event.stage_visit_id: event.stage_id for event in run.archive.events}
        for record, request in run.archive.payloads("model_request"):
            node = run.nodes.get(stages.get(record.stage_visit_id, ""))
            for offer in as_objects(request.get("tools")):
                function = as_object(offer.get("function"))
                name = run.restore.value(function.get("name"))
                if not node or not isinstance(name, str) or is_hidden(name) or name in self._mocks:
                    continue
                params = params_of(as_object(run.restore.value(function.get("parameters"))))
                capability = called.get(name) or _likeliest(model_capabilities(node), params)
                if capability in CATALOG:
                    fixed = required_params(CATALOG[capability])
                    own = {key: kind for key, kind in params.items() if key not in fixed}
                    self._mocks[name] = _Mock(capability, own)

    def _leave_one_for(self, call: ToolExecution) -> None:
        """Runtimes also choose a stage's tool by its result's type, which a mock does not have."""
        fitting = [
            name
            for name in self._providing(call.capability)
            if required_params(self._mocks[name].params).keys() <= call.args.keys()
        ]
        if not fitting:
            self._mocks[f"{self.first(call.capability)}_exec"] = _Mock(call.capability, {})
        for name in fitting[1:]:
            self._mocks[fitting[0]].params |= self._mocks.pop(name).params
            self._merged[name] = fitting[0]


def _likeliest(capabilities: set[str], params: dict[str, str]) -> str:
    """The archive names no capability for a tool that never ran, but its parameters show it."""
    needs = {name: required_params(CATALOG[name]).keys() for name in sorted(capabilities)}
    fitting = [name for name, keys in needs.items() if keys <= params.keys()]
    return max(fitting, key=lambda name: len(needs[name]), default="")
