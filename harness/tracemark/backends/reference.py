"""The reference, in this process."""

from collections.abc import Callable
from pkgutil import resolve_name

from tracemark import __version__
from tracemark._support.settings import Settings
from tracemark.protocol.features import FEATURES
from tracemark.protocol.jobs import BackendInfo, Harness, Job, Outcome

# Each names a callable from `Settings` to the function that runs that kind of job.
_RUNNERS = {
    "workflow": "tracemark.kinds.workflow.runner:workflow_runner",
    "cells": "tracemark.kinds.cells.runner:cell_runner",
    "agent": "tracemark.kinds.agent.runner:agent_runner",
}
_ALL_FEATURES = frozenset(FEATURES) - {"session"}


class ReferenceBackend:
    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        self._runners: dict[str, Callable[[Job, Harness], Outcome]] = {}
        self._info: BackendInfo | None = None

    def start(self) -> BackendInfo:
        if self._info is None:
            version, features = __version__, _ALL_FEATURES
            if self._settings.cell_vm:
                from tracemark.kinds.cells.runner import describe_wasm

                name, lacking = describe_wasm(self._settings.cell_vm)
                version, features = f"{version} with {name}", features - lacking
            self._info = BackendInfo("reference", version, features)
        return self._info

    def run(self, job: Job, script: Harness) -> Outcome:
        if job.kind not in self._runners:
            self._runners[job.kind] = resolve_name(_RUNNERS[job.kind])(self._settings)
        return self._runners[job.kind](job, script)

    def close(self) -> None:
        self._runners.clear()
