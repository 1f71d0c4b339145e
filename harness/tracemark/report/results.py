"""`results.json`: everything that the other reports are made from."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias, get_args

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator

from tracemark._support.values import JsonObject
from tracemark.protocol.events import Event
from tracemark.runner import Result, Verdict
from tracemark.suite.case import Case
from tracemark.suite.clauses import Clause

GREEN: frozenset[Verdict] = frozenset({"pass", "known", "unsupported"})
RESULTS_FILE = "results.json"
MAX_STORED_EVENTS = 1000
_StoredEvent: TypeAlias = Annotated[Event, GetPydanticSchema(lambda _, build: build(JsonObject))]


class _Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class BackendRecord(_Record):
    # As the user named it. The rest is what the backend said of itself, if it started.
    backend: str
    name: str = ""
    version: str = ""
    features: list[str] = []


class CaseRecord(_Record):
    id: str
    name: str
    backend: str
    verdict: Verdict
    file: str = ""
    line: int = 0
    covers: list[str] = []
    # Where a case that ran went wrong: compile, import, construct or run.
    phase: str = ""
    fails: list[str] = []
    # The failure, written out for people.
    detail: str = ""
    # Why it is unsupported, or the reason that its known failure gives.
    reason: str = ""
    # It is unsupported by the backend's word, not for lack of a feature.
    declined: bool = False
    seconds: float = 0
    source: str = ""
    # The first MAX_STORED_EVENTS events. The reference's are left out where they are the same.
    event_count: int = 0
    # They are not validated, so that results open whatever fields a backend once sent.
    events: list[_StoredEvent] = []
    reference_events: list[_StoredEvent] | None = None

    @classmethod
    def of(cls, case: Case, result: Result, backend: str, file: Path, seconds: float) -> Self:
        """The verdict and its cause, with no clauses and no evidence. `file` is absolute."""
        record = cls(
            id=case.id,
            name=case.name,
            backend=backend,
            verdict=result.verdict,
            file=str(file),
            line=case.origin.line(),
            fails=result.fails,
            seconds=round(seconds, 6),
        )
        if result.verdict == "unsupported":
            record.reason = result.reason
        elif record.fails:
            record.detail, record.phase = result.explain(), result.phase
        return record


class Shard(_Record):
    index: int = Field(ge=1)
    count: int = Field(ge=1, lt=1_000_000)


class Results(_Record):
    version: Literal[1] = 1
    tracemark: str
    # False while the run goes on, and if it never reached its end.
    complete: bool
    # Joined from other results by `tracemark report`.
    merged: bool = False
    shard: Shard | None = None
    # A digest of the cases chosen before sharding, which shards of one run share.
    selection: str = ""
    backends: list[BackendRecord]
    clauses: dict[str, Clause] = {}
    # What turns the run red apart from its cases, such as a known failure that matches none.
    problems: list[str] = []
    cases: list[CaseRecord]

    @model_validator(mode="after")
    def _lists_its_backends(self) -> Self:
        listed = {record.backend for record in self.backends}
        if not listed or not listed >= {case.backend for case in self.cases}:
            raise ValueError("`backends` must list the backend of every case")
        return self

    def counts(self, backend: str | None = None) -> Counter[Verdict]:
        return Counter(case.verdict for case in self.cases if backend in (None, case.backend))

    def idle_backends(self) -> list[str]:
        """The backends on which no case ran."""
        ran = {case.backend for case in self.cases if case.verdict != "unsupported"}
        return [record.backend for record in self.backends if record.backend not in ran]

    def exit_status(self) -> int:
        if self.problems or not self.counts().keys() <= GREEN:
            return 1
        return 0 if self.complete and not self.idle_backends() else 2

    def headline(self) -> str:
        part = f" (shard {self.shard.index} of {self.shard.count} only)" if self.shard else ""
        if not self.complete:
            return f"Incomplete: the run did not reach its end{part}"
        if red := sum(count for verdict, count in self.counts().items() if verdict not in GREEN):
            return f"Failed: {red} of {len(self.cases)} cases{part}"
        if self.problems:
            return f"Failed{part}"
        if idle := self.idle_backends():
            return f"No case ran on {', '.join(idle)}{part}"
        return ("Passed, with known failures" if self.counts()["known"] else "Passed") + part

    def tally(self, backend: str) -> str:
        counts = self.counts(backend)
        return ", ".join(f"{counts[v]} {v}" for v in get_args(Verdict) if counts[v]) or "no cases"

    def faults(self) -> list[str]:
        """Everything but failed cases that keeps the run from being green."""
        unfinished = not self.complete or self.idle_backends()
        return [*self.problems, *([self.headline()] if unfinished else [])]
