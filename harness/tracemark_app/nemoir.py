"""Running a workflow case on a generated NemoIR package, through its own LiteLLM adapter."""

import asyncio
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import aclosing
from dataclasses import replace
from functools import cache, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from inspect import Parameter, Signature
from pathlib import Path
from types import ModuleType
from typing import Any

import nemoir_runtime as runtime

from tracemark_app.app import App
from tracemark_app.declaration import Function, declare
from tracemark_app.fields import annotation, is_optional
from tracemark_app.link import Fields

_FEATURES = ("workflows", "paths", "streaming", "raw-replies")
_LIMITS = ("max_steps", "max_model_retries", "max_tool_rounds")
_ADAPTER = Path(__file__).parents[1] / "tracemark" / "backends" / "nemoir_python" / "adapter"


def workflow_app(package: ModuleType) -> Callable[[Function], Function]:
    """The decorator for a function that calls `run_package`. It gets only cases of `package`."""
    return declare(*_FEATURES, workflows=[package.Agent.workflow_id], events=True)


async def run_package(
    app: App,
    package: ModuleType,
    tools: Iterable[Any] = (),
    *,
    model: Mapping[str, object] | None = None,
) -> object:
    """Run the case on the `Agent` of `package`, report its events, and return its output.

    `tools` are the app's real `Tool`s; a mock of the case takes the place of one with its name.
    `model` adds settings of LiteLLM.
    """
    ir = app.job["ir"]
    real = {tool.name: tool for tool in tools}
    chosen = real | {
        mock["name"]: _mock(mock, ir) for mock in app.job["tools"] if mock["name"] not in real
    }
    provider = {"api_base": app.url, "api_key": app.api_key}
    agent = package.Agent(
        model={"name": f"openai/{app.model}", **(model or {}), **provider},
        tools=runtime.ToolRegistry([_watched(app, tool) for tool in chosen.values()]),
    )
    limits = {name: app.options[name] for name in _LIMITS if name in app.options}
    inputs = {
        given["id"]: _input(app.inputs.get(given["id"]), given["type"]) for given in ir["inputs"]
    }
    events = agent.stream(package.AgentInput(**inputs), options=runtime.RunOptions(**limits))
    reader, last = _event_reader()(ir), {}
    async with aclosing(events):
        async for event in events:
            app.emit(last := reader.read(event))
    return last.get("output")


def _input(value: object, kind: str) -> object:
    if kind == "path[]" and isinstance(value, list):
        return [_input(item, "path") for item in value]
    return Path(value) if kind == "path" and isinstance(value, str) else value


def _watched(app: App, tool: Any) -> Any:
    call = app.watch(tool.handler, tool.name, omit=["ctx"])

    @wraps(tool.handler)
    async def handler(**args: object) -> object:
        # The events so far wait in a queue. They are read, and so reported before the call, in the
        # turn of the event loop that this gives away.
        await asyncio.sleep(0)
        return await call(**args)

    return replace(tool, handler=handler)


def _mock(mock: Fields, ir: Fields) -> Any:
    """A `Tool` with the mock's parameters. `App.watch` puts the mock in its handler's place."""

    async def handler(**args: object) -> None: ...

    params = mock["params"]
    types = {name: annotation(kind.removesuffix("?"), Path) for name, kind in params.items()}
    defaults = {
        name: None if is_optional(kind) else Parameter.empty for name, kind in params.items()
    }
    handler.__annotations__ = types
    vars(handler)["__signature__"] = Signature(
        [
            Parameter(name, Parameter.KEYWORD_ONLY, default=default)
            for name, default in (defaults | {"ctx": Parameter.empty}).items()
        ]
    )
    # A mock's results are hidden from the app, so it promises what its stages declare.
    outputs = {
        write["name"]: annotation(write["type"])
        for node in ir["nodes"]
        if node.get("execution", {}).get("capability") == mock["capability"]
        for write in node["writes"]
        if not write["optional"]
    }
    name = mock["name"]
    return runtime.Tool(name, mock["capability"], f"The {name} tool.", types, handler, outputs)


@cache
def _event_reader() -> Any:
    """That of the `nemoir-python` backend, imported without the Tracemark around it."""
    spec = ModuleSpec("tracemark_nemoir_adapter", None, is_package=True)
    spec.submodule_search_locations = [str(_ADAPTER)]
    sys.modules[spec.name] = module_from_spec(spec)
    return import_module(f"{spec.name}.events").EventReader
