"""A case that calls an agentic method of an agent declared as data."""

import json
from dataclasses import replace
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from tracemark._support.values import Json, JsonObject
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.kinds.cells.case import (
    CELL_EVENTS,
    check_absences,
    check_script_size,
    code_alone,
    tool_script,
)
from tracemark.protocol.exchange import ActionProtocol, Failure, Reply
from tracemark.protocol.jobs import Answer, Job
from tracemark.protocol.trace import WORKFLOW_EVENTS
from tracemark.suite.case import Case, Origin, Plan
from tracemark.suite.expect import Expect
from tracemark.suite.model import Count, SuiteModel, Times
from tracemark.suite.scripted import ScriptedResults, expand

_OWN_FIELDS = {
    **CELL_EVENTS,
    **{k: fields for k, fields in WORKFLOW_EVENTS.items() if k.startswith(("policy_", "tool_"))},
    "agent_started": ("parent", "args"),
    "cell_started": ("cell", "code"),
    "contract_violated": ("attempt", "max_retries", "message"),
    "agent_completed": ("output",),
    "agent_failed": ("error", "message"),
}
AGENT_EVENTS = {kind: ("stage", "call", *fields) for kind, fields in _OWN_FIELDS.items()}
AGENT_ERRORS = (
    "AgentDefinitionError",
    "ArgumentContractError",
    "DriverError",
    "MaxCellsExceededError",
    "MaxDepthExceededError",
    "NotAgenticError",
    "ReturnContractError",
)
_WORKFLOWS_ONLY = ("rejected", "compiles", "cancelled", "ir", "path")

Name: TypeAlias = Annotated[str, Field(pattern=r"^_?[A-Za-z][A-Za-z0-9_]*$")]


class _Signature(SuiteModel):
    doc: str = ""
    params: dict[Name, JsonObject] = Field({}, description="A JSON Schema for each, in order.")
    returns: JsonObject = Field({}, description="A JSON Schema.")

    def declared(self, name: str) -> JsonObject:
        params = [{"name": param, "schema": schema} for param, schema in self.schemas().items()]
        return {"name": name, **self.model_dump(by_alias=True), "params": params}

    def schemas(self) -> dict[str, JsonObject]:
        return self.params


class Method(_Signature):
    capability: str | None = Field(None, json_schema_extra={"enum": list(CATALOG)})
    is_async: bool = Field(False, alias="async")
    inherited: bool = Field(False, description="A base class declares it.")

    @model_validator(mode="after")
    def _is_in_the_catalog(self) -> Self:
        if (name := self.capability) is not None and name not in CATALOG:
            raise ValueError(f"unknown capability {name!r}; {did_you_mean(name, CATALOG)}")
        return self

    def schemas(self) -> dict[str, JsonObject]:
        if self.capability is None or self.gives("params"):
            return self.params
        return {name: {} for name in required_params(CATALOG[self.capability])}


class AgenticMethod(_Signature):
    max_cells: Annotated[int, Field(ge=1)] | None = None
    max_retries: Count | None = None
    fuel: Count | None = None


class DeclaredAgent(SuiteModel):
    doc: str = ""
    fields: dict[Name, Json] = Field({}, description="The agent's state.")
    paths: list[str] = Field([], description="The fields that policies take as paths.")
    methods: dict[Name, Method] = Field({}, description="Plain methods, which `tools` answers.")
    agentic: dict[Name, AgenticMethod] = Field(min_length=1)
    policies: str = Field("", description="The body of a `policy` block.")

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        seen = {"policies"}
        for name in (*self.fields, *self.methods, *self.agentic):
            if name in seen:
                raise ValueError(f"the name {name!r} is taken")
            seen.add(name)
        for name in self.paths:
            if not isinstance(self.fields.get(name), str):
                raise ValueError(f"the path {name!r} is not a field that holds text")
        return self

    def declared(self) -> JsonObject:
        return self.__dict__ | {
            key: [method.declared(name) for name, method in getattr(self, key).items()]
            for key in ("methods", "agentic")
        }


