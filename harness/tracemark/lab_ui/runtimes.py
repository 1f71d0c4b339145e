"""The browsers and the model behind the page. Each starts when first needed, and then stays."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from tracemark._support.settings import Settings
from tracemark._support.values import show
from tracemark.backends.base import Backend, BackendFault
from tracemark.backends.registry import open_backend
from tracemark.explore.live.cases import LiveCase
from tracemark.explore.live.model import BrowserModel
from tracemark.explore.live.runs import DEFAULT_TIMEOUT, LiveRunner
from tracemark.lab.page import BrowserGoneError
from tracemark.lab.progress import Progress
from tracemark.lab.session import WebLLMSession
from tracemark.lab_ui.conclusion import ReferenceRun
from tracemark.lab_ui.messages import RunMode
from tracemark.lab_ui.run_events import RunEvents
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ActionProtocol, Failure
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.runner import run_case
from tracemark.suite.script import ScriptPlayer


class Runtimes:
    """Runs one case at a time, in a browser and on the reference."""

    def __init__(self, settings: Settings, live_timeout: float | None) -> None:
        self._settings, self._timeout = settings, live_timeout or DEFAULT_TIMEOUT
        patient = settings.model_copy(update={"timeout": self._timeout})
        self._reference = open_backend("reference", settings)
        self._runtimes: dict[RunMode, Backend] = {
            "scripted": open_backend("browser", settings),
            "steered": open_backend("webllm", settings),
            "real": open_backend("browser", patient),
        }
        self._model: BrowserModel | None = None
        self._model_name = ""
        self._events: RunEvents

    def run(
        self, read_case: Callable[[], LiveCase], mode: RunMode, model: str, events: RunEvents
    ) -> None:
        """Run a case and tell `events`. Raises `InputError`, or `CancelledError` once stopped."""
        self._events, runtime = events, self._runtimes[mode]
        events.status("Reading the files")
        case = read_case()
        if mode != "real" and not case.scripted:
            return events.abandon("error", "a live case has no script; choose a real model")
        events.status("Starting the browser")
        try:
            info = runtime.start()
        except BackendFault as fault:
            return events.abandon(fault.verdict, str(fault))
        if mode == "real":
            # Said before a model is loaded for nothing.
            if isinstance(reason := case.obstacle or case.runnable().plan_for(info), str):
                return events.abandon("unsupported", reason)
            return self._run_live(read_case, model, info)
        events.begin(case)
        result = run_case(case.written, _Watched(runtime, events))
        due = run_case(case.written, _WithProtocol(self._reference, info.protocol))
        reference = ReferenceRun(due.events, due.outcome)
        return events.conclude(result, reference, info.version, live=False)

    def interrupt(self) -> None:
        """From any thread: end the wait for a model."""
        if model := self._model:
            model.interrupt()

    def close(self) -> None:
        """Close every browser."""
        self._drop_model()
        for runtime in self._runtimes.values():
            with suppress(BackendFault):
                runtime.close()

    def _run_live(self, read_case: Callable[[], LiveCase], name: str, info: BackendInfo) -> None:
        events, model = self._events, self._model_named(name)
        runner = LiveRunner(self._runtimes["real"], self._reference, model, self._timeout, events)
        try:
            events.status("Preparing the model")
            platform = f"{model.start()}; {info.version}"
            # A first build takes minutes, in which the files may have changed.
            case = read_case()
            events.begin(case)
            run = runner.run(case)
        except BrowserGoneError:
            self._drop_model()
            raise
        outcome = run.evidence.replay_outcome if run.evidence else None
        reference = ReferenceRun(run.reference_events, outcome)
        events.conclude(run.result, reference, platform, live=True)

    def _model_named(self, name: str) -> BrowserModel:
        if self._model is None or name != self._model_name:
            self._drop_model()
            chromium = self._settings.chromium
            session = WebLLMSession(name or None, chromium=chromium, on_progress=self._progress)
            self._model, self._model_name = BrowserModel(session), name
        return self._model

    def _drop_model(self) -> None:
        model, self._model = self._model, None
        if model:
            model.close()

    def _progress(self, progress: Progress) -> None:
        step = progress.text.partition("[")[0].rstrip(". ")
        self._events.status(f"{progress.model}: {step} {progress.fraction:.0%}")


@dataclass(frozen=True)
class _WithProtocol:
    """A backend with another default protocol. One raw reply means different things in each."""

    backend: Backend
    protocol: ActionProtocol

    def start(self) -> BackendInfo:
        return replace(self.backend.start(), protocol=self.protocol)

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        if job.kind == "workflow":
            body = cast(WorkflowJob, job.body).copy()
            body["defaults"] = {"protocol": self.protocol, **body["defaults"]}
            job = replace(job, body=body)
        return self.backend.run(job, script)

    def close(self) -> None:
        self.backend.close()


@dataclass(frozen=True)
class _Watched:
    """A backend whose events, and the scripted replies before them, go to the page too."""

    backend: Backend
    events: RunEvents

    def start(self) -> BackendInfo:
        return self.backend.start()

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        keep, told = script.emit, 0

        def emit(event: Event) -> None:
            nonlocal told
            for request, _, (reply, stream), _ in script.requests[told:]:
                self.events.asked(request)
                if not stream and not isinstance(reply, Failure):
                    calls = (f"{call.tool}({show(call.args)})" for call in reply.calls)
                    self.events.heard("\n".join(filter(None, [reply.text, *calls])))
            told = len(script.requests)
            if event["kind"] == "model_delta":
                self.events.heard(str(event.get("text")))
            keep(event)
            self.events.saw(event)

        script.emit = emit
        return self.backend.run(job, script)

    def close(self) -> None:
        self.backend.close()
