"""Backends for session cases: `WebLLMSession`, and the published runtime's session."""

import asyncio
from contextlib import AsyncExitStack
from typing import cast

from tracemark import __version__
from tracemark._support import npm
from tracemark._support.settings import Settings
from tracemark.backends.base import Backend, BackendFault
from tracemark.backends.nemoir_packages import COMPILER, WEB_RUNTIME, npm_version, replacements
from tracemark.backends.session.published import PublishedDriver, generated_js_worker
from tracemark.backends.session.reference import ReferenceDriver
from tracemark.kinds.session.app_steps import IN_APP
from tracemark.kinds.session.driver import AppDriver, SessionDriver
from tracemark.kinds.session.model_files import ServedModels
from tracemark.kinds.session.runner import SessionRun
from tracemark.kinds.session.steps import CaseModel, Step
from tracemark.lab.builder import ensure_steering_model
from tracemark.lab.page import BrowserGoneError, LabPage, PageError, open_page
from tracemark.protocol.job_bodies import SessionJob
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.suite.script import ScriptPlayer

CASE_SECONDS = 90


class SessionBackend:
    """One offline browser for a whole run. Each case gets a new page and an empty storage."""

    def __init__(self, settings: Settings, name: str, entries: tuple[str, ...]) -> None:
        self._settings, self._name = settings, name
        self._packages = replacements(settings, COMPILER, WEB_RUNTIME, "@mlc-ai/web-llm")
        self._entries = (*entries, "session/probe")
        self._runner: asyncio.Runner | None = None
        self._stack = AsyncExitStack()

    def version(self) -> str:
        """The version of the runtime under test."""
        return __version__

    def driver(self, page: LabPage) -> SessionDriver:
        """What carries out the steps."""
        return ReferenceDriver(page)

    def start(self) -> BackendInfo:
        """Open the browser unless it is open."""
        if self._runner is None:
            version = self.version()
            chromium = self._settings.chromium
            opening = open_page(self._entries, packages=self._packages, chromium=chromium)
            self._runner = asyncio.Runner()
            try:
                self._page = self._runner.run(self._stack.enter_async_context(opening))
                self._driver = self.driver(self._page)
                self._model = ensure_steering_model()
            except BaseException:
                self.close()
                raise
            features = {"session", IN_APP} if isinstance(self._driver, AppDriver) else {"session"}
            self._info = BackendInfo(self._name, version, frozenset(features), "envelope")
        return self._info

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        """Take a case's steps. Raises `BackendFault` if they give no outcome."""
        from playwright.async_api import Error

        assert self._runner is not None
        body = cast(SessionJob, job.body)
        seconds = self._settings.timeout or CASE_SECONDS
        try:
            self._runner.run(asyncio.wait_for(self._run(body, script), seconds))
        except TimeoutError:
            self.close()
            raise BackendFault("timeout", f"the case took more than {seconds:g} s") from None
        except (BrowserGoneError, Error) as error:
            self.close()
            raise BackendFault("crash", str(error)) from None
        except PageError as error:
            raise BackendFault("crash", f"the session did not open: {error}") from None
        except (LookupError, TypeError, AttributeError) as error:
            # No failure of the step, which a case might expect.
            cause = f"an answer of the runtime does not have its documented form: {error!r}"
            raise BackendFault("protocol-error", cause) from None
        return Outcome("completed")

    def close(self) -> None:
        """Close the browser."""
        runner, self._runner = self._runner, None
        if runner:
            with runner:
                runner.run(self._stack.aclose())

    async def _run(self, body: SessionJob, script: ScriptPlayer) -> None:
        server, browser = self._page.server, self._page.browser
        server.heal()
        await browser.page.reload()
        devtools = await browser.context.new_cdp_session(browser.page)
        everything = {"origin": server.origin, "storageTypes": "all"}
        await devtools.send("Storage.clearDataForOrigin", everything)
        await devtools.detach()
        models = [CaseModel.model_validate(model) for model in body["models"]]
        run = SessionRun(self._page, self._driver, ServedModels(server, self._model, models))
        await run.start()
        for step in body["steps"]:
            script.emit(await run.take(Step.model_validate(step)))


class PublishedBackend(SessionBackend):
    """The backend `nemoir-session`."""

    ENTRIES = ("session/published", PublishedDriver.worker)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, "nemoir-session", self.ENTRIES)

    def version(self) -> str:
        return npm_version(npm.ensure_packages(self._packages), WEB_RUNTIME)

    def driver(self, page: LabPage) -> SessionDriver:
        return PublishedDriver(page, generated_js_worker(self._packages))


def open_reference_backend(settings: Settings) -> Backend:
    """The backend `reference-session`."""
    return SessionBackend(settings, "reference-session", ("session/main", ReferenceDriver.worker))


def open_published_backend(settings: Settings) -> Backend:
    """The backend `nemoir-session`."""
    return PublishedBackend(settings)
