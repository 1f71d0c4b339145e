"""A workflow case with bundled tools."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, cast

from pydantic import Field

from tracemark._support.values import JsonObject, show
from tracemark.errors import did_you_mean
from tracemark.kinds.bundled import tools
from tracemark.kinds.bundled.files import FileName, Link, read_files, write_files
from tracemark.kinds.bundled.server import Page, serve_pages
from tracemark.kinds.workflow.case import WorkflowCase, WorkflowSource
from tracemark.kinds.workflow.expectations import WorkflowExpectations
from tracemark.kinds.workflow.tool_definitions import always
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.jobs import Job, Outcome
from tracemark.suite.case import Driver, Plan
from tracemark.suite.expect import Check, Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.mocks import ScriptedResults
from tracemark.suite.model import Count, SuiteModel, Text, shorthand
from tracemark.suite.patterns import difference, missing_part
from tracemark.suite.script import ScriptPlayer

# How long a command that outlives its cancelled run has to show it.
_LATE_SECONDS = 2.0


@dataclass(slots=True)
class _Effects(Outcome):
    files: dict[str, str] = field(default_factory=dict)
    http: list[JsonObject] = field(default_factory=list)


def _check_files(wanted: dict[str, str], run: Observed) -> Iterator[Mismatch]:
    if found := difference(wanted, cast(_Effects, run.outcome).files):
        yield differs(("files",), found, len(run.seen.events))


def _check_http(wanted: list[JsonObject], run: Observed) -> Iterator[Mismatch]:
    seen, end = cast(_Effects, run.outcome).http, len(run.seen.events)
    if len(wanted) != len(seen):
        yield unmet(("http",), f"{len(wanted)} requests", len(seen), end)
    for index, (parts, request) in enumerate(zip(wanted, seen, strict=False)):
        if found := missing_part(parts, request):
            yield differs(("http", index), found, end)


def _check_console(wanted: list[str], run: Observed) -> Iterator[Mismatch]:
    shown = run.outcome.details.console if run.outcome.details else ""
    for text in wanted:
        if text not in shown:
            yield unmet(("console",), show(text), "no such text", len(run.seen.events), shown)


class BundledExpectations(WorkflowExpectations):
    """What must happen, also to the case's folder and on its server."""

    files: Annotated[dict[str, str] | None, Check(_check_files)] = Field(
        None, description="Every regular file in the folder after the run, with its text."
    )
    http: Annotated[list[JsonObject] | None, Check(_check_http)] = Field(
        None, description="Every request: parts of `method`, `path`, `headers` and `body`."
    )
    console: Annotated[list[Text], Check(_check_console)] = Field(
        [], description="Text that the console tools print."
    )


class CodeLimits(SuiteModel):
    """The limits that the agent is given for the tools that run code."""

    timeout_ms: Count | None = None
    max_code_bytes: Count | None = None
    max_input_bytes: Count | None = None
    max_output_bytes: Count | None = None


