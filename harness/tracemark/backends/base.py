"""What the runner asks of a backend."""

from typing import Literal, Protocol

from tracemark.errors import TracemarkError
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.suite.script import ScriptPlayer


class Backend(Protocol):
    """Runs jobs one at a time, and stays alive between them."""

    def start(self) -> BackendInfo:
        """Start the backend unless it is running. Cheap once it is."""

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        """Run `job`, asking `script` for each reply and result.

        Raises `BackendFault` if there is no outcome, and `Unsupported` to decline the job.
        """

    def close(self) -> None:
        """Stop all that it started. Raises `BackendFault` if it spoke after its last job."""


class BackendFault(TracemarkError):
    """The backend gave no outcome. It is started anew for the next job."""

    def __init__(
        self, verdict: Literal["crash", "timeout", "protocol-error"], message: str
    ) -> None:
        super().__init__(message)
        self.verdict = verdict


class Unsupported(TracemarkError):
    """The backend cannot express this job. The message says why."""


class OutOfScope(Unsupported):
    """What the backend declared of itself rules this job out, so it has not declined it."""
