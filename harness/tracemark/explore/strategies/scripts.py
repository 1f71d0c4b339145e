"""Drafts of workflow cases: a workflow, its inputs and options, and its answers."""

from collections.abc import Collection

from hypothesis import strategies as st

from tracemark._support.values import JsonObject
from tracemark.explore.strategies.corruptions import (
    APPROVAL_CORRUPTIONS,
    DELIVERY_CORRUPTIONS,
    FIELD_CORRUPTIONS,
    RESULT_CORRUPTIONS,
    TEXT_CORRUPTIONS,
    Types,
)
from tracemark.explore.strategies.drafts import AnswerDraft, Draft
from tracemark.explore.strategies.values import pick, values_of
from tracemark.explore.strategies.workflows import WORKFLOW_TWISTS, workflows
from tracemark.ir.catalog import CATALOG
from tracemark.ir.models import Node, Workflow
from tracemark.ir.queries import declared_outputs, model_capabilities
from tracemark.kinds.workflow.compiled import compile_job

_LIMITS = ("max_steps", "max_model_retries", "max_tool_rounds")
_TWISTS = (
    "values: hostile",
    *(
        f"reply: {corruption}"
        for corruption in (*FIELD_CORRUPTIONS, *TEXT_CORRUPTIONS, *DELIVERY_CORRUPTIONS)
    ),
    *(
        f"call: {corruption}"
        for corruption in (*FIELD_CORRUPTIONS, "unknown tool", "optional arguments", "failure")
    ),
    *(f"result: {corruption}" for corruption in (*FIELD_CORRUPTIONS, *RESULT_CORRUPTIONS)),
    *(f"confirm: {corruption}" for corruption in (*APPROVAL_CORRUPTIONS, "no tool")),
    *(f"input: {corruption}" for corruption in FIELD_CORRUPTIONS),
    "validator: rejects",
    "tools: two for one capability",
    "run: limits",
    "run: limits as defaults",
    "run: no round limit",
    "run: other protocol",
    "run: adapters",
    "run: cancelled",
    *WORKFLOW_TWISTS,
)
# By feature, the twists that a backend without it cannot run.
_NEEDS = {
    "repair": ("fenced", "in prose", "trailing comma", "single quotes", "think block"),
    "empty-reply-fails": ("empty", "blank"),
    "streaming": ("stream", "stream with reasoning", "stream that fails"),
    "validators": ("rejects",),
    "adapters": ("adapters",),
    "cancellation": ("cancelled",),
    "native": ("other protocol",),
    "envelope": ("other protocol",),
}
# Loops with plain answers never end, and the default limit would make long cases of them.
_STEPS_IN_A_LOOP = 7


def workflow_twists(features: Collection[str]) -> list[str]:
    """The unusual things that a case for a backend with these features can hold."""
    barred = {
        name for feature, names in _NEEDS.items() if feature not in features for name in names
    }
    return [twist for twist in _TWISTS if twist.partition(": ")[2] not in barred]


@st.composite
def workflow_drafts(draw: st.DrawFn, features: Collection[str], twists: Collection[str]) -> Draft:
    """Drafts that have all of `twists`, for a backend with these features."""
    source = draw(workflows(features, twists))
    compiled = compile_job({"source": source})
    assert compiled.workflow, f"{compiled.refusal}\n{source}"
    return _Drafter(draw, compiled.workflow, twists).draft(source, features)


