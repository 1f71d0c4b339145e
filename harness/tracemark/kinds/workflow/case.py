"""A case that runs a workflow."""

from functools import cached_property, partial
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tracemark._support.files import read_text
from tracemark._support.values import Json, JsonObject, show
from tracemark.dsl import compile_source, load_workflow
from tracemark.errors import RUN_ERRORS, InputError, did_you_mean
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.loading import workflow_from_json
from tracemark.ir.models import ToolExecution
from tracemark.ir.queries import model_capabilities
from tracemark.ir.reading import SUFFIXES, read_ir
from tracemark.kinds.workflow.compiled import Compiled, compile_job
from tracemark.kinds.workflow.impossible_patterns import never_occurs
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.jobs import Job
from tracemark.protocol.trace import WORKFLOW_EVENTS
from tracemark.suite.case import Case, Origin, Plan
from tracemark.suite.expect import Expect
from tracemark.suite.model import Count, SuiteModel
from tracemark.suite.patterns import pattern_fault
from tracemark.suite.script import MAX_CALLS, Script
from tracemark.suite.scripted import (
    Cancel,
    ScriptedReply,
    ScriptedResult,
    ScriptedTool,
    ScriptedVerdict,
    expand,
)

_GENERATION = {"temperature", "max_tokens", "frequency_penalty", "presence_penalty"}
_MAX_SCRIPT_CHARS = 64 * 2**20


class Options(SuiteModel):
    nullable = ("max_tool_rounds",)

    max_steps: Count | None = None
    max_model_retries: Count | None = None
    max_tool_rounds: Count | None = Field(None, description="null means no limit.")
    protocol: ActionProtocol | None = None
    constrained_decoding: bool | dict[str, bool] | None = Field(
        None, description="false opts every stage out; a mapping decides by stage."
    )
    temperature: float | None = None
    max_tokens: Count | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None

    def given(self) -> JsonObject:
        return {key: value for key, value in self.__dict__.items() if self.gives(key)}


class WorkflowSource(SuiteModel):
    source: str | None = None
    file: str | None = Field(None, description="`.nemo`, or IR as JSON or YAML; from the suite.")
    ir: JsonObject | None = None

    @model_validator(mode="after")
    def _is_one_workflow(self) -> Self:
        self.require_one_of("source", "file", "ir")
        # As source it would be refused, and so meet `rejected` for the wrong reason.
        if self.source and "{" not in self.source and self.source.endswith((".nemo", *SUFFIXES)):
            raise ValueError(f"this is a file's name; write {{file: {self.source}}}")
        return self


def _source_alone(value: object) -> object:
    return {"source": value} if isinstance(value, str) else value


class Adapters(SuiteModel):
    default: str = "default"
    stages: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)


