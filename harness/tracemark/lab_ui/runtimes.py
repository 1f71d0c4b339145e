"""The browsers and the model behind the page. Each starts when first needed, and then stays."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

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
from tracemark.lab_ui.run_events import Feed
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.runner import run_case
from tracemark.suite.script import ScriptPlayer

Mode: TypeAlias = Literal["scripted", "steered", "real"]


class Stand:
    def __init__(self, settings: Settings, live_timeout: float | None) -> None:
        self._settings, self._timeout = settings, live_timeout or DEFAULT_TIMEOUT
        patient = settings.model_copy(update={"timeout": self._timeout})
        self._reference = open_backend("reference", settings)
        self._runtimes: dict[Mode, Backend] = {
            "scripted": open_backend("browser", settings),
            "steered": open_backend("webllm", settings),
            "real": open_backend("browser", patient),
        }
        self._model: BrowserModel | None = None
        self._model_name = ""
        self._feed: Feed

    def run(self, case: LiveCase, mode: Mode, model: str, feed: Feed) -> None:
        self._feed, runtime = feed, self._runtimes[mode]
        if mode != "real" and not case.scripted:
            return feed.abandon("error", "a live case has no script; choose a real model")
        feed.status("Starting the browser")
        try:
            platform = runtime.start().version
        except BackendFault as fault:
            return feed.abandon(fault.verdict, str(fault))
        if mode != "real":
            feed.status("Running")
            result = run_case(case.written, _Watched(runtime, feed))
            return feed.conclude(result, run_case(case.written, self._reference).events, platform)
        try:
            feed.status("Loading the model")
            speaker = self._model_named(model)
            platform = f"{speaker.start()}; {platform}"
            feed.status("Running")
            run = LiveRunner(runtime, self._reference, speaker, self._timeout, feed).run(case)
        except BrowserGoneError:
            self._drop_model()
            raise
        return feed.conclude(run.result, run.reference_events, platform)

    def interrupt(self) -> None:
        """From any thread: end the wait for a model."""
        if model := self._model:
            model.interrupt()

    def close(self) -> None:
        self._drop_model()
        for runtime in self._runtimes.values():
            with suppress(BackendFault):
                runtime.close()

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
        self._feed.status(f"Loading {progress.model}: {progress.fraction:.0%}")


@dataclass(frozen=True)
class _Watched:
    """A backend whose events, and the scripted replies before them, go to the page too."""

    backend: Backend
    feed: Feed

    def start(self) -> BackendInfo:
        return self.backend.start()

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        keep, told = script.emit, 0

        def emit(event: Event) -> None:
            nonlocal told
            for request, _, (reply, stream), _ in script.requests[told:]:
                self.feed.asked(request)
                if not stream and not isinstance(reply, Failure):
                    calls = (f"{call.tool}({show(call.args)})" for call in reply.calls)
                    self.feed.heard("\n".join(filter(None, [reply.text, *calls])))
            told = len(script.requests)
            if event["kind"] == "model_delta":
                self.feed.heard(str(event.get("text")))
            keep(event)
            self.feed.saw(event)

        script.emit = emit
        return self.backend.run(job, script)

    def close(self) -> None:
        self.backend.close()
