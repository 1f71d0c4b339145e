"""A case of steps on a browser's model session and tools."""

from collections.abc import Iterator

from pydantic import Field

from tracemark._support.values import JsonObject
from tracemark.errors import did_you_mean
from tracemark.judge.events import check_each
from tracemark.judge.snapshots import SnapshotExpectations
from tracemark.kinds.session.app_steps import IN_APP
from tracemark.kinds.session.steps import SESSION_EVENTS, CaseModel, Step
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.job_bodies import SessionJob
from tracemark.protocol.jobs import Job
from tracemark.suite.case import Case, Plan
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.patterns import pattern_fault
from tracemark.suite.script import Script


class SessionCase(Case):
    """Steps on a browser's model session and tools."""

    models: list[CaseModel] = Field([], description="The models that the lab's server offers.")
    session: list[Step] = Field(min_length=1, description="Steps, each with what it must report.")
    expect: SnapshotExpectations | None = None

    def validate_keys(self) -> None:
        origin = self.origin
        names = [model.name for model in self.models]
        for index, name in enumerate(names):
            if name in names[:index] and not self.models[index].source:
                raise origin.error(f"the model {name} is listed twice", "models", index)
        for index, step in enumerate(self.session):
            for name in (name for name in step.models if name not in names):
                cause, hint = f"`models` has no {name!r}", did_you_mean(name, names)
                raise origin.error(cause, "session", index, hint=hint)
            if fault := pattern_fault(step.expect | {"kind": step.kind}, SESSION_EVENTS):
                raise origin.error(fault, "session", index, "expect")
        if not self.expectations.stated and not any(step.expect for step in self.session):
            raise origin.error("the case expects nothing", "session")

    def uses(self, protocol: ActionProtocol) -> set[str]:
        repeats = len({model.name for model in self.models}) < len(self.models)
        return {IN_APP} if repeats or any(step.is_in_app for step in self.session) else set()

    def plan(self, protocol: ActionProtocol) -> Plan:
        body: SessionJob = {
            "models": [model.model_dump(exclude_unset=True) for model in self.models],
            "steps": [s.model_dump(exclude_unset=True, exclude={"expect"}) for s in self.session],
        }
        return Plan(Job("session", body), Script())


def check_steps(case: SessionCase, run: Observed) -> Iterator[Mismatch]:
    """Each step reported what it expects, and succeeded unless it expects otherwise."""
    each: dict[str, list[JsonObject]] = {}
    for step in case.session:
        each.setdefault(step.kind, []).append({"ok": True, **step.expect})
    for found in check_each(each, run):
        *_, kind, nth = found.route
        places = [at for at, step in enumerate(case.session) if step.kind == kind]
        yield found._replace(route=("session", *places[int(nth) :][:1], "expect"))
