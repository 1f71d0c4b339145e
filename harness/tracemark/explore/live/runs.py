"""One live case: a free run in the browser, its replay on the reference, and the verdict."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import cast

from tracemark.backends.base import Backend, BackendFault, Unsupported
from tracemark.explore.live.cases import LiveCase
from tracemark.explore.live.invariants import Evidence, breaches
from tracemark.explore.live.model import Model
from tracemark.explore.live.script import OpenScript
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure, ModelRequest
from tracemark.protocol.jobs import Answer, Job, Outcome
from tracemark.runner import Result
from tracemark.suite.case import Case
from tracemark.suite.script import EndlessRunError, Script, ScriptPlayer

# A software adapter reads some 15 tokens of a prompt a second.
DEFAULT_TIMEOUT = 900.0
_NOT_SAID = Answer(Failure("the model was not asked for this reply"))


class Watcher:
    """Told of a run as it happens. An exception of its own ends the run."""

    def asked(self, request: ModelRequest) -> None:
        """The model starts on a reply."""

    def heard(self, text: str) -> None:
        """The model has said a piece of it."""

    def saw(self, event: Event) -> None:
        """The runtime has emitted an event."""


@dataclass(frozen=True)
class LiveRun:
    """`evidence` is None if the run in the browser gave no outcome."""

    case: LiveCase
    result: Result
    evidence: Evidence | None = None

    @property
    def reference_events(self) -> list[Event]:
        """The trace of the replay on the reference."""
        return self.evidence.replay.events if self.evidence else []


@dataclass
class LiveRunner:
    """Runs live cases on `runtime` with `model`, and replays each on `reference`."""

    runtime: Backend
    reference: Backend
    model: Model
    timeout: float = DEFAULT_TIMEOUT
    watcher: Watcher = field(default_factory=Watcher)

    def run(self, case: LiveCase) -> LiveRun:
        """The run and its verdict. A crash or a hang is a verdict too, not an error."""
        script = ScriptPlayer(Script())
        tokens: list[int] = []
        try:
            if case.obstacle:
                raise Unsupported(case.obstacle)
            runnable = case.runnable()
            job = _job(runnable, self.runtime)
            script = live = OpenScript(case.written, self._asker(case, tokens), self.watcher.saw)
            outcome = self.runtime.run(job, live)
            replay, due = self._replay(case, _job(runnable, self.reference), live)
        except Unsupported as reason:
            return LiveRun(case, Result(case.written, "unsupported", script, reason=str(reason)))
        except BackendFault as fault:
            return LiveRun(case, Result(case.written, fault.verdict, script, reason=str(fault)))
        except EndlessRunError as error:
            return LiveRun(case, Result(case.written, "timeout", script, reason=str(error)))
        evidence = Evidence(case, job, live, outcome, replay, due, tokens)
        found = breaches(evidence)
        result = Result(case.written, "fail" if found else "pass", live, outcome, found)
        return LiveRun(case, result, evidence)

    def _asker(self, case: LiveCase, tokens: list[int]) -> Callable[[ModelRequest], Answer]:
        deadline = time.monotonic() + self.timeout

        def ask(request: ModelRequest) -> Answer:
            if "agent" in case.written.origin.raw:
                # An agent leaves these to whoever calls the model.
                request = _with_generation(request, case)
            self.watcher.asked(request)
            said = self.model.say(request, self.watcher.heard, deadline - time.monotonic())
            tokens.append(said.tokens)
            return said.answer

        return ask

    def _replay(self, case: LiveCase, job: Job, live: ScriptPlayer) -> tuple[OpenScript, Outcome]:
        said: defaultdict[str, deque[Answer]] = defaultdict(deque)
        for request, _, answer, _ in live.requests:
            said[request.stage].append(answer)

        def recall(request: ModelRequest) -> Answer:
            return said[request.stage].popleft() if said[request.stage] else _NOT_SAID

        replay = OpenScript(case.written, recall)
        return replay, self.reference.run(job, replay)


def _job(case: Case, backend: Backend) -> Job:
    plan = case.plan_for(backend.start())
    if isinstance(plan, str):
        raise Unsupported(plan)
    return plan.job


def _with_generation(request: ModelRequest, case: LiveCase) -> ModelRequest:
    kept = ("stage", "messages", "tools", "output_schema", "protocol")
    fields = {name: getattr(request, name) for name in kept}
    return cast(ModelRequest, SimpleNamespace(**fields, generation=case.generation))
