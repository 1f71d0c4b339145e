"""`results.json`: everything that the other reports are made from."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal, Self, TypeAlias, get_args

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator

from tracemark._support.masking import Masker, mask
from tracemark._support.values import JsonObject
from tracemark.judge.causes import cause_first
from tracemark.judge.diff import diff_traces
from tracemark.protocol.events import Event
from tracemark.protocol.masked_trace import mask_trace
from tracemark.runner import Result, Verdict
from tracemark.suite.case import Case
from tracemark.suite.clauses import Clause

GREEN: frozenset[Verdict] = frozenset({"pass", "known", "unsupported"})
RESULTS_FILE = "results.json"
MAX_STORED_EVENTS = 1000
# How many events are kept before and after the place where a run goes wrong.
EVENTS_BEFORE, EVENTS_AFTER = 40, 100
_MAX_ERROR = 500
_ENDINGS = {"ending", "error", "rejected", "compiles", "cancelled", "fails", "may_fail"}
# What a case asks of a backend: to run the job, to refuse it, or only to accept it.
Expects: TypeAlias = Literal["run", "refusal", "acceptance"]
_StoredEvent: TypeAlias = Annotated[Event, GetPydanticSchema(lambda _, build: build(JsonObject))]


class _Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class BackendRecord(_Record):
    """A backend of the run."""

    # As the user named it. The rest is what the backend said of itself, if it started.
    backend: str
    name: str = ""
    version: str = ""
    features: list[str] = []


class Excerpt(_Record):
    """The events from index `start` on, where a run goes wrong too late for `events` to show it."""

    start: int
    events: list[_StoredEvent]
    reference_events: list[_StoredEvent] | None = None


class CaseRecord(_Record):
    """A case on one backend. It holds no credential of the run."""

    id: str
    name: str
    backend: str
    verdict: Verdict
    file: str = ""
    line: int = 0
    covers: list[str] = []
    expects: Expects = "run"
    # Where a case that ran went wrong: compile, import, construct or run.
    phase: str = ""
    fails: list[str] = []
    # The verdict in each of the backend's modes that ran the case, if they have names.
    modes: dict[str, Verdict] = {}
    # The mode that `detail` and `events` are of.
    mode: str = ""
    # By mode, what a loop did, right or wrong.
    accounts: dict[str, str] = {}
    # The first mismatch for people, and the index of the event at which it lies.
    headline: str = ""
    failed_at: int | None = None
    # What the backend said, if it gave no outcome or an error that the case does not expect.
    error: str = ""
    # The failure, written out for people.
    detail: str = ""
    # Why it is unsupported, or the reason that its known failure gives.
    reason: str = ""
    # It is unsupported by the backend's word, not for lack of a feature.
    declined: bool = False
    seconds: float = 0
    snapshots_written: int = 0
    # The case as a suite of its own, and a command that runs it.
    source: str = ""
    command: str = ""
    # The first MAX_STORED_EVENTS events. The reference's are left out where they are the same.
    event_count: int = 0
    # They are not validated, so that results open whatever fields a backend once sent.
    events: list[_StoredEvent] = []
    reference_events: list[_StoredEvent] | None = None
    excerpt: Excerpt | None = None

    @classmethod
    def of(cls, case: Case, result: Result, backend: str, file: object, seconds: float) -> Self:
        """The verdict and its cause, with no clauses and no evidence. `file` is absolute."""
        runs = result.by_mode or [result]
        record = cls(
            id=case.id,
            name=case.name,
            backend=backend,
            verdict=result.verdict,
            file=str(file),
            line=case.origin.line(),
            covers=[],
            expects=_expects(case),
            fails=result.fails,
            modes={run.mode.name: run.verdict for run in runs if run.mode.name},
            mode=result.mode.name,
            accounts=result.masker()(accounts) if (accounts := result.accounts) else {},
            declined=result.declined,
            seconds=round(seconds, 6),
            snapshots_written=sum(run.wrote_snapshot for run in runs),
            events=[],
        )
        if result.verdict == "unsupported":
            record.reason = result.masker()(result.reason) if result.declined else result.reason
        elif record.fails:
            masker = result.masker()
            record.detail, record.phase = result.explain(), result.phase
            record.error = masker(_error(result))[:_MAX_ERROR]
            for first in cause_first(result.mismatches, result.events)[:1]:
                record.headline, record.failed_at = masker(first.headline), first.at
        return record

    @property
    def suite(self) -> str:
        """The name of the case's suite, which is the same on every machine."""
        return self.id.partition("::")[0]

    @property
    def how(self) -> str:
        """The first way in which it fails, if it does."""
        return self.headline or "; ".join(self.fails[:1])

    @property
    def failed_modes(self) -> list[str]:
        """The named modes in which it fails."""
        return [name for name, verdict in self.modes.items() if verdict not in GREEN]

    def keep_traces(
        self, result: Result, reference: Sequence[Event] | None, masker: Masker
    ) -> None:
        """Keep the run's trace, masked, and the reference's if that differs."""
        events = result.events
        found = diff_traces(reference, events) if reference is not None else None

        def part(start: int, count: int) -> Excerpt:
            own, other = (
                mask_trace(trace[start : start + count], masker)
                for trace in (events, reference if found and reference else [])
            )
            return Excerpt(start=start, events=own, reference_events=other if found else None)

        first = part(0, MAX_STORED_EVENTS)
        self.event_count = len(events)
        self.events, self.reference_events = first.events, first.reference_events
        at = found.first if found else self.failed_at or 0
        longest = max(len(events), len(reference or ()))
        if min(at + EVENTS_AFTER, longest) > MAX_STORED_EVENTS:
            self.excerpt = part(at - EVENTS_BEFORE, EVENTS_BEFORE + EVENTS_AFTER)

    def masked(self) -> Self:
        """This record masked, for one that is older than masking or that others filled in."""
        masker = Masker(self.source, self.events)
        keys = "fails", "detail", "reason", "source", "command"
        update: dict[str, object] = {**masker({key: getattr(self, key) for key in keys})}
        # These must come out the same in every record that has them.
        update |= {key: mask(getattr(self, key)) for key in ("id", "name", "backend")}
        update["events"] = mask_trace(self.events, masker)
        if self.reference_events:
            update["reference_events"] = mask_trace(self.reference_events, masker)
        return self.model_copy(update=update)


