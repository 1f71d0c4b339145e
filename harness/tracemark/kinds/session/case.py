"""A case of steps on a browser's model session and tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field

from tracemark._support.documents import Route
from tracemark._support.values import JsonObject
from tracemark.errors import did_you_mean
from tracemark.kinds.session.steps import SESSION_EVENTS, CaseModel, Step
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.jobs import Job
from tracemark.suite.case import Case, Origin, Plan
from tracemark.suite.expect import Expect
from tracemark.suite.patterns import pattern_fault
from tracemark.suite.script import Script


@dataclass(frozen=True)
class _StepOrigin(Origin):
    """The judge speaks of the nth event of a kind; the file has it under that step."""

    def route(self, *inner: str | int) -> Route:
        match inner:
            case ("expect", "each", kind, int(nth)):
                places = [at for at, step in enumerate(self.raw["session"]) if kind in step]
                return super().route("session", *places[nth : nth + 1], "expect")
        return super().route(*inner)


class SessionCase(Case):
    event_fields: ClassVar[Mapping[str, Sequence[str]]] = SESSION_EVENTS

    models: list[CaseModel] = Field([], description="The models that the lab's server offers.")
    session: list[Step] = Field(min_length=1, description="Steps, each with what it must report.")

    def settle(self, origin: Origin) -> None:
        super().settle(_StepOrigin(**vars(origin)))
        names = [model.name for model in self.models]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise origin.error(f"the model {name} is listed twice", "models", index)
        for index, step in enumerate(self.session):
            if step.model is not None and step.model not in names:
                cause, hint = f"`models` has no {step.model!r}", did_you_mean(step.model, names)
                raise origin.error(cause, "session", index, hint=hint)
            if fault := pattern_fault(step.expect | {"kind": step.kind}, SESSION_EVENTS):
                raise origin.error(fault, "session", index, "expect")
        if not any(step.expect for step in self.session):
            raise origin.error("the case expects nothing", "session")

    def uses(self, protocol: ActionProtocol) -> set[str]:
        return {"session"}

    def plan(self, protocol: ActionProtocol) -> Plan:
        each: dict[str, list[JsonObject]] = {}
        for step in self.session:
            each.setdefault(step.kind, []).append({"ok": True} | step.expect)
        body = {
            "models": [model.model_dump(exclude_unset=True) for model in self.models],
            "steps": [s.model_dump(exclude_unset=True, exclude={"expect"}) for s in self.session],
        }
        return Plan(Job("session", body), Script(), Expect.model_validate({"each": each}))
