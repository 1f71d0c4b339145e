"""The two ways in which users hold a workflow: its generated `Agent`, or a `WorkflowRuntime`."""

from functools import cache
from types import ModuleType, SimpleNamespace
from typing import Any

import nemoir_runtime as runtime

from .archives import trace_config
from .link import Fields
from .model import build_model
from .runs import Runs
from .tools import bundled_tool, mock_tool

_LIMITS = ("max_steps", "max_model_retries", "max_tool_rounds")


class Agent:
    """An agent for the `run` message `order`. Later jobs may run on it too."""

    def __init__(self, order: Fields, package: ModuleType, ir: Fields) -> None:
        job, self.runs = order["job"], Runs()
        self._package, self._ir = package, ir
        model = build_model(job, order.get("provider_url", ""), self.runs)
        tools = runtime.ToolRegistry(
            [mock_tool(spec, ir, self.runs) for spec in job["tools"]]
            + [bundled_tool(name, self.runs) for name in job.get("bundled", ())]
        )
        self._defaults = _run_options(job["defaults"])
        self._is_generated = order["mode"] != "reused"
        if self._is_generated:
            trace = _trace(job, "agent")
            self._held = package.Agent(model=model, tools=tools, defaults=self._defaults, **trace)
        else:
            self._held = _plain_runtime(package.WORKFLOW_MANIFEST, model, tools)

    def start(self, method: str, job: Fields) -> Any:
        """Call `run` or `stream` with the job's inputs and options."""
        reasoning = job.get("provider", {}).get("run_reasoning")
        options = _run_options(job["options"], metadata=job.get("metadata"), reasoning=reasoning)
        # The typed input has no way to leave a field out. The runtime takes None for absent.
        inputs = {given["id"]: job["inputs"].get(given["id"]) for given in self._ir["inputs"]}
        start = getattr(self._held, method)
        if self._is_generated:
            return start(self._package.AgentInput(**inputs), options=options, **_trace(job, "run"))
        return start(inputs, options=options or self._defaults)


def _plain_runtime(manifest: Any, model: Any, tools: Any) -> Any:
    """The generated `Agent` builds one anew for each run, and so would hide what leaks in it."""

    @cache
    def executor(rounds: int | None) -> Any:
        return runtime.ModelStageExecutor(model=model, tools=tools, max_tool_rounds=rounds)

    by_limit = SimpleNamespace(
        execute=lambda ctx: executor(ctx.options.max_tool_rounds).execute(ctx)
    )
    return runtime.WorkflowRuntime(manifest=manifest, tools=tools, stage_executor=by_limit)


def _run_options(options: Fields, **others: object) -> Any:
    """Only what the job sets, so that the runtime's own defaults are judged."""
    given = {name: options[name] for name in _LIMITS if name in options}
    given |= {name: value for name, value in others.items() if value is not None}
    return runtime.RunOptions(**given) if given else None


def _trace(job: Fields, place: str) -> Fields:
    recording = job.get("archive")
    return (
        {"trace": trace_config(recording)} if recording and recording["given_to"] == place else {}
    )