class WorkflowCase(Case):
    event_fields = WORKFLOW_EVENTS
    # Null drops a default of the file.
    nullable = ("target", "options", "defaults", "adapters", "cancel")

    workflow: Annotated[
        WorkflowSource, BeforeValidator(_source_alone, json_schema_input_type=WorkflowSource | str)
    ]
    target: Literal["web"] | None = Field(None, description="Apply this target's checks.")
    inputs: JsonObject = Field({}, description="The workflow's inputs.")
    options: Options | None = Field(None, description="Given with the run.")
    defaults: Options | None = Field(None, description="Given when the agent is built.")
    adapters: Adapters | None = Field(None, description="Names of model adapters, by stage.")
    tools: dict[str, ScriptedTool] = Field({}, description="Mocked tools, by name.")
    model: dict[str, list[ScriptedReply]] = Field({}, description="Each stage's replies, in order.")
    validators: dict[str, list[ScriptedVerdict]] = Field({}, description="Each stage's verdicts.")
    cancel: Cancel | None = None
    expect: Expect

    def settle(self, origin: Origin) -> None:
        super().settle(origin)
        self.check_patterns(self.expect)
        if (error := self.expect.error) is not None and error not in RUN_ERRORS:
            hint = did_you_mean(error, RUN_ERRORS)
            raise origin.error(f"unknown error class {error!r}", "expect", "error", hint=hint)
        if self.cancel and (fault := pattern_fault(self.cancel.after, self.event_fields)):
            raise origin.error(fault, "cancel")
        if self.expect.cancelled != bool(self.cancel):
            raise origin.error("`cancel` and `expect.cancelled: true` go together", "expect")
        replies = [reply for stage in self.model.values() for reply in stage]
        if sum(reply.characters * reply.times for reply in replies) > _MAX_SCRIPT_CHARS:
            raise origin.error(f"the replies pass the limit of {_MAX_SCRIPT_CHARS:,} characters")
        answers = sum(max(reply.pieces, 1) * reply.times for reply in replies)
        answers += sum(result.times for tool in self.tools.values() for result in tool.results)
        answers += sum(verdict.times for stage in self.validators.values() for verdict in stage)
        if answers > MAX_CALLS:
            raise origin.error(f"the script passes the limit of {MAX_CALLS:,} answers")
        try:
            self._given  # noqa: B018 (a missing file is bad input, not a failed case)
        except InputError as error:
            raise origin.error(str(error), "workflow") from None
        self._check_absences()

    def _check_absences(self) -> None:
        calls = [call for stage in self.model.values() for reply in stage for call in reply.calls]
        for index, pattern in enumerate(self.expect.absent):
            # Most name only a kind, and need no compiling this early.
            if pattern.keys() == {"kind"} or not (workflow := self.compiled.workflow):
                continue
            for field, value in pattern.items():
                if (hint := never_occurs(field, value, workflow, self.tools, calls)) is not None:
                    cause = f"no event can have {field} {show(value)}"
                    raise self.origin.error(cause, "expect", "absent", index, hint=hint)

    @cached_property
    def _given(self) -> JsonObject:
        """The workflow as a job holds it."""
        given: JsonObject = {"target": self.target} if self.target else {}
        if self.workflow.file is None:
            key = "ir" if self.workflow.source is None else "source"
            return given | {key: getattr(self.workflow, key)}
        path = self.origin.file.parent / self.workflow.file
        if path.suffix.lower() == ".nemo":
            return given | {"source": read_text(path)}
        if path.suffix.lower() not in SUFFIXES:
            raise InputError("a workflow file ends in .nemo, .json, .yaml or .yml", file=path)
        return given | {"ir": read_ir(path).value}

    @cached_property
    def compiled(self) -> Compiled:
        return compile_job(self._given)

    def release(self) -> None:
        super().release()
        self.__dict__.pop("compiled", None)

    def refusal(self) -> str:
        """Why our frontend refuses the workflow, with its place in the user's files."""
        given, file = self.workflow, self.origin.file
        try:
            if given.file is not None:
                load_workflow(file.parent / given.file, target=self.target)
            elif given.source is not None:
                line = self.origin.line("workflow") + ("\n" in given.source)
                compile_source(given.source, str(file), target=self.target, first_line=line)
            else:
                line_of = partial(self.origin.line, "workflow", "ir")
                workflow_from_json(given.ir, str(file), line_of, target=self.target)
        except WorkflowRejected as refusal:
            return str(refusal)
        return ""

    @cached_property
    def _settings(self) -> JsonObject:
        return {k: v for o in (self.defaults, self.options) if o for k, v in o.given().items()}

    def uses(self, protocol: ActionProtocol) -> set[str]:
        requests = self.expect.requests or ()
        wanted: dict[str, Json] = {
            "workflows": True,
            "raw-ir": "ir" in self._given,
            "web-target": self.target,
            self._settings.get("protocol", protocol): True,
            "streaming": any(reply.stream for replies in self.model.values() for reply in replies),
            "validators": self.validators,
            "cancellation": self.cancel,
            "adapters": self.adapters,
            "generation": _GENERATION & self._settings.keys()
            or any(r.generation for r in requests),
            "constrained-decoding": "constrained_decoding" in self._settings
            or any(r.constrained is not None or r.admits or r.forbids for r in requests),
        }
        used = {feature for feature, is_used in wanted.items() if is_used}
        return used if self.target else used | self.compiled.features

    def plan(self, protocol: ActionProtocol) -> Plan | str:
        protocol = self._settings.get("protocol", protocol)
        replies = [reply for stage in self.model.values() for reply in stage]
        if protocol == "envelope" and not all(reply.fits_an_envelope for reply in replies):
            return "an envelope holds one call and nothing else"
        lowered = self.compiled.ir if "source" in self._given else None
        return Plan(self._job(), self._script(protocol), self.expect, lowered)

    def _job(self) -> Job:
        body = self._given | {
            "execute": not (self.expect.rejected or self.expect.compiles),
            "inputs": self.inputs,
            "options": self.options.given() if self.options else {},
            "defaults": self.defaults.given() if self.defaults else {},
            "tools": [
                {"name": name, "capability": tool.capability, "params": self._params(name, tool)}
                for name, tool in self.tools.items()
            ],
            "validators": list(self.validators),
            "adapters": self.adapters.model_dump() if self.adapters else None,
        }
        return Job("workflow", body)

    def _params(self, name: str, tool: ScriptedTool) -> dict[str, str]:
        """A mock takes an optional parameter of its capability only if the case passes it."""
        catalog = CATALOG[tool.capability]
        params = required_params(catalog)
        if params != catalog:
            passed = self._arguments_passed(name, tool.capability)
            params |= {key: kind for key, kind in catalog.items() if key in passed}
        return params | tool.params

    def _arguments_passed(self, name: str, capability: str) -> set[str]:
        passed: set[str] = set()
        for node in self.compiled.workflow.nodes if self.compiled.workflow else ():
            if isinstance(call := node.execution, ToolExecution) and call.capability == capability:
                passed.update(call.args)
        for reply in (reply for stage in self.model.values() for reply in stage):
            for scripted in reply.calls:
                if scripted.tool == name and isinstance(scripted.args, dict):
                    passed.update(scripted.args)
        for expected in self.expect.calls or ():
            if expected.tool == name:
                passed.update(expected.args or ())
        return passed

    def _script(self, protocol: ActionProtocol) -> Script:
        nodes = self.compiled.workflow.nodes if self.compiled.workflow else ()
        with_tools = {node.id for node in nodes if model_capabilities(node)}
        return Script(
            replies={
                stage: expand(
                    replies,
                    partial(ScriptedReply.render, protocol=protocol, has_tools=stage in with_tools),
                )
                for stage, replies in self.model.items()
            },
            results={
                name: expand(tool.results, ScriptedResult.render)
                for name, tool in self.tools.items()
                if tool.results
            },
            always={name: tool.always for name, tool in self.tools.items() if tool.gives("always")},
            verdicts={
                stage: expand(verdicts, lambda verdict: verdict.reject)
                for stage, verdicts in self.validators.items()
            },
            cancel=self.cancel,
        )
