"""A user's own code around the runtime: values that are no JSON, and a stage executor."""

import json
from dataclasses import make_dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

import nemoir_runtime as runtime

from .link import Fields
from .runs import Runs


class _HostError(Exception):
    pass


_ERRORS: dict[str, type[Exception]] = {
    "lookup": KeyError,
    "type": TypeError,
    "timeout": TimeoutError,
    "io": OSError,
    "custom": _HostError,
    "bare": Exception,
}


def _raise(name: str) -> NoReturn:
    raise (_ERRORS.get(name) or getattr(runtime, name))("raised by the host")


def _holding_itself(value: Any) -> Any:
    if isinstance(value, list):
        value.append(value)
    else:
        value["itself"] = value
    return value


_MAKERS: Fields = {
    "$json": json.loads,
    "$set": set,
    "$bytes": str.encode,
    "$date": datetime.fromisoformat,
    "$function": lambda _: lambda: None,
    "$path": Path,
    "$record": lambda fields: make_dataclass("Record", list(fields))(**fields),
    "$twice": lambda value: [value, value],
    "$cycle": _holding_itself,
    "$raise": _raise,
}


def host_value(value: Any) -> Any:
    """`value`, with each mapping such as `{"$set": [1]}` replaced by what it stands for."""
    if isinstance(value, list):
        return list(map(host_value, value))
    if not isinstance(value, dict):
        return value
    fields = {key: host_value(part) for key, part in value.items()}
    match list(fields):
        case [tag] if tag in _MAKERS:
            return _MAKERS[tag](fields[tag])
    return fields


class OwnExecutor:
    """Shows the harness its context, makes the calls of each reply, and checks nothing."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    async def execute(self, ctx: Any) -> Any:
        """The output that the last reply gives."""
        run, results = self._runs.current, list[object]()
        run.stage = ctx.stage.id
        while True:
            shown = {
                "workflow": ctx.workflow_id,
                "prompt": ctx.stage.prompt,
                "inputs": dict(ctx.inputs),
                "reads": dict(ctx.readable_context),
                "capabilities": sorted(ctx.allowed_capabilities),
                "max_steps": ctx.options.max_steps,
                "results": results,
            }
            message = {"role": "user", "content": json.dumps(shown)}
            answer = await run.harness.ask("model", stage=run.stage, messages=[message])
            await ctx.event_emitter.emit("model_completed", stage_id=run.stage)
            if not answer["calls"]:
                return host_value(json.loads(answer["text"]))
            for call in answer["calls"]:
                capability, _, name = call["tool"].partition("/")
                named = {"tool_name": name} if name else {}
                results.append(await ctx.call_tool(capability, call["args"], **named))
