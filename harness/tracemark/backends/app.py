"""`app:MODULE:FUNCTION`: the user's own code, in a process of its own, on the scripted provider."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import cast

import tracemark_app
from tracemark.backends.base import BackendFault, OutOfScope
from tracemark.backends.process import ProcessChannel
from tracemark.backends.provider_link import play_job
from tracemark.backends.wire import WireBackend
from tracemark.errors import InputError, SetupError
from tracemark.kinds.workflow.compiled import compile_job
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.provider import Provider, client_environment
from tracemark.suite.script import Script, ScriptPlayer
from tracemark_app.declaration import WORKFLOW_FEATURE
from tracemark_app.host import LOAD_FAILURE

# Agent frameworks are slow to import.
START_SECONDS = 120.0
#: The script that serves an app.
HOST = Path(tracemark_app.__file__).with_name("__main__.py")


class AppBackend(WireBackend):
    """Runs cases on the function `target`, which is `MODULE:FUNCTION` or `FILE.py:FUNCTION`.

    `python` gives the interpreter when the app is started, so it may install one first; that
    environment needs no Tracemark. `env` is added to the app's environment, and `cwd` is where it
    runs and its module is looked for. Raises `InputError` if `target` has another form.
    """

    def __init__(
        self,
        target: str,
        *,
        timeout: float | None = None,
        python: Callable[[], str | Path] = lambda: sys.executable,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        source, _, function = target.rpartition(":")
        if not source or not function.isidentifier():
            hint = "write app:MODULE:FUNCTION or app:FILE.py:FUNCTION"
            raise InputError(f"{target!r} names no function", hint=hint)
        self.target, self._python = target, python
        self._provider: Provider | None = None

        def connect() -> ProcessChannel:
            variables = {**self._client_variables(), **(env or {})}
            return ProcessChannel(self.command(), env=variables, cwd=cwd)

        super().__init__(
            connect, timeout=timeout, start_timeout=START_SECONDS, play=self._play_twice
        )

    def command(self) -> Sequence[str | Path]:
        """The command that serves the app. It is asked for whenever the app is started."""
        return [self._python(), "-P", HOST, self.target]

    def start(self) -> BackendInfo:
        """Raises `SetupError` if the app cannot be imported, or declares an unknown feature."""
        try:
            return super().start()
        except BackendFault as fault:
            _, failure, cause = str(fault).rpartition(LOAD_FAILURE)
            if failure:
                raise SetupError(failure + cause) from None
            if fault.verdict == "protocol-error":
                raise SetupError(f"the app's declaration is wrong: {fault}") from None
            raise

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        if job.kind == "workflow":
            body = cast(WorkflowJob, job.body)
            compiled = compile_job(body)
            if compiled.workflow is None or not body["execute"]:
                raise OutOfScope("an app compiles no workflow")
            own = {name for name in self.start().features if name.startswith(WORKFLOW_FEATURE)}
            if own and WORKFLOW_FEATURE + compiled.workflow.workflow.id not in own:
                raise OutOfScope("the app is another workflow")
            job = replace(job, body=body | {"ir": compiled.ir})
        return super().run(job, script)

    def close(self) -> None:
        try:
            super().close()
        finally:
            provider, self._provider = self._provider, None
            if provider:
                provider.close()

    @contextmanager
    def _play_twice(
        self, job: Job, script: ScriptPlayer, cancel: Callable[[], object]
    ) -> Iterator[str]:
        """A run has a URL of its own. A client that the app made at import has the server's."""
        assert self._provider
        with (
            play_job(self._provider, job, script, cancel, at_root=True),
            play_job(self._provider, job, script, cancel) as endpoint,
        ):
            yield endpoint.url

    def _client_variables(self) -> dict[str, str]:
        """A client that is given no URL must not reach a real provider with the user's key."""
        self._provider = self._provider or Provider()
        with self._provider.open(Script().player(), stage_of=lambda _: "", at_root=True) as root:
            return client_environment(root.url)
