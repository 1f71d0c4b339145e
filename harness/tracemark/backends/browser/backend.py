"""One browser for a whole run. Workflow jobs go to its page by the backend protocol. Cell and agent
jobs run here, as on the reference, on VMs in the page."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from tracemark._support import npm
from tracemark._support.settings import Settings
from tracemark._support.values import JsonObject
from tracemark.backends.base import BackendFault, Unsupported
from tracemark.backends.browser.cells import PageVMs
from tracemark.backends.browser.link import Link, Payload, Procedure
from tracemark.backends.browser.page import Page
from tracemark.backends.browser.steering import SteeredHarness, Tally, inexpressible, spell
from tracemark.backends.nemoir_packages import COMPILER, WEB_RUNTIME, npm_version, replacements
from tracemark.backends.wire import DEFAULT_TIMEOUT, WireBackend
from tracemark.kinds.agent.runner import agent_runner_on
from tracemark.kinds.cells.runner import cell_runner_on, describe_wasm
from tracemark.lab.builder import STEERING_MODEL_ID, ensure_steering_model, serve_model
from tracemark.protocol.jobs import BackendInfo, Harness, Job, Outcome
from tracemark.suite.script import ScriptPlayer

WEBLLM = "@mlc-ai/web-llm"
START_TIMEOUT = 60.0

_RUNNERS = {"cells": cell_runner_on, "agent": agent_runner_on}
_FEATURES = frozenset({"cells", "agents", "cell-extensions", "cell-limits"})
_START = "async ([entry, socket, setup]) => (await import(entry)).start(socket, setup)"


class BrowserBackend:
    """The backend `browser`: the web runtime and the cell VM in Chromium, with scripted replies."""

    name = "browser"
    default_timeout = DEFAULT_TIMEOUT

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._overrides = replacements(settings, COMPILER, WEB_RUNTIME, WEBLLM)
        self._timeout = settings.timeout or self.default_timeout
        self._wire = WireBackend(
            self._connect, timeout=self._timeout, start_timeout=max(self._timeout, START_TIMEOUT)
        )
        self._procedures: dict[str, Procedure] = {}
        # Both belong to the latest browser.
        self.link: Link
        self._runner: Callable[[str], Callable[[Job, Harness], Outcome]]

    def start(self) -> BackendInfo:
        return self._wire.start()

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        if job.kind == "workflow":
            return self._wire.run(job, script)
        self.start()
        self.link.deadline = time.monotonic() + self._timeout
        try:
            outcome = self._run_here(job, script)
            if self.link.fault:
                raise self.link.fault
        except Unsupported:
            raise
        except BaseException:
            # A cell may still be waiting in the page.
            with suppress(BackendFault):
                self._wire.close()
            raise
        return outcome

    def close(self) -> None:
        self._wire.close()

    def _run_here(self, job: Job, script: ScriptPlayer) -> Outcome:
        return self._runner(job.kind)(job, script)

    def _model(self) -> Path | None:
        return None

    def _connect(self) -> Link:
        wasm = self._settings.cell_vm
        wasm_name, lacking = describe_wasm(wasm) if wasm else ("", frozenset[str]())
        bundle = npm.bundle(["backend/main", "steered-worker"], "browser", self._overrides)
        packages = npm.ensure_packages(self._overrides)
        modules = packages / "node_modules"
        model = self._model()
        page = Page(
            {"/lab": bundle, "/compiler": modules / COMPILER, "/esbuild": modules / "esbuild-wasm"},
            chromium=self._settings.chromium,
            need_webgpu=model is not None,
        )
        try:
            webllm = f"WebLLM {npm_version(packages, WEBLLM)}" if model else ""
            setup: JsonObject = {
                "name": self.name,
                "runtimeVersion": npm_version(packages, WEB_RUNTIME),
                "platform": ", ".join(filter(None, [wasm_name, webllm, _platform(page)])),
                "features": sorted(_FEATURES - lacking),
                "model": serve_model(page.server, model, STEERING_MODEL_ID) if model else None,
            }
            page.evaluate(_START, ["/lab/backend/main.js", page.socket_url, setup])
        except BaseException:
            page.close()
            raise
        self.link = Link(page, self._procedures)
        vms = PageVMs(self.link, wasm)
        self._runner = cache(lambda kind: _RUNNERS[kind](vms))
        return self.link


class WebLLMBackend(BrowserBackend):
    """The backend `webllm`: the same, with real WebLLM steered to say each reply."""

    name = "webllm"
    # A software adapter takes many seconds over a reply of 1,024 tokens.
    default_timeout = 60.0

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.tally = Tally()
        self._spelled: list[JsonObject] = []
        self._procedures = {"spell": self._spell}

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        self._spelled.clear()
        outcome = super().run(job, script)
        # A script that has run out also answers with a failure, and that case must fail.
        if not script.faults:
            for _, _, answer, _ in script.requests:
                if reason := inexpressible(answer):
                    raise Unsupported(reason)
        self.tally.cases += bool(self._spelled)
        self.tally.replies += len(self._spelled)
        self.tally.constrained += sum(bool(reply.get("constrained")) for reply in self._spelled)
        return outcome

    def close(self) -> None:
        tally, self.tally = self.tally, Tally()
        if tally.cases:
            print(
                f"tracemark: WebLLM said {tally.replies} replies in {tally.cases} cases, "
                f"{tally.constrained} of the replies under a grammar",
                file=sys.stderr,
            )
        super().close()

    def _run_here(self, job: Job, script: ScriptPlayer) -> Outcome:
        harness = SteeredHarness(script, self.link)
        outcome = self._runner(job.kind)(job, harness)
        if (verdict := harness.verdict) is None:
            return outcome
        if verdict["status"] == "unsupported":
            raise Unsupported(verdict["message"])
        return Outcome("failed", error=verdict.get("error", ""), message=verdict["message"])

    def _model(self) -> Path:
        return ensure_steering_model()

    def _spell(self, order: Payload) -> Payload:
        self._spelled.append(spell(order.value["pieces"], order.value.get("schema")))
        return Payload(self._spelled[-1])


def _platform(page: Page) -> str:
    major = page.evaluate("navigator.userAgent.match(/Chrome\\/(\\d+)/)?.[1]")
    adapter = page.browser.adapter
    return f"Chromium {major} on {adapter}" if adapter else f"Chromium {major} without WebGPU"
