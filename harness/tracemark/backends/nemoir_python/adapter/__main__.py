"""`python -m adapter RUNTIME_FOLDER RUNTIME_VERSION DEPENDENCIES COMPILER_COMMAND...`"""

import sys

from .compiler import Compiler
from .confinement import confine
from .link import Link

# These take a folder or a server for each run, and so cannot share an agent.
_OF_ONE_RUN = ["model-config", "archives", "file-tools", "shell-tool", "console-tools"]
FEATURES = [
    *("workflows", "raw-ir", "visual", "python-target", "paths", "ungated-js"),
    *("native", "streaming", "cancellation", "adapters"),
    *("tool-choice-errors", "typed-tools", "host-code", "reuse", *_OF_ONE_RUN),
    *("public-api", "read-only-types"),
    *("event-ids", "call-ids", "tool-schemas", "tool-context", "run-state", "interruptions"),
]
# The generated `Agent` leaves the state out of its result.
MODES = [
    {"name": "stream", "lacks": ["run-state"]},
    {"name": "run", "lacks": ["run-state"], "events": False},
    {"name": "reused", "lacks": _OF_ONE_RUN, "reuses_agent": True},
]


def main(folder: str, version: str, dependencies: str, *compiler_command: str) -> None:
    """Say hello, and run jobs until the harness ends."""
    link = Link()
    compiler = Compiler(compiler_command)
    confine()
    sys.path += [folder, dependencies]
    # Only now can the runtime be imported, and whatever it prints goes to stderr.
    from .jobs import JobRunner

    runner = JobRunner(compiler)
    link.send(
        type="hello",
        protocol_version=1,
        name="nemoir-python",
        version=f"compiler {compiler.version()}, nemoir-runtime {version}",
        features=FEATURES,
        modes=MODES,
    )
    link.serve(runner.run)


if __name__ == "__main__":
    main(*sys.argv[1:])
