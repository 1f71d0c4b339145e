"""The three ways in which the reference runs a workload. Each checks what it got."""

import asyncio
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

from tracemark import ModelRequest, Reply, Tool, WorkflowAgent, compile_source, run_case
from tracemark._support.values import Json, equal
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.suite.case import Case

# Takes a number of runs, and gives the seconds that they took.
Side = Callable[[int], float]


class ReadingModel:
    """Gives ready-made replies. It reads all that the peers build for each request."""

    def __init__(self, replies: Sequence[Reply]) -> None:
        self.left = iter(replies)

    async def complete(self, request: ModelRequest) -> Reply:
        """The next reply."""
        self.read = request.messages, request.tools, request.output_schema
        return next(self.left)


def agent_side(
    case: Case, job: WorkflowJob, replies: Sequence[Reply], always: dict[str, Json], streamed: bool
) -> Side:
    """`WorkflowAgent.run`, or `stream` with every event kept."""
    model, expected = ReadingModel(replies), run_case(case).events
    tools = [
        Tool(tool["name"], tool["capability"], _giving(always[tool["name"]]), tool["params"])
        for tool in job["tools"]
    ]
    options: dict[str, Any] = dict(job["options"])
    agent = WorkflowAgent(compile_source(job["source"]), model=model, tools=tools, **options)
    inputs, wanted = job["inputs"], expected if streamed else expected[-1].get("output")

    async def time(runs: int) -> float:
        got: object = None
        start = perf_counter()
        for _ in range(runs):
            model.left = iter(replies)
            got = [e async for e in agent.stream(inputs)] if streamed else await agent.run(inputs)
        seconds = perf_counter() - start
        if not equal(got, wanted) or next(model.left, None):
            raise SystemExit(f"{case.name}: the agent gave another output or other events")
        return seconds

    return lambda runs: asyncio.run(time(runs))


def suite_side(case: Case) -> Side:
    """`run_case`, with the script and the judge. It renders no prompt that a case does not read."""

    def time(runs: int) -> float:
        start = perf_counter()
        for _ in range(runs):
            result = run_case(case)
        seconds = perf_counter() - start
        if result.verdict != "pass":
            raise SystemExit(result.explain())
        return seconds

    return time


def _giving(result: Json) -> Callable[..., object]:
    async def handler(**args: object) -> Json:
        return result

    return handler
