"""Times nemoir-runtime in its quickest form: the runtime built once.

Each line of stdin is a workload, a number of runs, and whether events go into a sink.
"""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from functools import cache
from inspect import Parameter, Signature
from time import perf_counter
from typing import Any

import nemoir_runtime as nemoir

Run = Callable[[bool], Awaitable[tuple[Any, list[Any]]]]


class Model:
    def __init__(self, replies: list[Any]) -> None:
        self.responses = [
            nemoir.ModelResponse(
                content=reply["text"] or None,
                tool_calls=tuple(
                    nemoir.ModelToolCall("call", call["tool"], call["args"])
                    for call in reply["calls"]
                ),
            )
            for reply in replies
        ]
        self.left = iter(self.responses)

    async def complete(self, request: object) -> object:
        return next(self.left)


def mock(spec: Any, result: object) -> Any:
    async def handler(**args: object) -> object:
        return result

    types = dict.fromkeys(spec["params"], str)
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY) for name in [*types, "ctx"]]
    vars(handler)["__signature__"], handler.__annotations__ = Signature(parameters), types
    return nemoir.Tool(spec["name"], spec["capability"], spec["name"], types, handler)


@cache
def build(text: str) -> Run:
    workload = json.loads(text)
    generated: dict[str, Any] = {}
    exec(workload["manifest"], generated)
    model, options = Model(workload["replies"]), nemoir.RunOptions(**workload["options"])
    tools = nemoir.ToolRegistry([mock(t, workload["always"][t["name"]]) for t in workload["tools"]])
    runtime = nemoir.WorkflowRuntime(
        manifest=generated["WORKFLOW_MANIFEST"],
        tools=tools,
        stage_executor=nemoir.ModelStageExecutor(
            model=model, tools=tools, max_tool_rounds=options.max_tool_rounds
        ),
    )

    async def run(with_events: bool) -> tuple[Any, list[Any]]:
        events: list[Any] = []

        async def sink(event: object) -> None:
            events.append(event)

        model.left = iter(model.responses)
        result = await runtime.run(
            workload["inputs"], options=options, event_sink=sink if with_events else None
        )
        return result.output, events

    return run


async def main() -> None:
    for line in sys.stdin:
        order = json.loads(line)
        runs, with_events = order.pop("runs"), order.pop("with_events")
        run = build(json.dumps(order))
        start = perf_counter()
        for _ in range(runs):
            output, events = await run(with_events)
        seconds, kinds = perf_counter() - start, [event.kind for event in events]
        print(json.dumps({"seconds": seconds, "output": dict(output), "kinds": kinds}), flush=True)


asyncio.run(main())
