"""The harness's side of a run whose replies are not known beforehand."""

from collections.abc import Callable

from tracemark._support.values import Json
from tracemark.kinds.agent.case import AgentCase
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest
from tracemark.protocol.jobs import Answer
from tracemark.suite.case import Case
from tracemark.suite.model import expand
from tracemark.suite.script import Script, ScriptPlayer


class OpenScript(ScriptPlayer):
    """`answer` gives each reply. Past their lists, mocks fail and validators accept.

    Runtimes may stop reading a loop at different pieces, so `events` holds no `model_delta`.
    `heard` holds their text, by the number of the reply.
    """

    def __init__(
        self,
        case: Case,
        answer: Callable[[ModelRequest], Answer],
        see: Callable[[Event], object] = lambda event: None,
    ) -> None:
        assert isinstance(case, WorkflowCase | AgentCase)
        super().__init__(Script().with_tools(case.tools))
        self.heard: dict[int, str] = {}
        self.verdicts: list[tuple[str, str | None]] = []
        self.emit = self._take
        self._answer, self._see = answer, see
        self._verdicts = {
            stage: iter(expand(verdicts, lambda verdict: verdict.reject))
            for stage, verdicts in getattr(case, "validators", {}).items()
        }

    def model(self, request: ModelRequest, adapter: str = "") -> Answer:
        """Ask `answer` for the reply."""
        self._replies[request.stage] = iter([self._answer(request)])
        return super().model(request, adapter)

    def validate(self, stage: str, output: Json) -> str | None:
        """The stage's next written verdict, or None once they have run out."""
        verdict: str | None = next(self._verdicts.get(stage, iter(())), None)
        self.verdicts.append((stage, verdict))
        return verdict

    def _ran_out(self, key: str, name: str, what: str) -> None:
        """Nobody knew what the model would call, so a mock that has no result only fails."""

    def _take(self, event: Event) -> None:
        if event["kind"] == "model_delta":
            reply = len(self.requests) - 1
            self.heard[reply] = self.heard.get(reply, "") + str(event.get("text"))
        else:
            self.events.append(event)
            self._see(event)
