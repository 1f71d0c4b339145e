"""What a workflow case may expect."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tracemark._support.values import JsonObject, show
from tracemark.judge.endings import check_error, check_status, other_ending
from tracemark.judge.events import check_path
from tracemark.judge.expectations import EventExpectations, RunExpectations
from tracemark.protocol.jobs import Status
from tracemark.suite.expect import Check, Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.model import Text
from tracemark.suite.patterns import difference


def _ends(key: str, status: Status) -> Check:
    return Check(lambda _, run: check_status(key, status, run), is_ending=True)


def _check_compiles(wanted: bool | str, run: Observed) -> Iterator[Mismatch]:
    is_refused = wanted == "or_rejected" and run.outcome.status == "rejected"
    return check_status("compiles", "rejected" if is_refused else "accepted", run)


def _check_rejected_or(error: str, run: Observed) -> Iterator[Mismatch]:
    if run.outcome.status == "rejected":
        return check_status("rejected_or", "rejected", run)
    return check_error(error, run)


def _check_fails(_: bool, run: Observed) -> Iterator[Mismatch]:
    if run.outcome.status != "failed" or run.outcome.phase not in ("construct", "run"):
        yield other_ending("fails", "an error", run)


def check_ir(written: JsonObject, run: Observed) -> Iterator[Mismatch]:
    """The backend's compiler gave an IR with these parts."""
    if run.outcome.ir is None:
        yield unmet(("ir",), "the lowered IR", "none", 0)
    elif found := difference(written, run.outcome.ir, partial=True):
        yield differs(("ir",), found, 0)


def _check_interrupted(wanted: bool, run: Observed) -> Iterator[Mismatch]:
    told = run.outcome.details and run.outcome.details.interrupted
    if told is not wanted:
        yield unmet(("interrupted",), show(wanted), show(told), len(run.seen.events))


class WorkflowExpectations(EventExpectations, RunExpectations):
    """What must happen. Unless a key names another ending, the run must complete."""

    rejected: Annotated[bool | Text, _ends("rejected", "rejected")] = Field(
        False, description="The workflow is refused before it runs: `true`, or the rule it breaks."
    )
    compiles: Annotated[bool | Literal["or_rejected"], Check(_check_compiles, is_ending=True)] = (
        Field(False, description="It is accepted, and not run. `or_rejected` allows a refusal too.")
    )
    rejected_or: Annotated[Text | None, Check(_check_rejected_or, is_ending=True)] = Field(
        None, description="The workflow is invalid: it is refused, or fails with this error class."
    )
    fails: Annotated[bool, Check(_check_fails, is_ending=True)] = Field(
        False, description="The run fails, with an error of any class."
    )
    cancelled: Annotated[bool, _ends("cancelled", "cancelled")] = Field(
        False, description="The run ends by the case's `cancel`."
    )
    interrupted: Annotated[bool | None, Check(_check_interrupted)] = Field(
        None, description="Whether the runtime told a model or a tool to stop."
    )
    ir: Annotated[JsonObject | None, Check(check_ir)] = Field(
        None, min_length=1, description="Parts of the lowered IR."
    )
    path: Annotated[list[str] | None, Check(check_path, needs_events=True)] = Field(
        None, description="Every stage started, in order."
    )

    @model_validator(mode="after")
    def _asks_nothing_of_no_run(self) -> Self:
        if self.compiles and (others := self.stated.keys() - {"compiles", "ir", "snapshot"}):
            raise ValueError(f"with 'compiles' nothing runs, so {min(others)!r} cannot be checked")
        return self

    @property
    def allows_refusal(self) -> bool:
        return bool(self.rejected or self.rejected_or) or self.compiles == "or_rejected"

    @property
    def plays_script(self) -> bool:
        return not (self.rejected or self.compiles)
