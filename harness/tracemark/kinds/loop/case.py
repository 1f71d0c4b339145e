"""A case that runs an agent loop."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from tracemark._support.values import JsonObject
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import BASE_TYPES, is_type
from tracemark.kinds.loop.expectations import LoopExpectations
from tracemark.kinds.loop.script import LoopScript
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.job_bodies import LoopJob
from tracemark.protocol.jobs import Job
from tracemark.suite.case import Case, Plan
from tracemark.suite.mocks import ScriptedResults
from tracemark.suite.model import ScriptEntry, SuiteModel, Text, Times
from tracemark.suite.replies import ScriptedReply


def _typed_fields(fields: dict[str, str]) -> dict[str, str]:
    for kind in fields.values():
        if not is_type(kind.removesuffix("?")):
            raise ValueError(f"unknown type {kind!r}; {did_you_mean(kind, BASE_TYPES)}")
    return fields


_Fields = Annotated[dict[str, str], AfterValidator(_typed_fields)]


class PartialApproval(SuiteModel):
    """The person approves some calls of a tool and refuses the others."""

    only: JsonObject = Field(min_length=1, description="Arguments of the calls that are approved.")


class LoopTool(ScriptedResults):
    """A mock in a loop case."""

    params: _Fields = Field({}, description="Names to types such as `string` or `bool?`.")
    description: Text | None = Field(None, description="What the model is told of it.")
    approval: bool | PartialApproval | None = Field(
        None, description="It needs a person's approval, and this is their answer."
    )

    @model_validator(mode="after")
    def _fits_a_loop(self) -> Self:
        if any(result.stage is not None for result in self.results):
            raise ValueError("a loop has no stages for a result to name")
        only = self.approval.only if isinstance(self.approval, PartialApproval) else {}
        for name in only.keys() - self.params.keys():
            raise ValueError(f"{name!r} is no parameter; {did_you_mean(name, self.params)}")
        return self


class LoopCancel(SuiteModel):
    """The request or call, counted from 1, during which the run is cancelled."""

    request: Times | None = None
    call: Times | None = None

    @model_validator(mode="after")
    def _is_one_moment(self) -> Self:
        self.require_one_of("request", "call")
        return self


class LoopCase(Case):
    """A user's message, a script for the model and the tools, and what must happen."""

    # Null drops a default of the file.
    nullable = ("output_fields", "max_steps", "cancel")

    prompt: Text = Field(description="The user's message.")
    tools: dict[str, LoopTool] = Field({}, description="Mocked tools, by name.")
    output_fields: _Fields | None = Field(
        None, min_length=1, description="The answer is an object with these fields, by type."
    )
    max_steps: Times | None = Field(None, description="The most replies that the loop may ask for.")
    model: list[ScriptedReply] = Field(min_length=1, description="The replies, in order.")
    cancel: LoopCancel | None = None
    expect: LoopExpectations

    def validate_keys(self) -> None:
        if self.expect.cancelled != bool(self.cancel):
            raise self.origin.error("`cancel` and `expect.cancelled: true` go together", "expect")

    def script_entries(self) -> Iterator[ScriptEntry]:
        yield from self.model
        yield from (result for tool in self.tools.values() for result in tool.results)

    def uses(self, protocol: ActionProtocol) -> set[str]:
        wanted = {
            "approvals": any(tool.approval is not None for tool in self.tools.values()),
            "structured-output": self.output_fields,
            "step-limit": self.max_steps,
            "cancellation": self.cancel,
        }
        return {feature for feature, is_used in wanted.items() if is_used}

    def plan(self, protocol: ActionProtocol) -> Plan:
        body: LoopJob = {
            "prompt": self.prompt,
            "tools": [
                {
                    "name": name,
                    "description": tool.description or f"The {name} tool.",
                    "params": tool.params,
                    "needs_approval": tool.approval is not None,
                }
                for name, tool in self.tools.items()
            ],
            "output_fields": self.output_fields,
            "max_steps": self.max_steps,
        }
        script = LoopScript(
            approvals={
                name: answer.only if isinstance(answer, PartialApproval) else answer
                for name, tool in self.tools.items()
                if (answer := tool.approval) is not None
            },
            cancel_at=next(((k, n) for k, n in self.cancel or () if n), None),
            output_fields=self.output_fields or (),
        )
        return Plan(Job("loop", body), script.with_tools(self.tools).with_replies({"": self.model}))
