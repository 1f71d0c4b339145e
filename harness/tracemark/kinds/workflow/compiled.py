"""The workflow of a case, compiled once however many cases and backends share it."""

import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tracemark._support.values import JsonObject
from tracemark.dsl import compile_source
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.loading import workflow_from_json
from tracemark.ir.models import Workflow
from tracemark.ir.queries import uses_paths
from tracemark.ir.web import check_web_target
from tracemark.protocol.job_bodies import WorkflowText

_PATH_WORDS = re.compile(r"\bfs\s*\.\s*(read|write)\b|\bos\s*\.\s*shell\b|:\s*\"?path\b")


@dataclass(frozen=True, eq=False)
class Compiled:
    """`workflow` is None if our own frontend refuses `text`, and `refusal` says why."""

    text: str
    workflow: Workflow | None
    refusal: str = ""
    # The ids of the rules that it breaks.
    rules: tuple[str, ...] = ()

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
        try:
            check_web_target(self.workflow)
        except WorkflowRejected:
            return frozenset({"ungated-js"})
        return frozenset()


def compile_job(body: WorkflowText) -> Compiled:
    """Compile the `source` or `ir` of a workflow job, for its `target`."""
    if "source" in body:
        return _compile(body["source"], False, body.get("target"))
    return _compile(json.dumps(body["ir"]), True, body.get("target"))


@lru_cache(maxsize=1024)
def _compile(text: str, is_ir: bool, target: str | None) -> Compiled:
    try:
        if not is_ir:
            return Compiled(text, compile_source(text, target=target))
        return Compiled(text, workflow_from_json(json.loads(text), target=target))
    except WorkflowRejected as refusal:
        return Compiled(text, None, str(refusal), tuple(d.rule for d in refusal.diagnostics))
