"""A case that calls an agentic method of an agent declared as data."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeAlias, cast

from pydantic import Field, model_validator

from tracemark._support.values import Json, JsonObject
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.judge.expectations import EventExpectations, RunExpectations
from tracemark.protocol.exchange import ActionProtocol, Failure, Reply
from tracemark.protocol.job_bodies import AgentJob, JobAgent, JobSignature
from tracemark.protocol.jobs import Answer, Job
from tracemark.suite.case import Case, Plan
from tracemark.suite.impossible_patterns import compared_whole, misnamed
from tracemark.suite.mocks import ScriptedResults
from tracemark.suite.model import Count, ScriptEntry, SuiteModel, Text, expand, shorthand
from tracemark.suite.script import Script

if TYPE_CHECKING:
    from tracemark.kinds.agent.user_class import UserClass

Name: TypeAlias = Annotated[str, Field(pattern=r"^_?[A-Za-z][A-Za-z0-9_]*$")]


class _Signature(SuiteModel):
    doc: str = ""
    params: dict[Name, JsonObject] = Field({}, description="A JSON Schema for each, in order.")
    returns: JsonObject = Field({}, description="A JSON Schema.")

    def declared(self, name: str) -> JsonObject:
        """The method as a job holds it."""
        params = [{"name": param, "schema": schema} for param, schema in self.schemas().items()]
        return {"name": name, **self.model_dump(by_alias=True), "params": params}

    def schemas(self) -> dict[str, JsonObject]:
        """The schema of each parameter, in order."""
        return self.params


class Method(_Signature):
    """A plain method of an agent that is declared as data."""

    capability: str | None = Field(None, json_schema_extra={"enum": list(CATALOG)})
    is_async: bool = Field(False, alias="async")
    inherited: bool = Field(False, description="A base class declares it.")

    @model_validator(mode="after")
    def _is_in_the_catalog(self) -> Self:
        if (name := self.capability) is not None and name not in CATALOG:
            raise ValueError(f"unknown capability {name!r}; {did_you_mean(name, CATALOG)}")
        return self

    def schemas(self) -> dict[str, JsonObject]:
        """A capability's parameters are by default its required ones."""
        if self.capability is None or self.gives("params"):
            return self.params
        return {name: {} for name in required_params(CATALOG[self.capability])}


class AgenticMethod(_Signature):
    """An agentic method of an agent that is declared as data."""

    max_cells: Annotated[int, Field(ge=1)] | None = None
    max_retries: Count | None = None
    fuel: Count | None = None


class DeclaredAgent(SuiteModel):
    """An agent as data, or the name of a class of the user's."""

    class_name: Text | None = Field(
        None, alias="class", description="A name in `[tool.tracemark.agents]` of pyproject.toml."
    )
    init: JsonObject = Field({}, description="With `class`: the constructor's arguments by name.")
    doc: str = ""
    fields: dict[Name, Json] = Field({}, description="The agent's state.")
    paths: list[str] = Field([], description="The fields that policies take as paths.")
    methods: dict[Name, Method] = Field({}, description="Plain methods, which `tools` answers.")
    agentic: dict[Name, AgenticMethod] = Field({}, min_length=1)
    policies: str = Field("", description="The body of a `policy` block.")

    @model_validator(mode="after")
    def _is_a_class_or_data(self) -> Self:
        if self.class_name is None:
            if not self.agentic:
                raise ValueError("give `agentic`, or name your own `class`")
            if self.gives("init"):
                raise ValueError("`init` needs a `class`")
        elif others := sorted(self.model_fields_set - {"class_name", "init", "fields"}):
            raise ValueError(f"a class brings its own `{others[0]}`")
        return self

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

    def declared(self) -> JobAgent:
        """The agent as a job holds it."""
        methods = {
            key: [method.declared(name) for name, method in getattr(self, key).items()]
            for key in ("methods", "agentic")
        }
        given = {key: getattr(self, key) for key in ("doc", "fields", "paths", "policies")}
        return cast(JobAgent, given | methods)


class ScriptedCell(ScriptEntry):
    """One reply of an agent's model."""

    code: str = Field("", description="A cell; with `driver: completion`, the model's raw text.")
    error: str = Field("", description="The provider fails.")

    @model_validator(mode="after")
    def _is_one_reply(self) -> Self:
        self.require_one_of("code", "error")
        return self

    def render(self) -> Answer:
        """The reply as a runtime gets it."""
        return Answer(Failure(self.error) if self.gives("error") else Reply(self.code))


_Reply: TypeAlias = Annotated[ScriptedCell, shorthand("code", ScriptedCell)]


class AgentExpectations(EventExpectations, RunExpectations):
    """What must happen. Without `error`, the method must return."""


