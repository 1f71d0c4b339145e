"""The file of invariants."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from tracemark._support.documents import Document, load_document
from tracemark.dsl.compiler import without_tokens
from tracemark.dsl.conditions import lower_expression
from tracemark.dsl.lexer import NAME, Scanner, Terminal
from tracemark.dsl.parser import parse_policies
from tracemark.dsl.syntax import SourceFault
from tracemark.errors import did_you_mean
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM, required_params
from tracemark.ir.expressions import Scope
from tracemark.ir.faults import Fault
from tracemark.suite.model import SuiteModel

_NEVER = re.compile(
    r"(?:start\s+(?!(?:if|unless)\b))?(?P<subject>[\w.]+)\s*(?P<parameters>\([^()]*\))?"
    r"\s*(?:\b(?P<word>if|unless)\b(?P<condition>.+))?",
    re.DOTALL,
)
_OUTPUT = Terminal(
    NAME.label, re.compile(rf"{NAME.pattern.pattern}\.{NAME.pattern.pattern}(?!\s*\()")
)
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
    """Each start of `subject` needs `other` before or after it, or is forbidden `when` it is so.

    `place` is the rule's file and line. `when` has the form of a `deny` policy.
    """

    name: str
    place: str
    form: Form
    subject: str
    other: str = ""
    since: str = ""
    when: ir.Policy | None = None

    @property
    def is_met_at_first(self) -> bool:
        """Nothing is owed when a run begins, and nothing has happened before."""
        return self.form == "then"


def load_invariants(file: Path, workflow: ir.Workflow) -> list[Invariant]:
    """The rules in `file`. Raises `InputError` if one names what `workflow` does not have."""
    document = load_document(file)
    if not isinstance(document.value, dict):
        raise document.error("no invariants here", hint="list them under `invariants:`")
    listed = document.validate(_File, document.value).invariants
    return [_read(document, index, written, workflow) for index, written in enumerate(listed)]


def _read(document: Document, index: int, written: _Written, workflow: ir.Workflow) -> Invariant:
    route = ("invariants", index)

    def known(key: str, name: str | None = None, *, stages: bool = True) -> str:
        name = getattr(written, key) if name is None else name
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
    if not (match := _NEVER.fullmatch(written.never.strip())):
        hint = "write a stage or a capability, and then perhaps `if` or `unless` and a condition"
        raise document.error("`never` cannot be read", *route, "never", hint=hint)
    subject = known("never", match["subject"])
    if not match["word"] and not match["parameters"]:
        return invariant(f"{subject} never runs", "never", subject)
    try:
        when = _condition(match, workflow)
    except (Fault, SourceFault) as fault:
        raise document.error(fault.message, *route, "never", hint=fault.hint) from None
    return replace(invariant(f"never {written.never.strip()}", "never", subject), when=when)


class _RuleScanner(Scanner):
    """Takes `Stage.output` for a name, so that it may also stand before a method and in one."""

    def match(self, terminal: Terminal) -> str | None:
        return (terminal is NAME and super().match(_OUTPUT)) or super().match(terminal)


class _RuleScope(Scope):
    """What a policy sees, and also the stages' outputs."""

    def write(self, ref: ir.OutputRef) -> ir.Write:
        return Scope("stage", self.inputs, self.outputs).write(ref)


def _condition(match: re.Match[str], workflow: ir.Workflow) -> ir.Policy:
    """The rule as a policy that denies what it forbids."""
    subject, condition = match["subject"], match["condition"] or ""
    # The grammar wants a parameter, so a name that no input has stands in for none.
    unused = "x" * (1 + max((len(given.id) for given in workflow.inputs), default=0))
    head = f"deny subject{match['parameters'] or f'({unused})'}"
    written, *more = parse_policies(_RuleScanner(f"{head} if {condition}"))
    assert written.condition is not None
    names = written.trigger.parameters if match["parameters"] else []

    def resolve(name: str) -> ir.Ref:
        stage, is_output, field = name.partition(".")
        if is_output:
            return ir.OutputRef(stage, field)
        return ir.BoundRef(name) if name in names else ir.InputRef(name)

    trigger = ir.Trigger(subject, {name: ir.BindArg(name) for name in names})
    test = lower_expression(written.condition, resolve)
    policy = without_tokens(ir.Policy(match[0], "deny", trigger, condition=test))
    assert policy.condition is not None
    if more:
        raise Fault("", "`never` takes one subject and its condition", policy)
    bind = policy.trigger.bind
    parameters = required_params(CATALOG.get(subject, {}))
    for name in bind.keys() - parameters.keys():
        hint = did_you_mean(name, parameters)
        raise Fault("", f"{subject} has no required parameter {name!r}", policy, hint=hint)
    visible = Scope.of_stages(workflow)
    bound = {name: parameters[name] for name in bind}
    scope = _RuleScope("policy", visible.inputs, visible.outputs, bound)
    scope.expect(policy.condition, "bool", "", "the condition")
    forbidden = policy.condition if match["word"] == "if" else ir.Not(expr=policy.condition)
    return replace(policy, condition=forbidden)
