"""What a loop case may expect."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from tracemark._support.values import Json
from tracemark.judge.calls import CallOrGroup
from tracemark.judge.endings import check_status
from tracemark.judge.expectations import RunExpectations
from tracemark.judge.requests import ExpectedRequest
from tracemark.kinds.loop import checks
from tracemark.suite.expect import Check
from tracemark.suite.model import Count

_OF_COMPLETED_RUNS = {
    "output",
    "output_one_of",
    "output_is_not",
    "last_request",
    "results_paired",
    "no_call_lost",
}
_CANCELLED = Check(lambda _, run: check_status("cancelled", "cancelled", run), is_ending=True)


class LoopExpectations(RunExpectations):
    """What must happen. Unless a key allows another ending, the run must complete."""

    may_fail: Annotated[bool, Check(checks.check_may_fail, is_ending=True)] = Field(
        False, description="The run may also end in an error."
    )
    fails: Annotated[bool, Check(checks.check_fails, is_ending=True)] = Field(
        False, description="The run ends in an error, of any class."
    )
    cancelled: Annotated[bool, _CANCELLED] = Field(
        False, description="The run ends by the case's `cancel`."
    )
    output_one_of: Annotated[list[Json] | None, Check(checks.check_output_one_of)] = Field(
        None, min_length=2, description="Answers, of which any one is right."
    )
    output_is_not: Annotated[list[Json], Check(checks.check_output_is_not)] = Field(
        [], description="Wrong answers, such as a part of the right one."
    )
    calls_one_of: Annotated[list[list[CallOrGroup]] | None, Check(checks.check_calls_one_of)] = (
        Field(None, min_length=2, description="Lists of calls, of which any one is right.")
    )
    max_calls: Annotated[Count | None, Check(checks.check_max_calls)] = Field(
        None, description="The most calls that may reach a tool."
    )
    max_model_calls: Annotated[Count | None, Check(checks.check_max_model_calls)] = Field(
        None, description="The most replies that may be asked for."
    )
    last_request: Annotated[ExpectedRequest | None, Check(checks.check_last_request)] = Field(
        None, description="The last request of a run that completes."
    )
    results_paired: Annotated[bool, Check(checks.check_results_paired)] = Field(
        False, description="A run that completes sent each result back under its call's id."
    )
    no_call_lost: Annotated[bool, Check(checks.check_no_call_lost)] = Field(
        False, description="A run that completes made each call, or told the model why not."
    )

    # It replaces the inherited rule of this name: `may_fail` goes with `output`.
    @model_validator(mode="after")
    def _says_something_possible(self) -> Self:
        stated = self.stated.keys()
        if not stated:
            raise ValueError("the case expects nothing")
        if "error" in stated:
            raise ValueError("loops name their errors as they like; write `fails: true`")
        endings = sorted(stated & {"may_fail", "fails", "cancelled"})
        if endings and "may_fail" not in endings:
            endings += sorted(stated & _OF_COMPLETED_RUNS)
        for keys in (endings, sorted(stated & {"calls", "calls_one_of"})):
            if len(keys) > 1:
                raise ValueError(f"{keys[0]!r} and {keys[1]!r} cannot both hold")
        return self

    @property
    def uses(self) -> set[str]:
        wanted = {"tool-schemas"} if self.last_request and self.last_request.tool_schemas else set()
        return super().uses | wanted
