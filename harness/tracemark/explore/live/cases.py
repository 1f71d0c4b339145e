"""Live cases: from live files, from ordinary suites, and from a workflow alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Field

from tracemark._support.assets import asset
from tracemark._support.documents import Document, load_document
from tracemark._support.values import JsonObject
from tracemark.explore.raw_cases import keys_of, without_results
from tracemark.kinds.agent.case import AgentCase
from tracemark.kinds.loading import load_suite, parse_case, read_cases
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.exchange import Generation
from tracemark.reference.options import RunOptions
from tracemark.suite.case import Case
from tracemark.suite.discovery import SUFFIXES, find_suites, suite_name
from tracemark.suite.model import SuiteModel

LIVE_SUFFIXES = (".live.yaml", ".live.yml")
CASE_SUFFIXES = (*LIVE_SUFFIXES, *SUFFIXES)
# The loader wants an expectation. This one is never judged.
_UNJUDGED: JsonObject = {"expect": {"model_calls": 0}}
_SCRIPTED_ONLY = ("model", "expect", "cancel", "covers")
_DEFAULT = Generation()


class _Generation(SuiteModel):
    temperature: float = Field(_DEFAULT.temperature, ge=0)
    max_tokens: int = Field(_DEFAULT.max_tokens, ge=1)
    frequency_penalty: float = Field(_DEFAULT.frequency_penalty, ge=-2, le=2)
    presence_penalty: float = Field(_DEFAULT.presence_penalty, ge=-2, le=2)


@dataclass(frozen=True)
class LiveCase:
    """`written` is the case as its file has it. `options` win over its own."""

    written: Case
    options: JsonObject
    # Whether it comes from an ordinary suite, and so can run without a model too.
    scripted: bool = False

    def with_options(self, options: JsonObject) -> "LiveCase":
        """This case, with `options` over its own."""
        return replace(self, options=self.options | options)

    @property
    def obstacle(self) -> str:
        """Why no model can answer it, if none can."""
        case = self.written
        if not isinstance(case, WorkflowCase | AgentCase) or (self.scripted and not case.model):
            return "it asks no model"
        return ""

    @property
    def generation(self) -> Generation:
        """The sampling parameters of its requests."""
        return RunOptions().updated(**self.limits).generation

    @property
    def limits(self) -> JsonObject:
        """Every option that is set, wherever."""
        raw = keys_of(self.written.origin.raw)
        return (raw.get("defaults") or {}) | (raw.get("options") or {}) | self.options

    @property
    def shown(self) -> JsonObject:
        """The case for people: what a live run takes of it."""
        raw = {k: v for k, v in self.written.origin.raw.items() if k not in _SCRIPTED_ONLY}
        return raw | ({"options": self.limits} if self.options else {})

    def base(self) -> JsonObject:
        """The raw case without script or expectations, as a model in the browser can run it."""
        case = self.written
        raw = {key: value for key, value in case.origin.raw.items() if key not in _SCRIPTED_ONLY}
        tools = without_results(raw)
        if not isinstance(case, WorkflowCase):
            return raw | {"tools": tools, "driver": "completion"}
        mocked = {tool.capability for tool in case.tools.values()}
        for capability in case.compiled.workflow.capabilities if case.compiled.workflow else ():
            if capability not in mocked:
                tools.setdefault(capability.replace(".", "_"), {"capability": capability})
        if case.workflow.file:
            raw["workflow"] = {
                "file": str((case.origin.file.parent / case.workflow.file).resolve())
            }
        if case.validators:
            raw["validators"] = {stage: [] for stage in case.validators}
        # The runtime's WebLLM adapter makes no native calls.
        options = (keys_of(raw).get("options") or {}) | self.options | {"protocol": "envelope"}
        return raw | {"tools": tools, "options": options}

    def runnable(self) -> Case:
        """`base` as a case that a backend can plan."""
        return parse_case(self.base() | _UNJUDGED)


def packaged_folder() -> Path:
    """The folder of the live cases that come with Tracemark."""
    return asset("fixtures") / "live"


def load_cases(paths: Iterable[Path]) -> list[LiveCase]:
    """The cases of these live files and suites, and of those below these folders."""
    cases: list[LiveCase] = []
    for file in find_suites(paths, CASE_SUFFIXES):
        if file.name.endswith(LIVE_SUFFIXES):
            cases += _read_live_file(file)
        else:
            cases += [LiveCase(case, {}, scripted=True) for case in load_suite(file)]
    return cases


def workflow_case(file: Path, inputs: JsonObject) -> LiveCase:
    """The live case that runs the workflow in `file` with `inputs`."""
    raw: JsonObject = {"name": file.stem, "workflow": {"file": file.name}, "inputs": inputs}
    (case,) = read_cases(Document(file, {"cases": [raw | _UNJUDGED]}), suite_name(file))
    return LiveCase(case, {})


def _read_live_file(file: Path) -> list[LiveCase]:
    document = load_document(file)
    top, generations = document.value, []
    if isinstance(top, dict) and isinstance(top.get("cases"), list):
        shared = _take_generation(document, top) or {}
        for index, own in enumerate(top["cases"]):
            given = _take_generation(document, own, "cases", index)
            generations.append(shared if given is None else given)
        document.value = top | _UNJUDGED
        document.lines[id(document.value)] = document.lines[id(top)]
    is_packaged = file.resolve().parent == packaged_folder().resolve()
    cases = read_cases(document, f"fixtures/live/{file.name}" if is_packaged else suite_name(file))
    for case in cases:
        if isinstance(case, WorkflowCase) and case.compiled.workflow is None:
            raise case.origin.error(f"the workflow is refused:\n{case.refusal()}", "workflow")
    return list(map(LiveCase, cases, generations))


def _take_generation(document: Document, keys: object, *route: str | int) -> JsonObject | None:
    """Remove the one key that suites lack, and refuse those that live files lack."""
    if not isinstance(keys, dict):
        return None
    for key in filter(keys.__contains__, (*_SCRIPTED_ONLY, "cells", "session")):
        hint = "it belongs in a suite, named *.suite.yaml"
        raise document.error(f"a live case has no {key!r}", *route, key, hint=hint)
    if "generation" not in keys:
        return None
    given = document.validate(_Generation, keys["generation"], *route, "generation")
    del keys["generation"]
    return given.model_dump(exclude_unset=True)