class _Drafter:
    def __init__(self, draw: st.DrawFn, workflow: Workflow, twists: Collection[str]) -> None:
        self.draw, self.workflow, self.twists = draw, workflow, twists
        self.corruptions = dict(twist.split(": ") for twist in twists)
        self.hostile = "values: hostile" in twists

    def draft(self, source: str, features: Collection[str]) -> Draft:
        workflow, corruptions = self.workflow, self.corruptions
        inputs = {given.id: given.type for given in workflow.inputs}
        draft: Draft = {
            "workflow": source,
            "inputs": self.answer(inputs, corruptions.get("input")),
            "stages": {node.id: self.visits(node) for node in workflow.nodes},
            "options": self.options(features),
        }
        if workflow.policies:
            approvals = st.lists(st.sampled_from(("approval", "refusal")), max_size=2)
            draft["approvals"] = (
                [corruptions["confirm"]] if "confirm" in corruptions else self.draw(approvals)
            )
        if corruptions.get("call") == "failure":
            draft["results"] = [{"error": "broken"}] * self.draw(st.integers(1, 2))
        elif self.hostile:
            draft["results"] = [{"value": self.draw(values_of("json", hostile=True))}]
        if "validator" in corruptions:
            draft["verdicts"] = {workflow.workflow.entry: [False] * self.draw(st.integers(1, 4))}
        if "tools" in corruptions:
            draft["spare_tool"] = pick(self.draw, ("string", "number?"))
        if corruptions.get("confirm") == "no tool":
            draft["no_confirm_tool"] = True
        return draft | self.run_settings()

    def options(self, features: Collection[str]) -> JsonObject:
        order = [node.id for node in self.workflow.nodes]
        loops = any(
            step.to in order[: index + 1]
            for index, node in enumerate(self.workflow.nodes)
            for step in node.transitions
        )
        options: JsonObject = {"max_steps": _STEPS_IN_A_LOOP} if loops else {}
        protocols = [name for name in ("native", "envelope") if name in features]
        if "run: other protocol" in self.twists:
            options["protocol"] = pick(self.draw, protocols)
        if "run: no round limit" in self.twists:
            options["max_tool_rounds"] = None
        return options | (self.limits() if "run: limits" in self.twists else {})

    def limits(self) -> JsonObject:
        return {pick(self.draw, _LIMITS): pick(self.draw, (1, 0, 2, 3))}

    def run_settings(self) -> Draft:
        settings: Draft = {}
        if "run: limits as defaults" in self.twists:
            settings["defaults"] = self.limits()
        if "run: cancelled" in self.twists:
            settings["cancel"] = self.draw(st.integers(0, 3))
        if "run: adapters" in self.twists:
            stages = [node.id for node in self.workflow.nodes if node.execution.kind == "model"]
            routed = {stage: "own" for stage in stages if self.draw(st.booleans())}
            settings["adapters"] = {"default": "main", "stages": routed}
        return settings

    def answer(self, types: Types, corruption: str | None = None) -> AnswerDraft:
        values = {
            name: self.draw(values_of(kind, hostile=self.hostile))
            for name, kind in types.items()
            if not kind.endswith("?") or self.draw(st.booleans())
        }
        return {"values": values, "corruption": corruption} if corruption else {"values": values}

    def visits(self, node: Node) -> list[AnswerDraft]:
        """Answers for the stage's first two visits. The corruptions go to the entry stage."""
        corruptions = self.corruptions if node.id == self.workflow.workflow.entry else {}
        types = declared_outputs(node)
        if node.execution.kind == "tool":
            return [self.answer(types, corruptions.get("result")), self.answer(types)]
        answers: list[AnswerDraft] = []
        if capabilities := sorted(model_capabilities(node)):
            for index in range(self.draw(st.integers(1, 2))):
                corruption = None if index else corruptions.get("call")
                calls = [self.call(capabilities, corruption)]
                calls += [self.call(capabilities, None)] if self.draw(st.booleans()) else []
                answers.append({"calls": calls})
        if "reply" in corruptions:
            answers += [self.answer(types, corruptions["reply"])] * pick(self.draw, (1, 1, 1, 4))
        elif "run" in corruptions:
            answers += [AnswerDraft(corruption="unknown field")] * self.draw(st.integers(0, 2))
        return [*answers, self.answer(types), self.answer(types)]

    def call(self, capabilities: list[str], corruption: str | None) -> AnswerDraft:
        capability = pick(self.draw, capabilities)
        return self.answer(CATALOG[capability], corruption) | {"capability": capability}
