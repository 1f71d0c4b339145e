"""A user's rules about every run of a workflow: reading them, and holding a run against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from tracemark._support.documents import Document, load_document
from tracemark._support.values import JsonObject, show
from tracemark.dsl import compile_policies
from tracemark.errors import PolicyEvaluationError, did_you_mean
from tracemark.explore.coverage.measure import Requirements
from tracemark.explore.simulate.chart import Chart, policy_compiler
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.protocol.events import Event
from tracemark.reference.expressions import INPUTS
from tracemark.suite.model import SuiteModel

Form = Literal["after", "then", "confirmed", "never"]


class _Written(SuiteModel):
    name: str = ""
    each: str = ""
    after: str = ""
    since: str = ""
    then: str = ""
    confirmed: str = ""
    never: str = ""

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        self.require_one_of("after", "then", "confirmed", "never")
        if self.gives("each") != (self.gives("after") or self.gives("then")):
            raise ValueError("`each` goes with `after` or `then`, and only with those")
        if self.gives("since") and not self.gives("after"):
            raise ValueError("`since` goes with `after`")
        return self


class _File(SuiteModel):
    invariants: list[_Written] = Field(min_length=1)


@dataclass(frozen=True, eq=False)
class Invariant:
    """Each start of `subject` needs `other` before or after it, or is forbidden `when` it is so."""

    name: str
    place: str
    form: Form
    subject: str
    other: str = ""
    since: str = ""
    when: ir.Policy | None = None


def load_invariants(file: Path, workflow: ir.Workflow) -> list[Invariant]:
    document = load_document(file)
    if not isinstance(document.value, dict):
        raise document.error("no invariants here", hint="list them under `invariants:`")
    listed = document.validate(_File, document.value).invariants
    return [_read(document, index, written, workflow) for index, written in enumerate(listed)]


def _read(document: Document, index: int, written: _Written, workflow: ir.Workflow) -> Invariant:
    route = ("invariants", index)

    def known(key: str, *, stages: bool = True) -> str:
        name: str = getattr(written, key)
        choices = [*CATALOG, *(node.id for node in workflow.nodes if stages)]
        if name not in choices:
            cause = f"unknown {'stage or ' * stages}capability {name!r}"
            raise document.error(cause, *route, key, hint=did_you_mean(name, choices))
        return name

    def invariant(words: str, form: Form, *names: str) -> Invariant:
        subject, other, since = (*names, "", "")[:3]
        place = f"{document.file}:{document.line(*route)}"
        return Invariant(written.name or words, place, form, subject, other, since)

    if written.gives("confirmed"):
        subject = known("confirmed", stages=False)
        return invariant(
            f"{subject} never runs unconfirmed", "confirmed", subject, CONFIRM, subject
        )
    if written.gives("then"):
        subject, other = known("each"), known("then")
        return invariant(f"{subject} is always followed by {other}", "then", subject, other)
    if written.gives("after"):
        subject, other = known("each"), known("after")
        since = known("since") if written.gives("since") else ""
        words = f"{subject} always follows {other}" + (since and f" since the last {since}")
        return invariant(words, "after", subject, other, since)
    if len(written.never.split()) < 2:
        subject = known("never", stages=False)
        return invariant(f"{subject} never runs", "never", subject)
    try:
        inputs = {given.id: given.type for given in workflow.inputs}
        policy, *more = compile_policies(f"deny {written.never}", inputs)
    except WorkflowRejected as refusal:
        fault = refusal.diagnostics[0]
        raise document.error(fault.message, *route, "never", hint=fault.hint) from None
    if more:
        raise document.error("`never` takes one call and its condition", *route, "never")
    rule = invariant(f"never {written.never}", "never", policy.trigger.capability)
    return replace(rule, when=policy)


class Moment(NamedTuple):
    """A stage or a call is attempted, starts or is done. An approval may be `only_for` a call."""

    what: Literal["attempted", "starts", "done"]
    name: str
    event: Event
    only_for: str = ""


def moments(chart: Chart, events: Sequence[Event]) -> Iterator[Moment]:
    """A confirmation is done only if the answer is yes."""
    requirements = Requirements()
    for event in events:
        requirements.see(event)
        kind, waiting = event["kind"], requirements.waiting
        if kind == "stage_started":
            yield Moment("starts", event["stage"], event)
        elif kind == "stage_completed":
            if (flag := chart.places[event["stage"]].approval) and event["output"][flag]:
                yield Moment("done", CONFIRM, event)
            yield Moment("done", event["stage"], event)
        elif kind == "policy_checked":
            yield Moment("attempted", event["capability"], event)
        elif kind == "tool_call_started":
            yield Moment("starts", event["capability"], event)
        elif kind == "tool_call_completed" and (
            event["capability"] != CONFIRM or event["preview"] == "true"
        ):
            yield Moment(
                "done", event["capability"], event, waiting[-1].capability if waiting else ""
            )


class Check(NamedTuple):
    exercised: bool
    breach: str = ""
    stage: str = ""


def check(
    rule: Invariant, chart: Chart, seen: Sequence[Moment], inputs: JsonObject, completed: bool
) -> Check:
    if rule.form == "never":
        calls = [moment for moment in seen if moment.name == rule.subject]
        for what, _, event, _ in calls:
            if what == "starts" and _is_forbidden(rule, chart, inputs, event["args"]):
                breach = f"{event['stage']} calls {rule.subject} with {show(event['args'])}"
                return Check(True, breach, event["stage"])
        return Check(bool(calls))
    latest, is_met = None, False
    for what, name, event, only_for in seen:
        if what == "done" and name == rule.other:
            is_met |= rule.form != "confirmed" or only_for in ("", rule.subject)
        elif what == "starts":
            if name == rule.subject:
                latest = event["stage"]
                if rule.form != "then" and not is_met:
                    return Check(True, f"{_start(rule, latest)} without {_lacking(rule)}", latest)
            if name == (rule.subject if rule.form == "then" else rule.since):
                is_met = False
    if rule.form != "then" or latest is None:
        return Check(latest is not None)
    if completed and not is_met:
        return Check(
            True, f"{_start(rule, latest)}, and the run completes without {rule.other}", latest
        )
    return Check(completed)


def _lacking(rule: Invariant) -> str:
    if rule.form == "confirmed":
        return "an approval of its own"
    return rule.other + (rule.since and f" since the last {rule.since}")


def _start(rule: Invariant, stage: str) -> str:
    return f"{stage} starts" if stage == rule.subject else f"{stage} calls {rule.subject}"


def _is_forbidden(rule: Invariant, chart: Chart, inputs: JsonObject, args: JsonObject) -> bool:
    if rule.when is None or rule.when.condition is None:
        return True
    condition = policy_compiler(rule.when, chart.inputs).expr(rule.when.condition)
    try:
        return condition({INPUTS: inputs}, args) is True
    except PolicyEvaluationError:
        # A rule that cannot be evaluated has not been shown to hold.
        return True
