"""The published compiler and Python runtime. `adapter` drives them in a process of its own."""

import sys
from pathlib import Path

from tracemark._support import npm
from tracemark._support.settings import Settings
from tracemark.backends.nemoir_packages import COMPILER, PYTHON_RUNTIME, replacements
from tracemark.backends.nemoir_python.install import DEPENDENCIES, PINNED_VERSION, locate_runtime
from tracemark.backends.process import ProcessChannel
from tracemark.backends.wire import WireBackend
from tracemark.protocol.jobs import Job, Outcome
from tracemark.suite.script import ScriptPlayer


class _PythonBackend(WireBackend):
    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        # They are large, and most jobs do without them.
        if "provider" in job.body or "archive" in job.body:
            DEPENDENCIES.install()
        return super().run(job, script)


def open_backend(settings: Settings) -> WireBackend:
    """The backend `nemoir-python`, not yet started."""
    overrides = replacements(settings, COMPILER)
    source = settings.packages.get(PYTHON_RUNTIME, PINNED_VERSION)

    def connect() -> ProcessChannel:
        runtime = locate_runtime(source)
        compiler = npm.bundle(["node-compiler"], "node", overrides) / "node-compiler.js"
        # Without site-packages, the runtime sees nothing of the user's environment.
        python = [sys.executable, "-S", "-P", "-B", "-m", "adapter"]
        return ProcessChannel(
            [
                *python,
                runtime.folder,
                runtime.version,
                DEPENDENCIES.folder,
                npm.node_program(),
                compiler,
            ],
            # The runtime's prompts list a set, whose order follows the hash seed.
            env={"PYTHONPATH": str(Path(__file__).parent), "PYTHONHASHSEED": "0"},
            # The runtime resolves relative paths here, so no verdict may hang on the user's folder.
            cwd=compiler.parent,
        )

    return _PythonBackend(connect, timeout=settings.timeout)
