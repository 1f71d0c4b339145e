"""A workflow case with a user's own adapter, executor, sink or values."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from tracemark._support.values import show
from tracemark.errors import did_you_mean
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.jobs import Job, Outcome
from tracemark.suite.case import Driver
from tracemark.suite.model import SuiteModel
from tracemark.suite.script import ScriptPlayer

_LANGUAGE_ERRORS = ("lookup", "type", "timeout", "io", "custom", "bare")


def _raised_in(value: object) -> Iterator[object]:
    if isinstance(value, dict) and list(value) == ["$raise"]:
        yield value["$raise"]
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _raised_in(part)


class HostCode(SuiteModel):
    """What the user's code does. In any such case, results may hold values that are no JSON."""

    model: Literal["missing", "unfinished", "discreet", "thinking"] | None = Field(
        None, description="How the model adapter differs from the usual one."
    )
    run_reasoning: Literal["none", "raw"] | None = Field(None, description="The run's option.")
    own_executor: bool = Field(False, description="Replies drive a stage executor of the user's.")
    slow_sink: bool = Field(False, description="An event sink takes its time over each event.")


class HostCodeCase(WorkflowCase):
    """A workflow whose host is more than a script."""

    host_code: HostCode

    def validate_keys(self) -> None:
        super().validate_keys()
        for key in ("other_run", "adapters"):
            if getattr(self, key):
                raise self.origin.error(f"`host_code` does not go with `{key}`", key)
        known = [*_LANGUAGE_ERRORS, *self.kind.errors]
        # A misspelt class would raise too, and so pass for the error that the case expects.
        for name in _raised_in(self.origin.raw):
            if name not in known:
                hint = did_you_mean(str(name), known)
                raise self.origin.error(f"`$raise` knows no error {show(name)}", hint=hint)

    def uses(self, protocol: ActionProtocol) -> set[str]:
        return super().uses(protocol) | {"workflows"}

    def conduct(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        body = job.body | {"host_code": self.host_code.model_dump()}
        # Some runtimes drop the agent's defaults once a run has any option.
        if "tool-context" in driver.backend.features and not self.defaults:
            body["metadata"] = {"ticket": 7}
        return self._run_alone(replace(job, body=body), player, driver)
