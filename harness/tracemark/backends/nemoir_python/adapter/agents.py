"""The two ways in which users hold a workflow: its generated `Agent`, or a `WorkflowRuntime`."""

from functools import cache
from itertools import chain
from types import MappingProxyType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import nemoir_runtime as runtime

from .archives import trace_config
from .host_code import OwnExecutor
from .link import Fields
from .model import build_model
from .runs import Runs
from .tools import bundled_tool, mock_tool

_LIMITS = ("max_steps", "max_model_retries", "max_tool_rounds")


class Loaded(NamedTuple):
    """A workflow that is ready to run. One that came as IR has no generated package."""

    ir: Fields
    manifest: Any
    package: ModuleType | None = None


class Agent:
    """An agent for the `run` message `order`. Later jobs may run on it too."""

    def __init__(self, order: Fields, loaded: Loaded) -> None:
        job, self.runs = order["job"], Runs()
        has_own_executor = job.get("host_code", {}).get("own_executor")
        is_generated = order["mode"] != "reused" and not has_own_executor
        self._package, self._ir = loaded.package if is_generated else None, loaded.ir
        model = build_model(job, order.get("provider_url", ""), self.runs)
        mocks = [mock_tool(spec, job, loaded.ir, self.runs) for spec in job["tools"]]
        bundled = [bundled_tool(name, self.runs) for name in job.get("bundled", ())]
        # A registry takes any iterable, also one that can be read only once.
        tools = runtime.ToolRegistry(chain(mocks, bundled))
        self._defaults = _run_options(job["defaults"])
        if package := self._package:
            trace = _trace(job, "agent")
            self._held = package.Agent(model=model, tools=tools, defaults=self._defaults, **trace)
        else:
            executor = OwnExecutor(self.runs) if has_own_executor else _model_executor(model, tools)
            self._held = runtime.WorkflowRuntime(
                manifest=loaded.manifest, tools=tools, stage_executor=executor
            )

    def start(self, method: str, job: Fields, **more: object) -> Any:
        """Call `run` or `stream` with the job's inputs and options."""
        reasoning = (job.get("provider") or job.get("host_code") or {}).get("run_reasoning")
        options = _run_options(job["options"], metadata=job.get("metadata"), reasoning=reasoning)
        # The typed input has no way to leave a field out. The runtime takes None for absent.
        inputs = {given["id"]: job["inputs"].get(given["id"]) for given in self._ir["inputs"]}
        start = getattr(self._held, method)
        if self._package:
            return start(self._package.AgentInput(**inputs), options=options, **_trace(job, "run"))
        # Read-only, since the caller's inputs are not the runtime's to change.
        passed = MappingProxyType({k: value for k, value in inputs.items() if k in job["inputs"]})
        return start(passed, options=options or self._defaults, **more)


def _model_executor(model: Any, tools: Any) -> Any:
    """The generated `Agent` builds one anew for each run, and so would hide what leaks in it."""
    usual = runtime.ModelStageExecutor(model=model, tools=tools)

    @cache
    def executor(rounds: int | None) -> Any:
        if rounds == runtime.RunOptions().max_tool_rounds:
            # So that the executor's own default is judged too.
            return usual
        return runtime.ModelStageExecutor(model=model, tools=tools, max_tool_rounds=rounds)

    return SimpleNamespace(execute=lambda ctx: executor(ctx.options.max_tool_rounds).execute(ctx))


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