class BundledCase(WorkflowCase):
    """A workflow with a runtime's own tools. `$FOLDER` and `$SERVER` stand for their places."""

    bundled: dict[str, ScriptedResults] = Field(
        min_length=1, description="The tools by name, with what a user or a worker answers them."
    )
    files: dict[FileName, str | Link] = Field({}, description="What `$FOLDER` holds at first.")
    pages: dict[str, Page] = Field({}, description="What `$SERVER` answers, by path.")
    earlier_workflow: Annotated[WorkflowSource, shorthand("source", WorkflowSource)] | None = Field(
        None, description="Exec stages that run first, on an agent of their own."
    )
    code_limits: CodeLimits | None = None
    skip_waits: float | None = Field(
        None, gt=0, description="The runtime's timers of up to this many seconds expire at once."
    )
    expect: BundledExpectations

    def validate_keys(self) -> None:
        super().validate_keys()
        if self.other_run:
            raise self.origin.error("`bundled` does not go with `other_run`", "other_run")
        if self._earlier and (refusal := self._earlier.compiled.refusal):
            raise self.origin.error(refusal, "earlier_workflow")
        for name, answers in self.bundled.items():
            if name not in tools.TOOL_FEATURES or name in self.tools:
                hint = did_you_mean(name, tools.TOOL_FEATURES.keys() - self.tools.keys())
                raise self.origin.error(f"{name!r} is no bundled tool", "bundled", name, hint=hint)
            if answers.model_fields_set and tools.TOOL_FEATURES[name] not in tools.SCRIPTED:
                raise self.origin.error(f"{name} gives its own results", "bundled", name)

    @cached_property
    def _earlier(self) -> "BundledCase | None":
        """The earlier workflow, as a case with this one's tools and nothing else."""
        if self.earlier_workflow is None:
            return None
        keys = {"name": self.name, "workflow": self.earlier_workflow, "bundled": self.bundled}
        earlier = BundledCase.model_validate(keys | {"expect": {"model_calls": 0}})
        earlier.attach(self.kind, self.origin)
        return earlier

    def _run_earlier(self, earlier: "BundledCase", player: ScriptPlayer, driver: Driver) -> None:
        plan = earlier.plan_for(driver.backend)
        assert isinstance(plan, Plan), "the case uses all that its earlier workflow does"
        job = replace(plan.job, mode=driver.mode.name)
        if (status := earlier.conduct(job, plan.script.player(), driver).status) != "completed":
            player.fault(("earlier_workflow",), f"the earlier workflow ended as {status}")

    def scripted_tools(self) -> dict[str, ScriptedResults]:
        return super().scripted_tools() | {
            name: given if tools.TOOL_FEATURES[name] in tools.SCRIPTED else always(None)
            for name, given in self.bundled.items()
        }

    def uses(self, protocol: ActionProtocol) -> set[str]:
        used = super().uses(protocol) | {tools.TOOL_FEATURES[name] for name in self.bundled}
        return used | self._earlier.uses(protocol) if self._earlier else used

    def plan(self, protocol: ActionProtocol) -> Plan | str:
        plan = super().plan(protocol)
        if isinstance(plan, str):
            return plan
        # A tool sees only the inputs that the workflow declares.
        declared = self.compiled.workflow.inputs if self.compiled.workflow else ()
        cwd = self.inputs.get("cwd") if any(given.id == "cwd" for given in declared) else None
        guarded = tools.GuardedScript(**vars(plan.script), bundled=frozenset(self.bundled), cwd=cwd)
        return plan._replace(script=guarded)

    def conduct(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        assert isinstance(player, tools.GuardedPlayer)
        if self._earlier:
            self._run_earlier(self._earlier, player, driver)
        requests: list[JsonObject] = []
        with ExitStack() as stack:
            made = stack.enter_context(TemporaryDirectory(prefix="tracemark-"))
            folder = player.folder = Path(made).resolve()
            try:
                write_files(folder, self.files)
            except OSError as error:
                raise self.origin.error(f"cannot make a file: {error.strerror}", "files") from None
            body = job.body | {"bundled": list(self.bundled), "folder": tools.FOLDER}
            if self.code_limits:
                body["code_limits"] = self.code_limits.model_dump(exclude_unset=True)
            if self.skip_waits:
                body["skip_waits"] = self.skip_waits
            places = {tools.FOLDER: str(folder)}
            if "http_fetch" in self.bundled:
                places[tools.SERVER] = stack.enter_context(serve_pages(self.pages, requests))
                body["server"] = tools.SERVER
            outcome = super().conduct(replace(job, body=body, placeholders=places), player, driver)
            if any(call.args == {"command": tools.LATE_COMMAND} for call in player.calls):
                _wait_for_late_file(folder)
            return _Effects(**outcome.fields(), files=read_files(folder), http=requests)


def _wait_for_late_file(folder: Path) -> None:
    deadline = time.monotonic() + _LATE_SECONDS
    while time.monotonic() < deadline and not any(folder.rglob("late")):
        time.sleep(0.02)