def _expects(case: Case) -> Expects:
    if case.expectations.allows_refusal:
        return "refusal"
    return "run" if case.expectations.plays_script else "acceptance"


def _error(result: Result) -> str:
    """The backend's own words on a failure that no expectation explains."""
    outcome = result.outcome
    if outcome is None:
        return f"{result.verdict}: {_gist(result.reason)}"
    ended_otherwise = any(_ENDINGS.intersection(m.route[1:2]) for m in result.mismatches)
    # A run that left its script ends in an error because of that.
    if ended_otherwise and outcome.message and not result.script.faults:
        return f"{outcome.error or outcome.status}: {_gist(outcome.message)}"
    return ""


def _gist(message: str) -> str:
    """The lines of a message that name its cause: the first, and the last that is no frame."""
    lines = [line for line in message.splitlines() if line and not line[0].isspace()]
    return " … ".join(dict.fromkeys(lines[:1] + lines[-1:]))


class Shard(_Record):
    """The `index`th of `count` parts of a run."""

    index: int = Field(ge=1)
    count: int = Field(ge=1, lt=1_000_000)


class Results(_Record):
    """A whole run, or several that were merged."""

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

    def masked(self) -> Self:
        """These results with no credential in them, wherever they came from."""
        backends = [
            record.model_copy(update={"backend": mask(record.backend)}) for record in self.backends
        ]
        cases = [case.masked() for case in self.cases]
        problems = mask(self.problems)
        return self.model_copy(update={"backends": backends, "cases": cases, "problems": problems})

    def counts(self, backend: str | None = None) -> Counter[Verdict]:
        """How many cases have each verdict, on one backend or on all."""
        return Counter(case.verdict for case in self.cases if backend in (None, case.backend))

    def idle_backends(self) -> list[str]:
        """The backends on which no case ran."""
        ran = {case.backend for case in self.cases if case.verdict != "unsupported"}
        return [record.backend for record in self.backends if record.backend not in ran]

    def exit_status(self) -> int:
        """0 if all is well, 1 on a failure, and 2 if the run is incomplete or tested nothing."""
        if self.problems or not self.counts().keys() <= GREEN:
            return 1
        return 0 if self.complete and not self.idle_backends() else 2

    def headline(self) -> str:
        """The run's verdict in a line."""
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
        """The counts of a backend's verdicts in a line."""
        counts = self.counts(backend)
        return ", ".join(f"{counts[v]} {v}" for v in get_args(Verdict) if counts[v]) or "no cases"

    def faults(self) -> list[str]:
        """Everything but failed cases that keeps the run from being green."""
        unfinished = not self.complete or self.idle_backends()
        return [*self.problems, *([self.headline()] if unfinished else [])]
