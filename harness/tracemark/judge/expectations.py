"""The keys of `expect` that several kinds of case share."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from tracemark._support.documents import Route
from tracemark._support.field_defaults import empty_list
from tracemark._support.values import Json, JsonObject
from tracemark.judge.calls import CallOrGroup, check_calls
from tracemark.judge.endings import check_error, check_error_mentions, check_output
from tracemark.judge.events import check_absent, check_each, check_events, check_trace
from tracemark.judge.requests import ExpectedRequest, check_model_calls, check_requests
from tracemark.judge.snapshots import SnapshotExpectations
from tracemark.suite.expect import Check
from tracemark.suite.model import Count, Text
from tracemark.suite.patterns import Pattern


class EventExpectations(SnapshotExpectations):
    """What a run's trace must hold."""

    events: Annotated[list[Pattern], Check(check_events, needs_events=True)] = Field(
        default_factory=empty_list, description="Events in this order, others between them."
    )
    trace: Annotated[list[Pattern] | None, Check(check_trace, needs_events=True)] = Field(
        None, description="Every event, in order."
    )
    each: Annotated[dict[str, list[JsonObject]], Check(check_each, needs_events=True)] = Field(
        default_factory=dict, description="Every event of a kind, in order."
    )
    absent: Annotated[list[Pattern], Check(check_absent, needs_events=True)] = Field(
        default_factory=empty_list, description="Events that never occur."
    )

    def patterns(self) -> Iterator[tuple[Route, JsonObject]]:
        for key in ("events", "trace", "absent"):
            for index, pattern in enumerate(getattr(self, key) or ()):
                yield (key, index), pattern
        for kind, patterns in self.each.items():
            for index, pattern in enumerate(patterns or [{}]):
                yield ("each", kind, index), pattern | {"kind": kind}


class RunExpectations(SnapshotExpectations):
    """What the harness sees for itself of a run with a model and tools."""

    nullable = ("output",)

    output: Annotated[Json, Check(check_output)] = Field(
        None, description="The whole output; absent optional fields are null."
    )
    error: Annotated[str | None, Check(check_error, is_ending=True)] = Field(
        None, description="The error class that ends the run."
    )
    error_mentions: Annotated[list[Text], Check(check_error_mentions)] = Field(
        default_factory=empty_list, description="Text that the message of that error holds."
    )
    calls: Annotated[list[CallOrGroup] | None, Check(check_calls)] = Field(
        None, description="Every call that reached a tool."
    )
    model_calls: Annotated[Count | None, Check(check_model_calls)] = Field(
        None, description="How many replies were asked for."
    )
    requests: Annotated[list[ExpectedRequest] | None, Check(check_requests)] = Field(
        None, description="Every request to the model."
    )

    @model_validator(mode="after")
    def _says_something_possible(self) -> Self:
        if not self.stated:
            raise ValueError("the case expects nothing")
        endings = sorted(k for k, check in self.stated.items() if check.is_ending or k == "output")
        if len(endings) > 1:
            raise ValueError(f"{endings[0]!r} and {endings[1]!r} cannot both hold")
        return self

    @property
    def uses(self) -> set[str]:
        return {"tool-schemas"} if any(r.tool_schemas for r in self.requests or ()) else set()