class AgentCase(Case):
    """A call of an agentic method, a script for its model and methods, and what must happen."""

    agent: Annotated[DeclaredAgent, shorthand("class", DeclaredAgent)]
    run: str | None = Field(None, description="The method to call; by default the first agentic.")
    args: list[Json] = Field([], description="Its arguments, in order.")
    driver: Literal["cells", "completion"] = Field(
        "cells", description="Whether a reply is a cell, or text in which to find one."
    )
    model: dict[str, list[_Reply]] = Field({}, description="Each agentic method's replies.")
    tools: dict[str, ScriptedResults] = Field({}, description="Each plain method's results.")
    expect: AgentExpectations

    @cached_property
    def user_class(self) -> "UserClass | None":
        """The class that `agent` names, which this imports. Raises `InputError` if it cannot."""
        if self.agent.class_name is None:
            return None
        from tracemark.kinds.agent.user_class import find_class  # It loads the agent runtime.

        return find_class(self.agent.class_name, self.origin)

    @cached_property
    def declared(self) -> JobAgent:
        """The agent as a job holds it."""
        return self.user_class.outline() if self.user_class else self.agent.declared()

    def validate_keys(self) -> None:
        """Scripts must be for methods that the agent has, and schemas must be valid."""
        for key, noun, known in (
            ("model", "agentic", _names(self.declared["agentic"])),
            ("tools", "plain", _names(self.declared["methods"])),
        ):
            for name in getattr(self, key):
                if name not in known:
                    cause = f"the agent has no {noun} method {name!r}"
                    raise self.origin.error(cause, key, name, hint=did_you_mean(name, known))
        if self.expect.error != "AgentDefinitionError":
            self._check_schemas()

    def script_entries(self) -> Iterator[ScriptEntry]:
        """Every reply and result."""
        yield from (reply for replies in self.model.values() for reply in replies)
        yield from (result for tool in self.tools.values() for result in tool.results)

    def uses(self, protocol: ActionProtocol) -> set[str]:
        """Only a backend that runs Python can run the user's class."""
        return {"agent-classes"} if self.agent.class_name else set()

    def never_occurs(self, field: str, value: Json) -> str | None:
        """A hint if `value` names no member of the agent, or is no method's whole arguments."""
        agent, own = self.declared, self.user_class
        methods: list[JobSignature] = [*agent["methods"], *agent["agentic"]]
        if field == "args":
            wholes = [{param["name"] for param in method["params"]} for method in methods]
            # A real method's parameters may have defaults.
            is_whole = isinstance(value, dict) and any(
                value.keys() <= whole if own else value.keys() == whole for whole in wholes
            )
            return None if is_whole else compared_whole(field)
        names = {"tool": _names(methods), "stage": _names(agent["agentic"])}
        names["field"] = [*self.agent.fields, *(own.attribute_names if own else ())]
        return misnamed(field, value, names)

    def _check_schemas(self) -> None:
        """In a run, a broken schema only makes its method refuse every call."""
        from tracemark._support.json_schema import schema_error  # It is slow to import.

        for key in ("methods", "agentic"):
            for name, method in getattr(self.agent, key).items():
                params = [(("params", param), schema) for param, schema in method.params.items()]
                for route, schema in (*params, (("returns",), method.returns)):
                    if cause := schema_error(schema):
                        cause = f"not a valid JSON Schema: {cause}"
                        raise self.origin.error(cause, "agent", key, name, *route)

    def plan(self, protocol: ActionProtocol) -> Plan:
        """The job, and each method's replies or results."""
        body: AgentJob = {
            "agent": self.declared,
            "run": self.declared["agentic"][0]["name"] if self.run is None else self.run,
            "args": self.args,
            "driver": self.driver,
        }
        replies = {name: expand(cells, ScriptedCell.render) for name, cells in self.model.items()}
        script = Script(replies).with_tools(self.tools)
        if self.user_class:
            body["agent_class"] = {
                "target": self.user_class.target,
                "folder": str(self.user_class.folder),
                "init": self.agent.init,
                "fields": self.agent.fields,
                "mocks": list(self.tools),
            }
            script = replace(script, always=_RealOrMocked(script.always, self.tools))
        return Plan(Job("agent", body), script)


class _RealOrMocked(dict[str, Json]):
    """Mocks' standing results. A real method reports its call as they do, and gets null."""

    def __init__(self, always: Mapping[str, Json], mocks: Collection[str]) -> None:
        super().__init__(always)
        self._mocks = mocks

    def get(self, queue: str, default: Any = None) -> Any:
        # The queue of a conditional result is named after its mock, too.
        return super().get(queue, default) if queue.partition(" ")[0] in self._mocks else None


def _names(methods: Sequence[JobSignature]) -> list[str]:
    return [method["name"] for method in methods]
