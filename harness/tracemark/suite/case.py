"""What every kind of case has in common, and the record that describes a kind."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import Field, field_validator

from tracemark._support.field_defaults import empty_list
from tracemark._support.values import Json, show
from tracemark.errors import InputError, did_you_mean
from tracemark.protocol.events import EventFields
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.features import feature_fault
from tracemark.protocol.jobs import BackendInfo, Job, Mode, Outcome
from tracemark.suite.expect import Check, Expectations, Observed
from tracemark.suite.mocks import ScriptedResult
from tracemark.suite.model import ScriptEntry, SuiteModel
from tracemark.suite.origin import Origin
from tracemark.suite.patterns import pattern_fault
from tracemark.suite.script import MAX_CALLS, Script, ScriptPlayer

MAX_SCRIPT_CHARS = 64 * 2**20


@dataclass(frozen=True)
class Kind:
    """A kind of case. Each folder of `tracemark.kinds` has one, named `KIND`."""

    case: type["Case"]
    # The feature by which a backend says that it runs this kind.
    feature: str
    events: EventFields
    # The classes that `expect.error` may name.
    errors: Collection[str] = ()
    # Made in every case of the kind. Each gets the case and the run.
    checks: Sequence[Check] = ()
    # Names a function from `Settings` to the reference's `JobRunner`. It is imported on first use,
    # so that loading and judging a case never import the reference.
    runner: str | None = None
    # Says in a line what a run did, for kinds in which several behaviours are right.
    account: Callable[[Observed], str] | None = None


class Plan(NamedTuple):
    """A case made ready for one backend."""

    job: Job
    script: Script
    # Those of the backend's modes that can run it.
    modes: Sequence[Mode] = ()


class Driver(NamedTuple):
    """A backend in one of its modes."""

    backend: BackendInfo
    mode: Mode
    run: Callable[[Job, ScriptPlayer], Outcome]


class Case(SuiteModel):
    """One case of a suite. A kind adds its keys, gives `plan`, and overrides what else it needs."""

    name: str = Field(min_length=1)
    covers: list[str] = Field(
        default_factory=empty_list, description="The ids of the clauses that the case tests."
    )
    needs: list[str] = Field(
        default_factory=empty_list, description="Features that a backend must declare."
    )

    @field_validator("needs")
    @classmethod
    def _names_features(cls, needs: list[str]) -> list[str]:
        if fault := feature_fault(needs):
            raise ValueError(fault)
        return needs

    @cached_property
    def origin(self) -> Origin:
        """Where the case is written."""
        raise AttributeError("a case gets its origin from `load_suite` or `parse_case`")

    @cached_property
    def kind(self) -> Kind:
        """The record of the case's kind."""
        raise AttributeError("a case gets its kind from `load_suite` or `parse_case`")

    @property
    def id(self) -> str:
        """`SUITE::NAME`, which is the same on every machine."""
        return f"{self.origin.suite}::{self.name}"

    @property
    def expectations(self) -> Expectations:
        """What the case writes under `expect`."""
        return getattr(self, "expect", None) or Expectations()

    def attach(self, kind: Kind, origin: Origin) -> None:
        """Give a new case its kind and place. Raises `InputError` if it could never be judged."""
        self.__dict__.update(kind=kind, origin=origin)
        expect = self.expectations
        for route, pattern in expect.patterns():
            is_inherited = route[0] == "absent" and origin.inherits_absent
            if not is_inherited and (fault := pattern_fault(pattern, kind.events)):
                raise origin.error(fault, "expect", *route)
        if (error := getattr(expect, "error", None)) is not None and error not in kind.errors:
            hint = did_you_mean(error, kind.errors)
            raise origin.error(f"unknown error class {error!r}", "expect", "error", hint=hint)
        entries = list(self.script_entries())
        if sum(entry.characters * entry.times for entry in entries) > MAX_SCRIPT_CHARS:
            raise origin.error(f"the replies pass the limit of {MAX_SCRIPT_CHARS:,} characters")
        if sum(max(entry.pieces, 1) * entry.times for entry in entries) > MAX_CALLS:
            raise origin.error(f"the script passes the limit of {MAX_CALLS:,} answers")
        self.validate_keys()
        for stage in {e.stage for e in entries if isinstance(e, ScriptedResult) and e.stage}:
            if (meant := self.never_occurs("stage", stage)) is not None:
                cause = f"a result is for the unknown stage {stage!r}"
                raise origin.error(cause, "tools", hint=meant)

    def impossible_absences(self) -> Iterator[tuple[int, InputError]]:
        """Each pattern under `absent` that would always pass: its index, and why."""
        for route, pattern in self.expectations.patterns():
            if route[0] != "absent":
                continue
            place, index = ("expect", *route), int(route[1])
            if fault := pattern_fault(pattern, self.kind.events):
                yield index, self.origin.error(fault, *place)
                continue
            for field, value in pattern.items():
                if field != "kind" and (hint := self.never_occurs(field, value)) is not None:
                    cause = f"no event can have {field} {show(value)}"
                    yield index, self.origin.error(cause, *place, hint=hint)
                    break

    def plan_for(self, backend: BackendInfo) -> Plan | str:
        """The plan for `backend`, or why the case is unsupported there."""
        if backend not in self._plans:
            self._plans[backend] = self.prepare(backend)
        return self._plans[backend]

    def features(self, protocol: ActionProtocol) -> set[str]:
        """All that a backend with this default protocol must declare to run the case."""
        return {self.kind.feature, *self.needs, *self.uses(protocol), *self.expectations.uses}

    def prepare(self, backend: BackendInfo) -> Plan | str:
        """What `plan_for` gives and keeps."""
        used = self.features(backend.protocol)
        if lacking := used - backend.features:
            return f"needs {', '.join(sorted(lacking))}"
        modes = [mode for mode in backend.modes if used.isdisjoint(mode.lacks)]
        if not modes:
            lacking = used.intersection(name for mode in backend.modes for name in mode.lacks)
            return f"needs {', '.join(sorted(lacking))} in one mode"
        plan = self.plan(backend.protocol)
        if isinstance(plan, str):
            return plan
        with_events = [mode for mode in modes if mode.events]
        if not with_events and (self.expectations.needs_events or plan.script.needs_events):
            return "needs a mode that reports events"
        return plan._replace(modes=with_events if plan.script.needs_events else modes)

    @cached_property
    def _plans(self) -> dict[BackendInfo, Plan | str]:
        return {}

    # What a kind overrides.

    def plan(self, protocol: ActionProtocol) -> Plan | str:
        """The job and script for a backend with this default protocol, or why there are none."""
        raise NotImplementedError

    def conduct(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        """Run the job, with whatever must stand around it, such as a folder or other runs."""
        return driver.run(job, player)

    def uses(self, protocol: ActionProtocol) -> set[str]:
        """The features that the case's keys call for, on a backend with this default protocol."""
        return set()

    def script_entries(self) -> Iterable[ScriptEntry]:
        """Every reply, result and verdict, for the size limits."""
        return ()

    def validate_keys(self) -> None:
        """Raise `self.origin.error(...)` if the keys do not fit together."""

    def never_occurs(self, field: str, value: Json) -> str | None:
        """A hint if no event of this case can hold `value` in `field`, and else None."""
        return None

    def locate_note(self, note: str) -> str:
        """A backend's message, with places in the user's files where the case knows them."""
        return note

    def release(self) -> None:
        """Drop what was prepared for running, which is most of a case's memory."""
        self._plans.clear()