class ScriptedCell(SuiteModel):
    code: str = Field("", description="A cell; with `driver: completion`, the model's raw text.")
    error: str = Field("", description="The provider fails.")
    times: Times = 1

    @model_validator(mode="after")
    def _is_one_reply(self) -> Self:
        self.require_one_of("code", "error")
        return self

    def render(self) -> Answer:
        return Answer(Failure(self.error) if self.gives("error") else Reply(self.code))


_Reply: TypeAlias = Annotated[
    ScriptedCell, BeforeValidator(code_alone, json_schema_input_type=ScriptedCell | str)
]


class AgentCase(Case):
    event_fields = AGENT_EVENTS

    agent: DeclaredAgent
    run: str | None = Field(None, description="The method to call; by default the first agentic.")
    args: list[Json] = Field([], description="Its arguments, in order.")
    driver: Literal["cells", "completion"] = Field(
        "cells", description="Whether a reply is a cell, or text in which to find one."
    )
    model: dict[str, list[_Reply]] = Field({}, description="Each agentic method's replies.")
    tools: dict[str, ScriptedResults] = Field({}, description="Each plain method's results.")
    expect: Expect

    def settle(self, origin: Origin) -> None:
        super().settle(origin)
        self.check_patterns(self.expect)
        for key in filter(self.expect.gives, _WORKFLOWS_ONLY):
            raise origin.error(f"an agent case cannot expect {key!r}", "expect", key)
        if (error := self.expect.error) is not None and error not in AGENT_ERRORS:
            hint = did_you_mean(error, AGENT_ERRORS)
            raise origin.error(f"unknown error class {error!r}", "expect", "error", hint=hint)
        for key, noun, known in (
            ("model", "agentic", self.agent.agentic),
            ("tools", "plain", self.agent.methods),
        ):
            for name in getattr(self, key):
                if name not in known:
                    cause = f"the agent has no {noun} method {name!r}"
                    raise origin.error(cause, key, name, hint=did_you_mean(name, known))
        replies = sum(reply.times for replies in self.model.values() for reply in replies)
        check_script_size(origin, self.tools, replies)
        self._check_absences()
        if error != "AgentDefinitionError":
            self._check_schemas()

    def _check_absences(self) -> None:
        agent = self.agent
        methods: dict[str, _Signature] = {**agent.methods, **agent.agentic}
        names = {"tool": list(methods), "stage": list(agent.agentic), "field": list(agent.fields)}
        wholes = [method.schemas().keys() for method in methods.values()]
        check_absences(
            self.origin,
            self.expect.absent,
            names,
            lambda args: isinstance(args, dict) and args.keys() in wholes,
        )

    def _check_schemas(self) -> None:
        """In a run, a broken schema only makes its method refuse every call."""
        # Only agent cases need the agent runtime, which is slow to import.
        from tracemark.agents import AgentDefinitionError
        from tracemark.agents.contracts import checked_schema

        for key in ("methods", "agentic"):
            for name, method in getattr(self.agent, key).items():
                params = [(("params", param), schema) for param, schema in method.params.items()]
                for route, schema in (*params, (("returns",), method.returns)):
                    try:
                        checked_schema(json.dumps(schema))
                    except AgentDefinitionError as error:
                        raise self.origin.error(str(error), "agent", key, name, *route) from None

    def uses(self, protocol: ActionProtocol) -> set[str]:
        return {"agents"}

    def plan(self, protocol: ActionProtocol) -> Plan:
        body = {
            "agent": self.agent.declared(),
            "run": next(iter(self.agent.agentic)) if self.run is None else self.run,
            "args": self.args,
            "driver": self.driver,
        }
        replies = {name: expand(cells, ScriptedCell.render) for name, cells in self.model.items()}
        script = replace(tool_script(self.tools), replies=replies)
        return Plan(Job("agent", body), script, self.expect)
