"""Jobs, by the path that users take: generate the package, import it, build an agent and run it."""

import asyncio
import importlib
import json
from contextlib import aclosing, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

import nemoir_runtime as runtime

from .agents import Agent, Loaded
from .archive_library import Library
from .archives import examine
from .compiler import Compiler
from .confinement import allowed
from .events import EventReader, stamp
from .link import Fields, Harness, UnsupportedError, failure
from .manifests import build_manifest, check_manifest
from .packages import import_package, installed
from .public_api import answer
from .runs import Run

_WORKFLOWS_KEPT = 256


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
            return await self._examine(job)
        if order["kind"] == "public_api":
            return _answer(job)
        if "ir" in job:
            return await self._run_ir(order, harness)
        loaded = self._load(json.dumps(job["source"] if "source" in job else job["visual"]))
        if not isinstance(loaded, Loaded):
            return loaded
        if not job["execute"]:
            return {"status": "accepted", "phase": "import", "ir": loaded.ir}
        if "provider" in job or "archive" in job:
            # The runtime's dependencies may have been installed just now.
            importlib.invalidate_caches()
        with installed(loaded.package) if loaded.package and "archive" in job else nullcontext():
            return await self._execute(order, loaded, harness) | {"ir": loaded.ir}

    async def _examine(self, job: Fields) -> Fields:
        try:
            if "calls" not in job:
                return {"status": "completed", "output": await examine(job)}
            manifest = cast(Loaded, self._load(json.dumps(job["workflow"]))).manifest
            library = Library(manifest, Path(job["folder"]))
            results = [await library.result_of(*call) for call in job["calls"]]
            return {"status": "completed", "output": {"results": results}}
        except Exception as error:
            return failure(error, "run")

    async def _run_ir(self, order: Fields, harness: Harness) -> Fields:
        job = order["job"]
        if "archive" in job:
            message = "only a generated agent binds an archive to its IR"
            return {"status": "unsupported", "message": message}
        try:
            check_manifest(manifest := build_manifest(job["ir"]))
        except runtime.WorkflowValidationError as error:
            return {"status": "rejected", "phase": "compile", "message": str(error)}
        except Exception as error:
            return failure(error, "import")
        if not job["execute"]:
            return {"status": "accepted", "phase": "import"}
        return await self._execute(order, Loaded(job["ir"], manifest), harness)

    def _generate_and_import(self, workflow: str) -> Loaded | Fields:
        generated = self._compiler.generate(workflow)
        if "status" in generated:
            return generated
        try:
            package = import_package(generated["files"])
        except Exception as error:
            return failure(error, "import") | {"ir": generated["ir"]}
        return Loaded(generated["ir"], package.WORKFLOW_MANIFEST, package)

    async def _execute(self, order: Fields, loaded: Loaded, harness: Harness) -> Fields:
        phase, run = "construct", Run(harness, is_watched=order["mode"] != "run")
        try:
            if not order["job"].get("same_agent"):
                self._agent = Agent(order, loaded)
            phase, agent = "run", self._agent
            consume = _await_result if order["mode"] == "run" else _read_stream
            if order["mode"] == "reused" and order["job"].get("host_code", {}).get("slow_sink"):
                consume = _fill_slow_sink
            listening = harness.listening(run.cancel) if "provider_url" in order else nullcontext()
            with agent.runs.opened(run), listening:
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
    return _completed(last, result, reader)


async def _fill_slow_sink(agent: Agent, job: Fields, run: Run, reader: EventReader) -> Fields:
    last: Fields = {}

    async def sink(event: Any) -> None:
        nonlocal last
        # A request waits once, and so overtakes the event of a runtime that does not await this.
        for _ in range(2):
            await run.harness.idle()
        run.harness.emit(last := reader.read(event), stamp(event))

    result = await agent.start("run", job, event_sink=sink)
    return _completed(last, result, reader)


def _completed(last: Fields, result: Any, reader: EventReader) -> Fields:
    done = {"status": "completed", "output": last.get("output")}
    if state := getattr(result, "state", None):
        outputs = {stage: reader.whole(stage, out) for stage, out in state.stage_outputs.items()}
        done["state"] = {"stage": state.current_stage_id, "steps": state.steps, "outputs": outputs}
    return done


def _answer(job: Fields) -> Fields:
    try:
        return {"status": "completed", "output": answer(job)}
    except UnsupportedError as error:
        return {"status": "unsupported", "message": str(error)}
    except Exception as error:
        return failure(error, "run")
