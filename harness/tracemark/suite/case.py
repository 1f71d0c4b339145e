"""What every kind of case has in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

from pydantic import Field, field_validator

from tracemark._support.documents import Document, Route
from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.features import feature_fault
from tracemark.protocol.jobs import BackendInfo, Job
from tracemark.suite.expect import Expect
from tracemark.suite.model import SuiteModel
from tracemark.suite.patterns import pattern_fault
from tracemark.suite.script import Script


@dataclass(frozen=True)
class Origin:
    """Where a case is written. `suite` is the file's name in ids; `raw` has the defaults in."""

    document: Document
    suite: str
    index: int
    raw: JsonObject

    @property
    def file(self) -> Path:
        return self.document.file

    def route(self, *inner: str | int) -> Route:
        own = self.document.value["cases"][self.index]
        is_default = inner and inner[0] not in own and inner[0] in self.raw
        return inner if is_default else ("cases", self.index, *inner)

    def line(self, *inner: str | int) -> int:
        return self.document.line(*self.route(*inner))

    def error(self, cause: str, *inner: str | int, hint: str = "") -> InputError:
        return self.document.error(cause, *self.route(*inner), hint=hint)


class Plan(NamedTuple):
    """A case made ready for one backend."""

    job: Job
    script: Script
    expect: Expect
    # The IR that the backend's compiler must give, if it gives any.
    ir: JsonObject | None = None


class Case(SuiteModel):
    """A kind of case adds its keys, and gives `uses` and `plan`."""

    # The events that this kind's runs emit, each with its fields.
    event_fields: ClassVar[Mapping[str, Sequence[str]]]

    name: str = Field(min_length=1)
    covers: list[str] = Field([], description="The ids of the clauses that the case tests.")
    needs: list[str] = Field([], description="Features that a backend must declare.")

    @field_validator("needs")
    @classmethod
    def _names_features(cls, needs: list[str]) -> list[str]:
        if fault := feature_fault(needs):
            raise ValueError(fault)
        return needs

    @cached_property
    def origin(self) -> Origin:
        raise AttributeError("a case gets its origin from `load_suite` or `parse_case`")

    @property
    def id(self) -> str:
        return f"{self.origin.suite}::{self.name}"

    def settle(self, origin: Origin) -> None:
        """Called once by the loader. A kind extends it with what needs the case's place."""
        self.__dict__["origin"] = origin

    def check_patterns(self, expect: Expect) -> None:
        for route, pattern in expect.patterns():
            if fault := pattern_fault(pattern, self.event_fields):
                raise self.origin.error(fault, "expect", *route)

    def uses(self, protocol: ActionProtocol) -> set[str]:
        """The features that the case cannot run without, on a backend with this default."""
        raise NotImplementedError

    def plan(self, protocol: ActionProtocol) -> Plan | str:
        """The plan for a backend with this default protocol, or why there is none."""
        raise NotImplementedError

    def plan_for(self, backend: BackendInfo) -> Plan | str:
        plans = self._plans
        if backend not in plans:
            lacking = sorted({*self.needs, *self.uses(backend.protocol)} - backend.features)
            plans[backend] = (
                f"needs {', '.join(lacking)}" if lacking else self.plan(backend.protocol)
            )
        return plans[backend]

    def release(self) -> None:
        """Drop what was prepared for running, which is most of a case's memory."""
        self._plans.clear()

    @cached_property
    def _plans(self) -> dict[BackendInfo, Plan | str]:
        return {}
