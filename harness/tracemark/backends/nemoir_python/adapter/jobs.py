"""Jobs, by the path that users take: generate the package, import it, build an agent and run it."""

import asyncio
import importlib
import json
from contextlib import aclosing, nullcontext
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from .agents import Agent
from .archives import examine
from .compiler import Compiler
from .confinement import allowed
from .events import EventReader, stamp
from .link import Fields, Harness, UnsupportedError, failure
from .packages import import_package, installed
from .runs import Run

_WORKFLOWS_KEPT = 256


class _Loaded(NamedTuple):
    package: ModuleType
    ir: Fields


class JobRunner:
    """Runs jobs, and keeps the latest agent for those that ask for the same."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._load = lru_cache(_WORKFLOWS_KEPT)(self._generate_and_import)
        self._agent: Agent

    async def run(self, order: Fields, harness: Harness) -> Fields:
        """The fields of `done` for the `run` message `order`."""
        job = order["job"]
        allowed.folder, allowed.port = job.get("folder"), urlsplit(order.get("provider_url")).port
        if order["kind"] == "archive":
            return await _examine(job)
        loaded = self._load(json.dumps(job["source"] if "source" in job else job["visual"]))
        if not isinstance(loaded, _Loaded):
            return loaded
        if not job["execute"]:
            return {"status": "accepted", "phase": "import", "ir": loaded.ir}
        if "provider" in job or "archive" in job:
            # The runtime's dependencies may have been installed just now.
            importlib.invalidate_caches()
        with installed(loaded.package) if "archive" in job else nullcontext():
            return await self._execute(order, loaded, Run(harness)) | {"ir": loaded.ir}

    def _generate_and_import(self, workflow: str) -> _Loaded | Fields:
        generated = self._compiler.generate(workflow)
        if "status" in generated:
            return generated
        try:
            package = import_package(generated["files"])
        except Exception as error:
            return failure(error, "import") | {"ir": generated["ir"]}
        return _Loaded(package, generated["ir"])

    async def _execute(self, order: Fields, loaded: _Loaded, run: Run) -> Fields:
        phase = "construct"
        try:
            if not order["job"].get("same_agent"):
                self._agent = Agent(order, *loaded)
            phase, agent = "run", self._agent
            consume = _await_result if order["mode"] == "run" else _read_stream
            with agent.runs.opened(run):
                reader = EventReader(loaded.ir)
                run.consumer = asyncio.create_task(consume(agent, order["job"], run, reader))
                if order["job"].get("cancel_beforehand"):
                    run.cancel()
                done = await run.consumer
        except UnsupportedError as error:
            return {"status": "unsupported", "message": str(error)}
        except (Exception, asyncio.CancelledError) as error:
            is_cancelled = run.cancelled and isinstance(error, asyncio.CancelledError)
            done = {"status": "cancelled"} if is_cancelled else failure(error, phase)
        # A stream that was left is closed, and its run cancelled, by tasks that are still to run.
        await run.harness.idle()
        return done | {"interrupted": run.interrupted, "console": run.console}


async def _await_result(agent: Agent, job: Fields, run: Run, reader: EventReader) -> Fields:
    result = await agent.start("run", job)
    return {"status": "completed", "output": reader.output(run.stage, result.output)}


async def _read_stream(agent: Agent, job: Fields, run: Run, reader: EventReader) -> Fields:
    last: Fields = {}
    result: Any = None
    async with aclosing(agent.start("stream", job)) as stream:
        async for event in stream:
            run.harness.emit(last := reader.read(event), stamp(event))
            result = event.result
            if run.closing and event.kind == "model_delta":
                return {"status": "cancelled"}
    done = {"status": "completed", "output": last.get("output")}
    if state := getattr(result, "state", None):
        outputs = {stage: reader.whole(stage, out) for stage, out in state.stage_outputs.items()}
        done["state"] = {"stage": state.current_stage_id, "steps": state.steps, "outputs": outputs}
    return done


async def _examine(job: Fields) -> Fields:
    try:
        return {"status": "completed", "output": await examine(job)}
    except Exception as error:
        return failure(error, "run")
