"""A case that runs a workflow."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field, model_validator

from tracemark._support.field_defaults import empty_list
from tracemark._support.values import Json, JsonObject, equal
from tracemark.dsl.files import SUFFIXES, Written, read_workflow
from tracemark.errors import InputError, did_you_mean
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.models import ToolExecution
from tracemark.ir.queries import model_capabilities
from tracemark.judge.calls import each_call
from tracemark.kinds.workflow.compiled import Compiled, compile_job
from tracemark.kinds.workflow.expectations import WorkflowExpectations
from tracemark.kinds.workflow.reuse import run_with_others
from tracemark.kinds.workflow.tool_definitions import ToolDefinition, always, job_tool
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.features import IR_ONLY
from tracemark.protocol.job_bodies import JobAdapters, JobOptions, WorkflowJob, WorkflowText
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.suite.case import Case, Driver, Plan
from tracemark.suite.impossible_patterns import compared_whole, misnamed
from tracemark.suite.mocks import Cancel, ScriptedResults, ScriptedTool, ScriptedVerdict
from tracemark.suite.model import Count, ScriptEntry, SuiteModel, expand, shorthand
from tracemark.suite.patterns import pattern_fault
from tracemark.suite.replies import ScriptedReply
from tracemark.suite.script import Script, ScriptPlayer

_FRONTEND_CLAUSES = ("syntax.", "lowering.", "visual.")
_GENERATION = {"temperature", "max_tokens", "frequency_penalty", "presence_penalty"}


class Options(SuiteModel):
    """The limits and settings of a run."""

    nullable = ("max_tool_rounds",)

    max_steps: Count | None = None
    max_model_retries: Count | None = None
    max_tool_rounds: Count | None = Field(None, description="null means no limit.")
    protocol: ActionProtocol | None = None
    constrained_decoding: bool | dict[str, bool] | None = Field(
        None, description="false opts every stage out; a mapping decides by stage."
    )
    base_dir: str | None = Field(None, description="Where relative paths start.")
    temperature: float | None = None
    max_tokens: Count | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None

    def given(self) -> JobOptions:
        """The options that the file sets."""
        return cast(JobOptions, {k: v for k, v in self.__dict__.items() if self.gives(k)})


class WorkflowSource(SuiteModel):
    """A workflow as source, as a file, as a visual document or as IR."""

    source: str | None = None
    file: str | None = Field(None, description="`.nemo`, JSON or YAML; from the suite.")
    visual: JsonObject | None = None
    ir: JsonObject | None = None

    @model_validator(mode="after")
    def _is_one_workflow(self) -> Self:
        self.require_one_of("source", "file", "visual", "ir")
        # As source it would be refused, and so meet `rejected` for the wrong reason.
        if self.source and "{" not in self.source and self.source.endswith(SUFFIXES):
            raise ValueError(f"this is a file's name; write {{file: {self.source}}}")
        return self


class Adapters(SuiteModel):
    """The name of the model adapter for each stage."""

    default: str = "default"
    stages: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)


class OtherRun(SuiteModel):
    """A second run of the case's agent. It takes place before the case's own, and during it."""

    inputs: JsonObject = Field({}, description="The workflow's inputs.")
    options: Options | None = Field(None, description="Given with this run alone.")
    model: dict[str, list[ScriptedReply]] = Field({}, description="Each stage's replies, in order.")
    validators: dict[str, list[ScriptedVerdict]] = Field({}, description="Each stage's verdicts.")
    cancel: Cancel | None = None
    expect: WorkflowExpectations


class WorkflowCase(Case):
    """A workflow, a script for its model and tools, and what must happen."""

    # Null drops a default of the file.
    nullable = ("target", "options", "defaults", "adapters", "cancel")

    workflow: Annotated[WorkflowSource, shorthand("source", WorkflowSource)]
    target: Literal["python", "web"] | None = Field(None, description="Apply this target's checks.")
    inputs: JsonObject = Field(default_factory=dict, description="The workflow's inputs.")
    options: Options | None = Field(None, description="Given with the run.")
    defaults: Options | None = Field(None, description="Given when the agent is built.")
    adapters: Adapters | None = Field(None, description="Names of model adapters, by stage.")
    tools: dict[str, ScriptedTool] = Field(
        default_factory=dict, description="Mocked tools, by name."
    )
    tool_definitions: list[ToolDefinition] = Field(
        default_factory=empty_list, description="More tools, unchecked."
    )
    model: dict[str, list[ScriptedReply]] = Field(
        default_factory=dict, description="Each stage's replies, in order."
    )
    validators: dict[str, list[ScriptedVerdict]] = Field(
        default_factory=dict, description="Each stage's verdicts."
    )
    cancel: Cancel | None = None
    cancel_beforehand: bool = Field(False, description="The run is cancelled before it starts.")
    other_run: OtherRun | None = None
    expect: WorkflowExpectations

    @cached_property
    def _other(self) -> "WorkflowCase | None":
        """The other run, as a case of its own."""
        if self.other_run is None:
            return None
        keys = {key: getattr(self, key) for key in WorkflowCase.model_fields}
        other = WorkflowCase.model_construct(
            set(), **keys | dict(self.other_run) | {"other_run": None, "cancel_beforehand": False}
        )
        other.attach(self.kind, self.origin)
        return other

    def conduct(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        if self.written.form != "ir" and job.body.get("ir", {}) is None:
            # The backend takes only IR, and our frontend has none to give.
            return Outcome("rejected", message=self.compiled.refusal, phase="compile")
        if self._other or (driver.mode.reuses_agent and self.expect.plays_script):
            return run_with_others(self, self._other or self, job, player, driver)
        return self._run_alone(job, player, driver)

    def _run_alone(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        if not self.expect.cancelled and "interruptions" in driver.backend.features:
            job = replace(job, body=job.body | {"never_cancelled": True})
        return driver.run(job, player)

    def scripted_tools(self) -> dict[str, ScriptedResults]:
        """What each of the agent's tools answers, by name."""
        defined = {tool.name: always(tool.always) for tool in self.tool_definitions}
        return {**defined, **self.tools}

    def validate_keys(self) -> None:
        origin = self.origin
        if self._other and not (self.expect.plays_script and self._other.expect.plays_script):
            raise origin.error("with `other_run`, both runs must take place", "other_run")
        if self.cancel and (fault := pattern_fault(self.cancel.after, self.kind.events)):
            raise origin.error(fault, "cancel")
        if self.expect.cancelled != bool(self.cancel or self.cancel_beforehand):
            raise origin.error("`cancel` and `expect.cancelled: true` go together", "expect")
        try:
            self.written  # noqa: B018 (a missing file is bad input, not a failed case)
        except InputError as error:
            raise origin.error(str(error), "workflow") from None
        if wanted := self.expect.rejected_or:
            self._validate_rejected_or(wanted)

    def _validate_rejected_or(self, error: str) -> None:
        place = "expect", "rejected_or"
        if error not in self.kind.errors:
            hint = did_you_mean(error, self.kind.errors)
            raise self.origin.error(f"unknown error class {error!r}", *place, hint=hint)
        if self.compiled.workflow:
            raise self.origin.error("the workflow is valid, so it may not be refused", *place)
        if any(self.script_entries()):
            cause = "a refusal would leave the script unused; give only tools with `always`"
            raise self.origin.error(cause, *place)

    def script_entries(self) -> Iterator[ScriptEntry]:
        yield from self._replies
        yield from (result for tool in self.tools.values() for result in tool.results)
        yield from (verdict for stage in self.validators.values() for verdict in stage)

    def never_occurs(self, field: str, value: Json) -> str | None:
        if not (workflow := self.compiled.workflow):
            return None
        calls = [call for reply in self._replies for call in reply.calls]
        stages = [node.id for node in workflow.nodes]
        names = {
            "stage": stages,
            "to": stages,
            "policy_id": [policy.id for policy in workflow.policies],
            "tool": [*self.scripted_tools(), *(call.tool for call in calls)],
        }
        keys = set(value) if isinstance(value, dict) else None
        if field == "output":
            whole = any(keys == {write.name for write in node.writes} for node in workflow.nodes)
        elif field == "args":
            needed = (required_params(CATALOG[tool.capability]) for tool in self.tools.values())
            whole = any(equal(value, call.args) for call in calls) or (
                keys is not None and any(keys.issuperset(params) for params in needed)
            )
        else:
            return misnamed(field, value, names)
        return None if whole else compared_whole(field)

    @cached_property
    def _replies(self) -> list[ScriptedReply]:
        return [reply for stage in self.model.values() for reply in stage]

    @cached_property
    def written(self) -> Written:
        """The workflow as the case gives it. Raises `InputError` if its file cannot be read."""
        given, origin = self.workflow, self.origin
        if given.file is not None:
            return read_workflow(origin.file.parent / given.file)
        if given.source is not None:
            line = origin.line("workflow") + ("\n" in given.source)
            return Written("source", given.source, first_line=line)
        if given.visual is not None:
            return Written("visual", given.visual, partial(origin.line, "workflow", "visual"))
        return Written("ir", given.ir, partial(origin.line, "workflow", "ir"))

    @cached_property
    def _given(self) -> WorkflowText:
        target = {"target": self.target} if self.target else {}
        return cast(WorkflowText, {**target, self.written.form: self.written.content})

    @cached_property
    def compiled(self) -> Compiled:
        """What our own frontend makes of the workflow."""
        return compile_job(self._given)

    def locate_note(self, note: str) -> str:
        # A backend sees the workflow's text alone; we know where it stands in the user's files.
        return self.refusal() if note == self.compiled.refusal else note

    def release(self) -> None:
        super().release()
        self.__dict__.pop("compiled", None)

    def refusal(self) -> str:
        """Why our frontend refuses the workflow, with its place in the user's files."""
        name, file = self.workflow.file, self.origin.file
        try:
            self.written.compile(str(file if name is None else file.parent / name), self.target)
        except WorkflowRejected as refusal:
            return str(refusal)
        return ""

    @cached_property
    def _settings(self) -> JobOptions:
        return _set_in(self.defaults) | _set_in(self.options)

    def uses(self, protocol: ActionProtocol) -> set[str]:
        requests = self.expect.requests or ()
        wanted: dict[str, object] = {
            "raw-ir": self.written.form == "ir",
            "visual": self.written.form == "visual",
            f"{self.target}-target": self.target,
            self._settings.get("protocol", protocol): True,
            "streaming": any(reply.stream for reply in self._replies),
            "raw-replies": any(reply.is_raw for reply in self._replies),
            "validators": self.validators,
            "cancellation": self.cancel,
            "adapters": self.adapters,
            "reuse": self.other_run,
            "interruptions": self.cancel_beforehand or self.expect.interrupted is not None,
            "typed-tools": any(tool.signature for tool in self.tool_definitions),
            "base-dir": "base_dir" in self._settings,
            "generation": _GENERATION & self._settings.keys()
            or any(r.generation for r in requests),
            "constrained-decoding": "constrained_decoding" in self._settings
            or any(r.constrained is not None or r.admits or r.forbids for r in requests),
        }
        used = {feature for feature, is_used in wanted.items() if is_used}
        if self._other:
            used |= self._other.uses(protocol) | self._other.expect.uses
        return used if self.target == "web" else used | self.compiled.features

    @property
    def _tests_a_compiler(self) -> bool:
        covers_one = any(clause.startswith(_FRONTEND_CLAUSES) for clause in self.covers)
        return covers_one or bool(self.expect.ir) or not self.expect.plays_script

    def prepare(self, backend: BackendInfo) -> Plan | str:
        if IR_ONLY not in backend.features:
            return super().prepare(backend)
        form = self.written.form
        if form != "ir" and self._tests_a_compiler:
            return "needs a compiler"
        plan = super().prepare(replace(backend, features=backend.features | {"raw-ir", "visual"}))
        if isinstance(plan, str) or form == "ir":
            return plan
        body = {key: value for key, value in plan.job.body.items() if key != form}
        lowered = cast(WorkflowJob, body | {"ir": self.compiled.ir})
        return plan._replace(job=replace(plan.job, body=lowered))

    def plan(self, protocol: ActionProtocol) -> Plan | str:
        default, protocol = protocol, self._settings.get("protocol", protocol)
        if protocol == "envelope" and not all(reply.fits_an_envelope for reply in self._replies):
            return "an envelope holds one call and nothing else"
        if self._other and isinstance(reason := self._other.plan(default), str):
            return reason
        return Plan(self._job(), self._script(protocol))

    def _job(self) -> Job:
        body: WorkflowJob = {
            "execute": self.expect.plays_script,
            "inputs": self.inputs,
            "options": _set_in(self.options),
            "defaults": _set_in(self.defaults),
            "tools": [
                *(job_tool(n, t.capability, self._params(n, t)) for n, t in self.tools.items()),
                *(tool.for_job() for tool in self.tool_definitions),
            ],
            "validators": list(self.validators),
            "adapters": cast(JobAdapters, self.adapters.model_dump()) if self.adapters else None,
        }
        cast(WorkflowText, body).update(self._given)
        if self.cancel_beforehand:
            body["cancel_beforehand"] = True
        return Job("workflow", cast(WorkflowJob, self._given | body))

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
        for reply in self._replies:
            for scripted in reply.calls:
                if scripted.tool == name and isinstance(scripted.args, dict):
                    passed.update(scripted.args)
        for expected in each_call(self.expect.calls or ()):
            if expected.tool == name:
                passed.update(expected.args or (), expected.args_include)
        return passed

    def _script(self, protocol: ActionProtocol) -> Script:
        nodes = self.compiled.workflow.nodes if self.compiled.workflow else ()
        with_tools = {node.id for node in nodes if model_capabilities(node)}
        verdicts = {
            stage: expand(given, lambda verdict: verdict.reject)
            for stage, given in self.validators.items()
        }
        script = Script(verdicts=verdicts, cancel=self.cancel).with_tools(self.scripted_tools())
        return script.with_replies(
            self.model,
            lambda stage, reply: reply.render(protocol=protocol, has_tools=stage in with_tools),
        )


def _set_in(options: Options | None) -> JobOptions:
    return options.given() if options else {}
