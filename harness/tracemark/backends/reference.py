"""The reference, in this process."""

from pkgutil import resolve_name

from tracemark import __version__
from tracemark._support.settings import Settings
from tracemark.backends.base import Unsupported
from tracemark.kinds import load_kind
from tracemark.protocol.features import FEATURES, IR_ONLY
from tracemark.protocol.jobs import BackendInfo, Harness, Job, JobRunner, Outcome

# The bundled tools, adapters, archives and reports of the published runtimes.
_PUBLISHED_ONLY = {
    *("model-config", "archives", "file-tools", "shell-tool", "console-tools", "ui-host"),
    *("http-tool", "storage-tools", "code-tools", "typed-tools"),
    *("host-code", "public-api", "read-only-types"),
    *("event-ids", "tool-context", "run-state", "interruptions"),
}
_ALL_FEATURES = (
    frozenset(FEATURES) - _PUBLISHED_ONLY - {"provider", "real-tools", "session", IR_ONLY}
)


class ReferenceBackend:
    """A `Backend` that hands each job to the runner of its kind."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        self._runners: dict[str, JobRunner] = {}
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
            if (runner := load_kind(job.kind).runner) is None:
                raise Unsupported(f"the reference runs no {job.kind} jobs")
            self._runners[job.kind] = resolve_name(runner)(self._settings)
        return self._runners[job.kind](job, script)

    def close(self) -> None:
        self._runners.clear()
