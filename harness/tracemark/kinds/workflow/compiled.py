"""The workflow of a case, compiled once however many cases and backends share it."""

import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tracemark._support.values import JsonObject
from tracemark.dsl.files import Form, Written
from tracemark.ir.diagnostics import Diagnostic, WorkflowRejected
from tracemark.ir.models import Workflow
from tracemark.ir.queries import uses_paths
from tracemark.ir.web import web_faults
from tracemark.protocol.job_bodies import WorkflowText

_FILE_NAMES = {"source": "workflow.nemo", "visual": "workflow.visual.json", "ir": "workflow.json"}
_PATH_WORDS = re.compile(r"\bfs\s*\.\s*(read|write)\b|\bos\s*\.\s*shell\b|:\s*\"?path\b")


@dataclass(frozen=True, eq=False)
class Compiled:
    """`workflow` is None if our own frontend refuses `text`, and `refusal` says why."""

    text: str
    workflow: Workflow | None
    refusal: str = ""
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def rules(self) -> list[str]:
        """The ids of the rules that the workflow breaks."""
        return [diagnostic.rule for diagnostic in self.diagnostics]

    @cached_property
    def ir(self) -> JsonObject | None:
        """The lowered workflow as JSON."""
        return self.workflow.to_json() if self.workflow else None

    @cached_property
    def features(self) -> frozenset[str]:
        """What the web target lacks. There such a workflow would be refused for that alone."""
        if self.workflow is None:
            words = {
                "paths": _PATH_WORDS.search(self.text),
                "ungated-js": "browser.js" in self.text,
            }
            return frozenset(feature for feature, found in words.items() if found)
        if uses_paths(self.workflow):
            return frozenset({"paths"})
        return frozenset({"ungated-js"} if any(web_faults(self.workflow)) else ())


def compile_job(body: WorkflowText) -> Compiled:
    """Compile the `source`, `visual` or `ir` of a workflow job, for its `target`."""
    if "source" in body:
        return _compile("source", body["source"], body.get("target"))
    if "visual" in body:
        return _compile("visual", json.dumps(body["visual"]), body.get("target"))
    return _compile("ir", json.dumps(body["ir"]), body.get("target"))


@lru_cache(maxsize=1024)
def _compile(form: Form, text: str, target: str | None) -> Compiled:
    written = Written(form, text if form == "source" else json.loads(text))
    try:
        return Compiled(text, written.compile(_FILE_NAMES[form], target))
    except WorkflowRejected as refusal:
        return Compiled(text, None, str(refusal), tuple(refusal.diagnostics))
