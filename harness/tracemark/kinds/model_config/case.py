"""A workflow case whose model is given as a configuration, as a deployed app gives it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from tracemark._support.values import JsonObject
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.kinds.workflow.expectations import WorkflowExpectations
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.jobs import Job, Outcome
from tracemark.provider.request import ProviderRequest
from tracemark.suite.case import Driver
from tracemark.suite.expect import Check, Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.model import Count, SuiteModel
from tracemark.suite.patterns import missing_part
from tracemark.suite.script import ScriptPlayer

# The first such case imports the provider's client, which can take many seconds.
_IMPORT_SECONDS = 60.0
_START = {"kind": "run_started"}


class ModelSettings(SuiteModel):
    """The settings of the model. They are a closed set, so that none can name another host."""

    api: str | None = Field(default=None, description="`chat_completions` or `responses`.")
    temperature: float | None = None
    max_tokens: Count | None = None
    top_p: float | None = None
    structured_outputs: bool | None = None
    reasoning: bool | Literal["none", "raw"] | None = None
    reasoning_effort: bool | str | None = None
    response_format: JsonObject | None = None
    text: JsonObject | None = None
    text_format: JsonObject | None = None
    store: bool | None = None
    extra_headers: dict[str, str] | None = None
    default_headers: dict[str, str] | None = None
    timeout: float | None = Field(default=None, description="In seconds.")
    max_retries: Count | None = None
    name: Literal[""] | int | None = Field(default=None, description="One that is no model's name.")


class ProviderSetup(SuiteModel):
    """How the runtime is pointed at the scripted provider."""

    settings: ModelSettings = ModelSettings()
    given_as: Literal["mapping", "spec", "name", "adapter"] = Field(
        "mapping", description="`name`: its name alone. `adapter`: wrapped in the user's own."
    )
    url_as: Literal["api_base", "base_url", "OPENAI_API_BASE", "NEMOIR_API_BASE"] = Field(
        "api_base", description="The setting, or the variable, that holds the provider's URL."
    )
    key_as: Literal["api_key", "OPENAI_API_KEY", "NEMOIR_API_KEY"] = Field(
        "api_key", description="The one that holds the key, which is `scripted-key`."
    )
    environment: dict[Literal["NEMOIR_MODEL_API", "NEMOIR_REASONING_EFFORT"], str] = Field(
        {}, description="More variables."
    )
    more_messages: list[JsonObject] = Field([], description="What an `adapter` adds to a request.")
    run_reasoning: Literal["none", "raw"] | None = Field(None, description="The run's option.")


class ExpectedBody(SuiteModel):
    """What the JSON body of one request to the provider must be like."""

    includes: JsonObject = Field({}, description="Parts of it; mappings may have more keys.")
    if_streamed: JsonObject = Field({}, description="More parts, if it asks for a stream.")
    lacks: list[str] = Field([], description="Keys that it does not have.")
    headers: dict[str, str] = Field({}, description="Some of its headers, in lower case.")


def _check_bodies(wanted: list[ExpectedBody], run: Observed) -> Iterator[Mismatch]:
    requests = run.seen.requests
    if len(wanted) != len(requests):
        yield unmet(("bodies",), len(wanted), len(requests), len(run.seen.events))
    for index, (expected, (request, *_, at)) in enumerate(zip(wanted, requests, strict=False)):
        assert isinstance(request, ProviderRequest)
        parts = expected.includes | (expected.if_streamed if request.streamed else {})
        if found := missing_part(parts, request.body):
            yield differs(("bodies", index), found, at)
        if found := missing_part(expected.headers, request.headers):
            yield differs(("bodies", index, "headers"), found, at)
        for key in expected.lacks:
            if key in request.body:
                yield unmet(("bodies", index), f"no {key}", "one", at)


class ProviderExpectations(WorkflowExpectations):
    """What must happen, also on the way to the provider."""

    bodies: Annotated[list[ExpectedBody] | None, Check(_check_bodies)] = Field(
        None, description="Every request that reached the provider."
    )


class ProviderCase(WorkflowCase):
    """A workflow whose replies come over HTTP."""

    provider: ProviderSetup
    expect: ProviderExpectations

    def validate_keys(self) -> None:
        super().validate_keys()
        if self.other_run:
            raise self.origin.error("`provider` does not go with `other_run`", "other_run")
        # The provider may be asked before the harness has read the events.
        if self.cancel and (self.cancel.after, self.cancel.by) != (_START, "signal"):
            cause = "with `provider`, a run is cancelled by signal, after `run_started`"
            raise self.origin.error(cause, "cancel")
        setup = self.provider
        if setup.more_messages and setup.given_as != "adapter":
            raise self.origin.error("`more_messages` goes with `given_as: adapter`", "provider")
        in_settings = setup.settings.model_fields_set or not (setup.url_as + setup.key_as).isupper()
        if setup.given_as == "name" and in_settings:
            cause = "a name alone has no settings, and `url_as` and `key_as` name variables"
            raise self.origin.error(cause, "provider")

    def uses(self, protocol: ActionProtocol) -> set[str]:
        # The provider plays raw replies and sees schemas, whatever the backend can report.
        return super().uses(protocol) - {"raw-replies", "constrained-decoding"} | {"workflows"}

    def conduct(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        settings = self.provider.settings.model_dump(exclude_unset=True)
        body = job.body | {"provider": self.provider.model_dump() | {"settings": settings}}
        outcome = driver.run(replace(job, body=body, extra_seconds=_IMPORT_SECONDS), player)
        requests = (cast(ProviderRequest, seen.request) for seen in player.requests)
        if not driver.mode.events and any(request.streamed for request in requests):
            player.fault(("provider",), "it asked for a stream that nobody reads")
        if outcome.details:
            # The backend cannot see into the runtime's own adapter.
            outcome.details.declared -= {"interruptions"}
        return outcome
